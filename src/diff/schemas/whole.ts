import type { Evidence } from "../../schema/compare/evidence.ts";
import type { Facts } from "../finding.ts";
import { type Draft, evidenceFacts, type Scope } from "./draft.ts";

/** A finding about a schema as a whole. It carries both versions, so that its id covers this change and no other. */
function aboutWhole(
  { tool, side, before, after }: Scope,
  kind: string,
  predicate: string,
  more?: Partial<Facts>,
): Draft {
  const detail = `The ${side === "inputSchema" ? "input" : "output"} schema of tool '${tool}' ${predicate}.`;
  return {
    facts: {
      kind,
      subject: { type: "tool", name: tool },
      pointer: `/${side}`,
      detail,
      before,
      after,
      ...more,
    },
  };
}

/** The schemas differ, and the comparison could not be finished. Any call may be hurt. */
export function undecidedAsAWhole(scope: Scope, reason: string): Draft {
  const draft = aboutWhole(
    scope,
    "undecided",
    `changed, and it is not known whether that breaks: ${reason}`,
    { reason },
  );
  return { ...draft, hurts: () => true };
}

/** A break, or a doubt, that no single edit accounts for. */
export function unexplainedChange(scope: Scope, evidence: Evidence): Draft {
  if (evidence.status === "unknown") return undecidedAsAWhole(scope, evidence.reason);
  return scope.side === "inputSchema"
    ? aboutWhole(
      scope,
      "param_constraint_tightened",
      "refuses calls that it used to accept",
      evidenceFacts(evidence),
    )
    : aboutWhole(scope, "output_widened", "allows results that it used to rule out", evidenceFacts(evidence));
}

/** A harmless change in meaning that no single edit accounts for. */
export function unexplainedHarmless(scope: Scope): Draft {
  return scope.side === "inputSchema"
    ? aboutWhole(scope, "param_constraint_relaxed", "accepts calls that it used to refuse")
    : aboutWhole(scope, "output_narrowed", "rules out results that it used to allow");
}
