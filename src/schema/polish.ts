import type { Engine } from "./engine.ts";
import { entriesOf, isObject, type Json, jsonEqual } from "./json.ts";
import { holds } from "./logic/holds.ts";
import type { Term } from "./logic/term.ts";
import { sampleStrings } from "./samples.ts";
import { itemShape, noteOf, propertyShape, type Shape, termOf } from "./shape.ts";
import { variantsOf } from "./variants.ts";

/** Where a scalar sits in the value, and what each schema says of that place. */
interface Leaf {
  keys: (string | number)[];
  value: Json;
  accepting: Shape;
  rejecting: Shape;
}

/** Larger values are left as the solver built them: nobody reads them for their wording. */
const MAX_LEAVES = 60;

/**
 * Makes a value that fits `goal` read like a real one, with the accepting schema's defaults, examples and formats.
 * It prefers what the rejecting schema takes too, so that the value is wrong in one place only.
 */
export function polish(value: Json, goal: Term, accepting: Shape, rejecting: Shape, engine: Engine): Json {
  const fits = (term: Term, candidate: Json): boolean => holds(term, candidate, engine.budget) === true;
  const leaves: Leaf[] = [];

  function collect(leaf: Leaf): void {
    if (leaves.length > MAX_LEAVES) return;
    const { keys, value } = leaf;
    const formIn = (shape: Shape): Shape => {
      const variants = variantsOf(shape, engine);
      return variants.length === 1
        ? variants[0] ?? shape
        : variants.find((v) => fits(termOf(v, engine), value)) ?? shape;
    };
    const [accepting, rejecting] = [formIn(leaf.accepting), formIn(leaf.rejecting)];
    if (typeof value !== "object" || value === null) return void leaves.push({ ...leaf, accepting });
    const members = isObject(value) ? entriesOf(value) : [...value.entries()];
    for (const [key, member] of members) {
      const inside = (shape: Shape): Shape =>
        typeof key === "number" ? itemShape(shape, key) : propertyShape(shape, key);
      collect({
        keys: [...keys, key],
        value: member,
        accepting: inside(accepting),
        rejecting: inside(rejecting),
      });
    }
  }

  collect({ keys: [], value, accepting, rejecting });
  return (leaves.length > MAX_LEAVES ? [] : leaves).reduce((whole, leaf) => {
    const [own, other] = [termOf(leaf.accepting, engine), termOf(leaf.rejecting, engine)];
    const candidates = [...samplesFor(leaf), leaf.value];
    const common = fits(other, leaf.value) ? undefined : engine.solver.solve(engine.terms.and([own, other]));
    const agreeable = [...candidates, ...common?.status === "found" ? [common.value] : []];
    for (const candidate of [...agreeable.filter((sample) => fits(other, sample)), ...candidates]) {
      if (jsonEqual(candidate, leaf.value)) return whole;
      const replaced = replaceAt(whole, leaf.keys, candidate);
      if (fits(goal, replaced)) return replaced;
    }
    return whole;
  }, value);
}

function samplesFor({ keys, value, accepting }: Leaf): Json[] {
  const examples = noteOf(accepting, "examples");
  const given = [
    noteOf(accepting, "default"),
    ...Array.isArray(examples) ? examples : [],
    noteOf(accepting, "example"),
  ];
  const usable = given.filter((sample): sample is Json =>
    sample !== null && sample !== "" && typeof sample === typeof value && String(sample).length <= 200
  );
  if (typeof value !== "string") return usable;
  const name = keys.findLast((key) => typeof key === "string") ?? "";
  return [...usable, ...sampleStrings(name, noteOf(accepting, "format"), value.length)];
}

function replaceAt(whole: Json, [key, ...deeper]: (string | number)[], replacement: Json): Json {
  if (key === undefined) return replacement;
  const replace = (at: string | number, member: Json): Json =>
    at === key ? replaceAt(member, deeper, replacement) : member;
  if (Array.isArray(whole)) return whole.map((item, index) => replace(index, item));
  return isObject(whole)
    ? Object.fromEntries(entriesOf(whole).map(([name, member]) => [name, replace(name, member)]))
    : whole;
}
