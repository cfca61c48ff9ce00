import { MAX_FINDINGS_PER_SCHEMA } from "../../limits.ts";
import { STEPS_PER_SCHEMA, TOO_COMPLEX } from "../../schema/budget.ts";
import { compareSchemas } from "../../schema/compare/walk.ts";
import { createEngine } from "../../schema/engine.ts";
import { isObject, type Json, jsonEqual } from "../../schema/json.ts";
import { readSchema } from "../../schema/read/node.ts";
import { hasOldDialect, type Reading } from "../../schema/read/normalize.ts";
import type { Change } from "../change.ts";
import { compareChanges, createChange } from "../finding.ts";
import type { Draft, SchemaSide, Scope } from "./draft.ts";
import { judge } from "./judge.ts";
import { linkRenames } from "./renames.ts";
import { undecidedAsAWhole } from "./whole.ts";

/** A finding inside a schema. */
export interface SchemaFinding {
  change: Change;
  /** On inputs: whether it hurts a call that the old schema accepted. When that cannot be told, it does. */
  hurts?: (args: Json) => boolean;
}

/** Everything that changed inside a tool's input schema or output schema. */
export function diffSchemas(
  tool: string,
  side: SchemaSide,
  before: unknown,
  after: unknown,
): SchemaFinding[] {
  if (jsonEqual(before, after)) return [];
  const scope: Scope = { tool, side, before: before as Json, after: after as Json };
  const engine = createEngine(Infinity);
  const [oldReading, newReading] = readingsFor(scope);
  // Arguments are always an object. So is a result, unless both schemas say what it is.
  const objectsOnly = side === "inputSchema" || [before, after].some((root) => !isObject(root) || !root.type);

  const comparison = engine.budget.attempt(
    STEPS_PER_SCHEMA / 2,
    () => compareSchemas(readSchema(before, oldReading), readSchema(after, newReading), objectsOnly, engine),
    undefined,
  );
  const drafts = comparison &&
    engine.budget.attempt(STEPS_PER_SCHEMA, () => linkRenames(judge(comparison, scope)), undefined);
  const findings = (drafts ?? [undecidedAsAWhole(scope, TOO_COMPLEX)]).map(complete);
  const distinct = [...new Map(findings.map((finding) => [finding.change.id, finding])).values()];
  if (distinct.length <= MAX_FINDINGS_PER_SCHEMA) return distinct;
  const reason = `it has more than ${MAX_FINDINGS_PER_SCHEMA} changes, and only the worst are listed`;
  const worst = distinct.sort((a, b) => compareChanges(a.change, b.change)).slice(
    0,
    MAX_FINDINGS_PER_SCHEMA - 1,
  );
  return [...worst, complete(undecidedAsAWhole(scope, reason))];
}

function complete({ facts, hurts }: Draft): SchemaFinding {
  return { change: createChange(facts), hurts };
}

/**
 * Many validators apply every keyword that they know, whatever the dialect, so that is how schemas are read. Only
 * when a schema leaves draft 07, or goes back to it, does it count that this draft ignores some keywords.
 */
function readingsFor({ side, before, after }: Scope): [Reading, Reading] {
  const reading: Reading = { dropSafeBounds: true, skipMalformed: true };
  const accepting = { ...reading, honourOldDialect: hasOldDialect(before) !== hasOldDialect(after) };
  return side === "inputSchema" ? [accepting, reading] : [reading, accepting];
}
