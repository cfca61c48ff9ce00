import { INPUT_RULES } from "./input.ts";
import { OUTPUT_RULES } from "./output.ts";
import type { Rule } from "./rule.ts";
import { SCHEMA_RULES } from "./schema.ts";

/** The rule table, by kind: the one source of severities. A kind never changes its meaning. */
export const RULES: Readonly<Record<string, Readonly<Rule>>> = {
  ...INPUT_RULES,
  ...OUTPUT_RULES,
  ...SCHEMA_RULES,
};

/** The rule of a kind, if there is one. */
export function ruleOf(kind: string): Readonly<Rule> | undefined {
  return Object.hasOwn(RULES, kind) ? RULES[kind] : undefined;
}
