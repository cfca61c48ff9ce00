import type { Facts } from "../finding.ts";

/** Something wrong within one tool. `problem` is a clause that can follow "Tool 'x' ...:". */
export interface Fault extends Pick<Facts, "kind" | "pointer" | "param" | "keyword" | "after" | "hint"> {
  problem: string;
}

/** A tool's two schemas. */
export type Side = "inputSchema" | "outputSchema";

/** Both sides. */
export const SIDES: readonly Side[] = ["inputSchema", "outputSchema"];
