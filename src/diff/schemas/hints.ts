import type { Facts } from "../finding.ts";
import { quote, quoteAll } from "./details.ts";

/** Advice that names the values, where that says more than the rule's own. */
export function hintFor({ kind, param, pointer, keyword, before, after }: Facts): string | undefined {
  if (kind === "param_enum_narrowed" && Array.isArray(after) && after.length > 0) {
    return `Pass one of ${quoteAll(after)}. Authors: keep accepting the old values.`;
  }
  if (
    kind === "default_changed" && before !== undefined && before !== null && pointer.startsWith("/input") &&
    param
  ) {
    return `Where the old default mattered, set '${param}' to ${quote(before)} explicitly.`;
  }
  if (kind === "param_constraint_tightened" && typeof after === "number" && keyword !== undefined) {
    return `Keep calls within ${keyword} ${after}. Authors: restore the old limit, or release a major version.`;
  }
  return undefined;
}
