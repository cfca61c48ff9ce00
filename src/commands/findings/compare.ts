import type { Change } from "../../diff/change.ts";
import { diff } from "../../diff/diff.ts";
import { comparisonNotes } from "../../diff/notes.ts";
import type { Policy } from "../../policy/settings.ts";
import type { Snapshot } from "../../snapshot/types.ts";
import type { CallsFlags } from "../options.ts";

/** What a command found. */
export interface Findings {
  changes: Change[];
  /** Remarks on the two surfaces, for the formats that people read. */
  notes: string[];
  /** Remarks on the settings and the recorded calls. JSON has no place for them, so there they go to stderr. */
  notices: string[];
}

/** Compares two surfaces, and weighs the changes against `--calls`. `server` names one of several. */
export async function compare(
  before: Snapshot,
  after: Snapshot,
  flags: CallsFlags,
  server?: string,
): Promise<Findings> {
  const changes = diff(before, after, { server });
  const notes = comparisonNotes(before, after, changes);
  if (flags.calls === undefined) return { changes, notes, notices: [] };
  const { tallyCalls } = await import("./calls.ts");
  const weighed = tallyCalls(flags.calls, before, after, { showArguments: flags.showArguments, server })
    .finish(changes);
  return { changes: weighed.changes, notes, notices: weighed.notes };
}

/** Applies the settings, if there are any. */
export async function judge(findings: Findings, policy: Policy | undefined): Promise<Findings> {
  if (policy === undefined) return findings;
  const { applyPolicy, policyNotes } = await import("../../policy/apply.ts");
  return {
    changes: applyPolicy(findings.changes, policy),
    notes: findings.notes,
    notices: [...findings.notices, ...policyNotes(findings.changes, policy)],
  };
}
