import { ruleOf, RULES } from "../diff/rules/index.ts";
import { formatRule, formatRuleList } from "../format/rules.ts";
import { suggest } from "../text/suggest.ts";
import { print } from "./io/terminal.ts";
import { EXIT, usageError } from "./options.ts";

/** `mcp-diff rules`. */
export function run(kind: string | undefined): number {
  if (kind !== undefined) checkKind(kind);
  print("stdout", kind === undefined ? formatRuleList() : formatRule(kind));
  return EXIT.pass;
}

/** Refuses a kind that the rule table lacks. */
export function checkKind(kind: string): void {
  if (ruleOf(kind) !== undefined) return;
  const near = suggest(kind, Object.keys(RULES));
  const remedy = `${near === undefined ? "" : `Did you mean "${near}"? `}\`mcp-diff rules\` lists them all.`;
  throw usageError(`There is no rule "${kind}".`, remedy);
}
