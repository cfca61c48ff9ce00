import type { Edit, Place } from "../../schema/compare/edit.ts";
import type { Evidence } from "../../schema/compare/evidence.ts";
import type { Json } from "../../schema/json.ts";
import type { Facts } from "../finding.ts";

export type SchemaSide = "inputSchema" | "outputSchema";

/** Which schema of which tool is being compared, and its two versions. */
export interface Scope {
  tool: string;
  side: SchemaSide;
  before: Json;
  after: Json;
}

/** A finding before it has its id. */
export interface Draft {
  facts: Facts;
  hurts?: (args: Json) => boolean;
  /** The edit behind it and where that shows, unless it is about the schema as a whole. */
  source?: { edit: Edit; place: Place };
}

/** The fields of a finding that its evidence fills. */
export function evidenceFacts(evidence: Evidence): Pick<Facts, "example" | "example_omitted" | "reason"> {
  if (evidence.status === "shown") return { example: evidence.example };
  if (evidence.status === "unshown") return { example_omitted: evidence.reason };
  return evidence.status === "unknown" ? { reason: evidence.reason } : {};
}
