import type { Term } from "../logic/term.ts";
import { propertyPath } from "../path.ts";
import { namePatterns, type Shape, termOf, undeclaredShape } from "../shape.ts";
import { describeKeywords } from "./constraints.ts";
import type { Place, Walk } from "./edit.ts";

const KEYWORDS: readonly string[] = ["additionalProperties", "unevaluatedProperties", "patternProperties"];

/** Compares what two objects say of properties other than those in `names`. */
export function compareUndeclared(place: Place, names: string[], walk: Walk): void {
  const { engine, engine: { terms } } = walk;
  const [oldPatterns, newPatterns] = [namePatterns(place.before), namePatterns(place.after)];
  const keyFor = (patterns: string[], pattern?: string): Term =>
    pattern === undefined
      ? terms.otherName(names, patterns)
      : terms.and([terms.otherName(names, []), terms.matches(pattern)]);
  const violates = (shape: Shape, patterns: string[], pattern?: string): Term =>
    terms.member(keyFor(patterns, pattern), terms.not(termOf(undeclaredShape(shape, pattern), engine)));
  const record = (lost: Term, gained: Term): void =>
    walk.record(place, { type: "undeclared", ...describeKeywords(place.before, place.after, KEYWORDS) }, {
      lost,
      gained,
    });

  if (JSON.stringify(oldPatterns) !== JSON.stringify(newPatterns)) {
    const violatesAny = (shape: Shape, patterns: string[]): Term =>
      terms.or([...patterns, undefined].map((pattern) => violates(shape, patterns, pattern)));
    return record(violatesAny(place.after, newPatterns), violatesAny(place.before, oldPatterns));
  }
  for (const pattern of [...oldPatterns, undefined]) {
    const [before, after] = [undeclaredShape(place.before, pattern), undeclaredShape(place.after, pattern)];
    if (before.parts.length + after.parts.length === 0) continue;
    const [oldTerm, newTerm] = [termOf(before, engine), termOf(after, engine)];
    // Opening, closing or first constraining is an edit to the object. Anything else is one to its values.
    if (
      oldTerm !== newTerm && (oldTerm === terms.always || oldTerm === terms.never || newTerm === terms.never)
    ) {
      record(violates(place.after, oldPatterns, pattern), violates(place.before, oldPatterns, pattern));
    } else {
      const step = (value: Term): Term => terms.member(keyFor(oldPatterns, pattern), value);
      walk.visit(place, step, before, after, propertyPath(place.path));
    }
  }
}
