import { diffArrays } from "diff/lib/diff/array.js";
import type { TextPair } from "./describe.ts";
import { visible } from "./escape.ts";

/** A stretch of two texts. Where it is not `changed`, the sides differ in spacing at most. */
export interface Span extends TextPair {
  changed: boolean;
}

/** The search takes time in proportion to words times edits, so both are bounded. */
const MOST_EDITS = 1_500;
const MOST_STEPS = 10_000_000;

/** When less than this share of the shorter text survives, marks are harder to read than the two texts. */
const LEAST_SHARE_KEPT = 0.3;

/** So few unchanged characters between two changes are a chance match, such as "of the". */
const LONGEST_CHANCE_MATCH = 8;

/** Compares two texts by words. The spans spell out both texts, with hidden characters made visible. */
export function compareWords(pair: TextPair): Span[] {
  const before = wordsOf(visible(pair.before));
  const after = wordsOf(visible(pair.after));
  const spans: Span[] = [];
  const runs = runsOf(before.map((word) => word.trim()), after.map((word) => word.trim()));
  let [from, to, kept] = [0, 0, 0];
  runs.forEach((run, index) => {
    const isInner = index > 0 && index < runs.length - 1;
    const old = before.slice(from, from += run.before).join("");
    const now = after.slice(to, to += run.after).join("");
    const changed = run.changed || (isInner && now.trim().length <= LONGEST_CHANCE_MATCH);
    const last = spans.at(-1);
    if (!changed) kept += run.before;
    if (changed && last?.changed) {
      last.before += old;
      last.after += now;
    } else spans.push({ changed, before: old, after: now });
  });
  if (kept >= LEAST_SHARE_KEPT * Math.min(before.length, after.length)) return spans;
  return [{ changed: true, before: before.join(""), after: after.join("") }];
}

/** Words and punctuation, each with the space after it. Scripts written without spaces go by character. */
export function wordsOf(text: string): string[] {
  return text.match(/(?:[.,;:!?\u3000-\u9fff]|[^ \t\n.,;:!?\u3000-\u9fff]+)[ \t\n]*|[ \t\n]+/g) ?? [];
}

/** How many words of each text a stretch takes. */
interface Run {
  changed: boolean;
  before: number;
  after: number;
}

function runsOf(before: string[], after: string[]): Run[] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return [
    { changed: false, before: head, after: head },
    ...searchRuns(before.slice(head, before.length - tail), after.slice(head, after.length - tail)),
    { changed: false, before: tail, after: tail },
  ].filter((run) => run.before + run.after > 0);
}

function searchRuns(before: string[], after: string[]): Run[] {
  const maxEditLength = Math.min(MOST_EDITS, Math.ceil(MOST_STEPS / (before.length + after.length)));
  const parts = diffArrays(before, after, { maxEditLength });
  if (parts === undefined) return [{ changed: true, before: before.length, after: after.length }];
  return parts.map(({ added, removed, count }) => ({
    changed: added || removed,
    before: added ? 0 : count,
    after: removed ? 0 : count,
  }));
}
