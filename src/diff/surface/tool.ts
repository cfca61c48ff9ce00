import { structuralProblems } from "../../schema/inspect.ts";
import { isObject, jsonEqual } from "../../schema/json.ts";
import type { Change } from "../change.ts";
import { createChange } from "../finding.ts";
import { type Side, SIDES } from "../health/fault.ts";
import { hiddenTextFindings } from "../health/hidden-text.ts";
import { type Checkup, isCollapsed, toolFaults } from "../health/tool.ts";
import { objectOf } from "../item.ts";
import type { Pair } from "../pairing.ts";
import { diffSchemas, type SchemaFinding } from "../schemas/index.ts";
import { BEHAVIOUR_FIELDS, diffBehaviour } from "./behaviour.ts";
import { diffFields } from "./fields.ts";

/** Everything that changed in a tool that both sides have. `anyOutput` is as in `Checkup`. */
export function diffTool(pair: Pair, anyOutput: boolean): Change[] {
  const { before, after } = pair;
  const understood = [...SIDES, ...BEHAVIOUR_FIELDS];
  const inSchemas = SIDES.flatMap((side) => diffSide(pair, side)).map((finding) => finding.change);
  // Whatever the revision, a result that had a type and has none may now be anything.
  const lostType = objectOf(before.fields.outputSchema).type !== undefined &&
    objectOf(after.fields.outputSchema).type === undefined;
  const checkup = { inspect: structuralProblems, anyOutput: anyOutput && !lostType, strictTopLevel: false };
  return [
    ...diffFields({ subject: after.subject, pointer: "" }, before.fields, after.fields, understood),
    ...diffBehaviour(pair),
    ...reconcile(inSchemas, newFaults(pair, checkup)),
    ...hiddenTextFindings(after, before),
  ];
}

/** The faults of a tool that its earlier self, perhaps under another name, did not have. */
export function newFaults({ before, after }: Pair, checkup: Checkup): Change[] {
  const faults = toolFaults(after, checkup);
  if (faults.length === 0) return faults;
  const known = new Set(toolFaults({ ...before, subject: after.subject }, checkup).map((fault) => fault.id));
  return faults.filter((fault) => !known.has(fault.id));
}

/** What changed in one of a tool's schemas. One that became unusable is a fault, and gives nothing here. */
export function diffSide(pair: Pair, side: Side): SchemaFinding[] {
  const { subject } = pair.after;
  const [before, after] = [pair.before.fields[side], pair.after.fields[side]];
  if (jsonEqual(before, after)) return [];
  if (side === "inputSchema") {
    if (!isObject(after) || (isCollapsed(after) && !isCollapsed(before))) return [];
    return diffSchemas(subject.name, side, isObject(before) ? before : { type: "object" }, after);
  }
  if (before !== undefined && after !== undefined) return diffSchemas(subject.name, side, before, after);
  const [kind, outcome] = after === undefined
    ? ["output_schema_removed", "no longer has"]
    : ["output_schema_added", "now has"];
  const detail = `Tool '${subject.name}' ${outcome} an output schema.`;
  return [{ change: createChange({ kind, subject, pointer: "/outputSchema", detail }) }];
}

/**
 * One edit gives one finding, and a broken keyword is both a fault and a change that cannot be judged. The
 * fault says more, but a pattern or a remote `$ref` that only we cannot read may hide a real break.
 */
function reconcile(changes: Change[], faults: Change[]): Change[] {
  if (faults.length === 0) return changes;
  const placeOf = ({ pointer, param }: Change): string => JSON.stringify([pointer.split("/", 2)[1], param]);
  const mayHideBreak = ({ kind, keyword }: Change): boolean => kind === "remote_ref" || keyword === "pattern";
  const undecided = new Set(changes.filter(({ kind }) => kind === "undecided").map(placeOf));
  const explaining = faults.filter((fault) => ["dangling_ref", "schema_invalid"].includes(fault.kind));
  const explained = new Set(explaining.filter((fault) => !mayHideBreak(fault)).map(placeOf));
  const faulty = new Set(faults.map(({ pointer }) => pointer));
  const isExplained = (change: Change): boolean =>
    change.kind === "undecided"
      ? explained.has(placeOf(change))
      : change.kind === "keyword_changed" && faulty.has(change.pointer);
  return [
    ...changes.filter((change) => !isExplained(change)),
    ...faults.filter((fault) =>
      !mayHideBreak(fault) || !undecided.has(placeOf(fault)) || explained.has(placeOf(fault))
    ),
  ];
}
