import type { Change } from "../../diff/change.ts";
import { SEVERITIES } from "../../diff/rules/rule.ts";
import { blocks, type FailOn } from "../../diff/verdict.ts";
import { canonicalJson, isObject } from "../../schema/json.ts";
import { pythonRepr } from "../../text/python.ts";
import { descriptionIn, isNewTool, isOutput, nounOf, placeOf, sentenceOf, titleOf } from "./describe.ts";
import { count, groupBy } from "./lists.ts";

/** One thing for a person to read: a finding, a rename, or the same change in many places. */
export interface Entry {
  /** The finding; of a rename the removal, and of a fold the first. */
  change: Change;
  /** Of a rename, the addition. */
  addition?: Change;
  /** Of a fold, every finding in it. */
  repeats?: readonly Change[];
}

/** A report this short is read whole, so nothing in it is folded. */
const SMALL_REPORT = 10;
const FEWEST_REPEATS = 4;

/** The findings that a report shows. Those about tools outside `uses` are only counted. */
export function shownOf(changes: readonly Change[]): Change[] {
  return changes.filter((change) => change.exempt !== "unused");
}

/** The entries of a report, in the order of the findings. */
export function entriesOf(changes: readonly Change[], failOn?: FailOn): Entry[] {
  const entries = joinRenames(shownOf(changes), failOn);
  if (entries.length <= SMALL_REPORT) return entries;
  const keys = entries.map(samenessOf);
  const groups = groupBy(entries.keys(), (index) => keys[index]);
  return entries.flatMap((entry, index) => {
    const key = keys[index];
    const group = key === undefined ? [] : groups.get(key) ?? [];
    if (group.length < FEWEST_REPEATS) return [entry];
    return group[0] === index
      ? [{ ...entry, repeats: group.flatMap((at) => entries[at]?.change ?? []) }]
      : [];
  });
}

/** Every finding that an entry stands for. */
export function changesIn({ change, addition, repeats }: Entry): readonly Change[] {
  return repeats ?? (addition === undefined ? [change] : [change, addition]);
}

/** Where an entry is, and what happened there. */
export function headingOf({ change, repeats }: Entry): { place: string; sentence: string } {
  if (repeats === undefined) return { place: placeOf(change), sentence: sentenceOf(change) };
  const amount = count(repeats.length, change.pointer === "" ? nounOf(change.subject) : "place");
  return {
    place: change.server === undefined ? amount : `${change.server}: ${amount}`,
    sentence: `${titleOf(change)}.`,
  };
}

/** One entry for each finding, but a single one for both halves of a rename. */
export function joinRenames(changes: readonly Change[], failOn?: FailOn): Entry[] {
  const additions = new Map<string, Change>();
  for (const change of changes) {
    if (change.renamed_from !== undefined) additions.set(renameKey(change), change);
  }
  const joined = new Set<Change>();
  const entries = changes.map((change): Entry => {
    const addition = change.renamed_to === undefined ? undefined : additions.get(renameKey(change));
    if (addition === undefined || outweighs(addition, change, failOn)) return { change };
    joined.add(addition);
    return { change, addition };
  });
  return entries.filter((entry) => !joined.has(entry.change));
}

function renameKey(change: Change): string {
  const name = change.param ?? change.subject.name;
  const owner = change.param === null ? null : change.subject.name;
  const names = [change.renamed_from ?? name, change.renamed_to ?? name];
  return JSON.stringify([change.server, change.subject.type, owner, isOutput(change), names]);
}

/** Settings can make the addition matter more than the removal, and then it must not be tucked under it. */
function outweighs(addition: Change, removal: Change, failOn?: FailOn): boolean {
  return SEVERITIES.indexOf(addition.severity) < SEVERITIES.indexOf(removal.severity) ||
    (blocks(addition, failOn) && !blocks(removal, failOn));
}

/** A key that is equal for the same change made in different places; none for what is always read alone. */
function samenessOf({ change, addition }: Entry): string | undefined {
  if (addition !== undefined || isNewTool(change) || change.renamed_to !== undefined) return undefined;
  const { server, kind, severity, subject, keyword, reason, replaced_by, accepted, exempt } = change;
  const rule = [server, kind, severity, subject.type, isOutput(change), keyword, reason, replaced_by];
  return canonicalJson([rule, accepted, exempt, substanceOf(change)]);
}

function substanceOf(change: Change): unknown {
  const { subject, param, pointer, keyword, before, after } = change;
  if (before === undefined && after === undefined) {
    const unplaced = sentenceOf(change).replaceAll(pythonRepr(subject.name), "");
    return param === null ? unplaced : unplaced.replaceAll(pythonRepr(param), "");
  }
  // A new prompt is new text for a model to read, while resources come and go by the hundred.
  if (pointer === "") return subject.type === "prompt" ? descriptionIn(after) : null;
  const isWholeParameter = keyword === undefined && isObject(before ?? after);
  return isWholeParameter ? [param, descriptionIn(after)] : [before, after];
}
