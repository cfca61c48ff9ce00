import { type Kinds, OBJECT } from "../logic/kinds.ts";
import type { Term } from "../logic/term.ts";
import { declaredNames, type Shape } from "../shape.ts";
import { describeKeywords } from "./constraints.ts";
import type { Place, Walk } from "./edit.ts";
import { describeForm } from "./likeness.ts";
import type { Form, Pairing } from "./pairing.ts";
import { bringsNewNotes } from "./unvisited.ts";

/** Records what changed in a union itself, for values of `kinds`: forms that came or went, and exclusiveness. */
export function compareUnions(
  place: Place,
  olds: Form[],
  news: Form[],
  pairing: Pairing,
  kinds: Kinds,
  walk: Walk,
): void {
  if (olds.length === 1 && news.length === 1) return;
  const { engine, engine: { terms } } = walk;
  const among = (term: Term): Term => terms.and([terms.kinds(kinds), term]);
  const pointerOf = ({ shape }: Form): string | undefined =>
    shape.parts.find((part) => !place.before.parts.includes(part) && !place.after.parts.includes(part))
      ?.pointer;

  for (const form of [...pairing.removed].filter((removed) => removed.kinds & kinds)) {
    const facts = { before: describeForm(form, olds, engine), oldPointer: pointerOf(form) };
    walk.record(place, { type: "variant_removed", ...facts }, { lost: among(form.term) });
  }
  for (const form of [...pairing.added].filter((added) => added.kinds & kinds)) {
    const isNewName = (name: string): boolean => !olds.some(({ shape }) => declaredNames(shape).has(name));
    const novel = [...declaredNames(form.shape)].some(isNewName) || bringsNewNotes(form.shape, place.before);
    const facts = { after: describeForm(form, news, engine), newPointer: pointerOf(form), novel };
    walk.record(place, { type: "variant_added", ...facts }, { gained: among(form.term) });
  }

  // A split form may have had values that none of its successors selects, and a merged one may have gained some.
  const unselected = (side: "old" | "new"): Term =>
    terms.or((side === "old" ? olds : news).map((form) => {
      const selectors = pairing.pairs.filter((pair) => pair[side] === form).map(({ selector }) => selector);
      return selectors.length > 1
        ? terms.and([terms.kinds(OBJECT), form.term, terms.not(terms.or(selectors))])
        : terms.never;
    }));
  // In a `oneOf`, a value that fits a form is still rejected if it fits another too.
  const contested = (forms: Form[]): Term =>
    forms.some(({ shape }) => isExclusive(shape)) ? terms.or(forms.map(({ term }) => term)) : terms.never;
  const lost = terms.or([among(unselected("old")), among(contested(news))]);
  const gained = terms.or([among(unselected("new")), among(contested(olds))]);
  if (lost === terms.never && gained === terms.never) return;
  const facts = describeKeywords(place.before, place.after, ["anyOf", "oneOf"]);
  walk.record(place, { type: "constraint", ...facts, derived: true }, { lost, gained });
}

/**
 * An object that said nothing of its properties and is now a choice of forms changed once, not once for each form.
 * Returns the kinds that this settles.
 */
export function compareFreeForm(place: Place, olds: Form[], news: Form[], walk: Walk): Kinds {
  const { terms, solver } = walk.engine;
  const [[old, other], current] = [olds, news].map((forms) =>
    forms.filter(({ kinds }) => kinds & OBJECT)
  ) as [Form[], Form[]];
  if (old === undefined || other !== undefined || current.length < 2 || place.path === null) return 0;
  if (declaredNames(old.shape).size > 0 || solver.restrict(old.term, OBJECT) !== terms.always) return 0;
  const facts = describeKeywords(place.before, place.after, ["anyOf", "oneOf"]);
  walk.record(place, { type: "constraint", ...facts }, { lost: terms.kinds(OBJECT) });
  return OBJECT;
}

function isExclusive({ settled }: Shape): boolean {
  return [...settled].some((name) => name.endsWith("/oneOf"));
}
