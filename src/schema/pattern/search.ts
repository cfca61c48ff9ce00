import { alphabetOf, isReadable } from "./alphabet.ts";
import { createAutomaton } from "./automaton.ts";
import { type CharSet, codePointsOf } from "./charset.ts";
import { liftCounts } from "./counts.ts";
import { productOf, trieOf } from "./product.ts";
import { shortestPath } from "./shortest.ts";
import { type Spend, within } from "./steps.ts";
import { type Node, setsOf } from "./tree.ts";

/** A query whose patterns are trees without backreferences. Lengths are whole numbers. */
export interface RegularQuery {
  match: readonly Node[];
  reject: readonly Node[];
  minLength: number;
  maxLength: number;
  exclude: readonly string[];
}

/** A text's code points, or why there is none to give. */
export type Found = number[] | "none" | "too_long";

/** What it is worth to replace a control character in an answer that is already right. */
const POLISHING_STEPS = 100_000;
const POLISHING_LENGTH = 1_024;

/** The shortest, most readable text that fits. A longer one wins if it does without unreadable characters. */
export function searchRegular(query: RegularQuery, spend: Spend): Found {
  const found = search(query, () => true, spend);
  if (typeof found === "string" || [...new Set(found)].every(isReadable)) return found;
  const modest = { ...query, maxLength: Math.min(query.maxLength, found.length + POLISHING_LENGTH) };
  const polished = within(POLISHING_STEPS, (allowance) => search(modest, isReadable, allowance), spend);
  return Array.isArray(polished) ? polished : found;
}

function search(query: RegularQuery, isAllowed: (point: number) => boolean, spend: Spend): Found {
  // Automata are never shared between searches: the steps taken must not depend on earlier ones.
  const [match = [], reject = []] = [query.match, query.reject].map((trees) =>
    trees.map(liftCounts).map((bounded) => ({ ...bounded, automaton: createAutomaton(bounded.tree) }))
  );
  for (const { automaton } of [...match, ...reject]) spend(automaton.weight * 4);
  for (const text of query.exclude) spend(1 + text.length * 2);
  const excluded = query.exclude.map(codePointsOf);
  const sets = new Set<CharSet>([...match, ...reject].flatMap(({ tree }) => [...setsOf(tree)]));
  for (const point of new Set(excluded.flat())) sets.add([[point, point]]);
  const alphabet = alphabetOf(sets, spend).filter(isAllowed);
  const exclude = trieOf(excluded);

  const min = match.reduce((bound, pattern) => Math.max(bound, pattern.min), query.minLength);
  const max = match.reduce((bound, pattern) => Math.min(bound, pattern.max), query.maxLength);
  for (const [from, to] of spansOf(min, max, reject.flatMap((pattern) => [pattern.min, pattern.max + 1]))) {
    spend(1 + reject.length);
    const graph = productOf({
      match: match.map(({ automaton }) => automaton),
      reject: reject.filter((p) => p.min <= from && from <= p.max).map(({ automaton }) => automaton),
      exclude,
      alphabet,
    }, spend);
    const path = shortestPath(graph, from, to, spend);
    if (path !== "none") return path === "too_long" ? path : path.map((symbol) => alphabet[symbol]!);
  }
  return "none";
}

/** The lengths from `min` to `max`, in rising spans that begin at each cut. */
function spansOf(min: number, max: number, cuts: readonly number[]): [from: number, to: number][] {
  if (min > max || min === Infinity) return [];
  const starts = [...new Set([min, ...cuts.filter((cut) => cut > min && cut <= max && cut < Infinity)])];
  starts.sort((a, b) => a - b);
  return starts.map((from, index) => [from, index + 1 < starts.length ? starts[index + 1]! - 1 : max]);
}
