import type { Term } from "../logic/term.ts";
import { child, childMap, type SchemaNode } from "../read/node.ts";
import { settledName, type Shape, withBranch } from "../shape.ts";
import type { Place, Walk } from "./edit.ts";

/** A keyword that applies further schemas to the same value when conditions hold. */
interface Conditional {
  /** Equal for conditionals with the same conditions. */
  signature: string;
  settles: string[];
  cases: { condition: Term; schema?: SchemaNode }[];
}

/**
 * Queues the branches of each `if` and `dependentSchemas` whose conditions are unchanged, so that an edit inside one
 * is named where it was made. Returns the two shapes without those keywords.
 */
export function descendConditions(place: Place, walk: Walk): [Shape, Shape] {
  const { terms } = walk.engine;
  const unmatched = conditionalsOf(place.after, walk);
  const matched = conditionalsOf(place.before, walk).flatMap((before) => {
    const index = unmatched.findIndex(({ signature }) => signature === before.signature);
    return index < 0 ? [] : unmatched.splice(index, 1).map((after) => ({ before, after }));
  });
  if (matched.length === 0) return [place.before, place.after];

  const before = withBranch(place.before, undefined, matched.flatMap((pair) => pair.before.settles));
  const after = withBranch(place.after, undefined, matched.flatMap((pair) => pair.after.settles));
  for (const pair of matched) {
    pair.before.cases.forEach(({ condition, schema }, index) => {
      const counterpart = pair.after.cases[index]?.schema;
      if (schema === undefined && counterpart === undefined) return;
      const step = (inner: Term): Term => terms.and([condition, inner]);
      walk.visit(place, step, withBranch(before, schema, []), withBranch(after, counterpart, []), place.path);
    });
  }
  return [before, after];
}

function conditionalsOf(shape: Shape, { engine: { terms, compiler } }: Walk): Conditional[] {
  const conditionals: Conditional[] = [];
  for (const part of shape.parts) {
    const add = (keywords: string[], cases: Conditional["cases"]): void => {
      const settles = keywords.map((keyword) => settledName(part, keyword));
      if (settles.some((name) => shape.settled.has(name))) return;
      conditionals.push({ signature: `${cases.map(({ condition }) => condition.id)}`, settles, cases });
    };
    if (part.rules.if !== undefined) {
      const condition = compiler.termOf(child(part, "if"));
      add(["if", "then", "else"], [
        { condition, schema: child(part, "then") },
        { condition: terms.not(condition), schema: child(part, "else") },
      ]);
    }
    if (part.rules.dependentSchemas !== undefined) {
      const cases = childMap(part, "dependentSchemas").map(([name, schema]) => ({
        condition: terms.property(name),
        schema,
      }));
      add(["dependentSchemas"], cases.sort((a, b) => a.condition.id - b.condition.id));
    }
  }
  return conditionals;
}
