import { MAX_FINDINGS_PER_SCHEMA } from "../../limits.ts";
import { STEPS_PER_QUESTION } from "../../schema/budget.ts";
import type { Edit, Spot } from "../../schema/compare/edit.ts";
import { createExaminer, type Evidence } from "../../schema/compare/evidence.ts";
import { reach } from "../../schema/compare/reach.ts";
import type { Comparison } from "../../schema/compare/walk.ts";
import { isObject, type Json } from "../../schema/json.ts";
import { holds } from "../../schema/logic/holds.ts";
import type { Term } from "../../schema/logic/term.ts";
import { propertyPath } from "../../schema/path.ts";
import { termOf } from "../../schema/shape.ts";
import { isDeprecated } from "../deprecation.ts";
import type { Facts } from "../finding.ts";
import { detailOf } from "./details.ts";
import { type Draft, evidenceFacts, type Scope } from "./draft.ts";
import { hintFor } from "./hints.ts";
import { breakingKind, harmlessKind, noteKind, standingKind } from "./kinds.ts";
import { unexplainedChange, unexplainedHarmless } from "./whole.ts";

/**
 * Gives each edit its rule. An input breaks by losing values and an output by gaining them: the same question with
 * the sides swapped. Last, the solver looks for any such value that no edit accounts for, so that a gap in the
 * walker can make a finding vague, but cannot hide a break.
 */
export function judge(comparison: Comparison, scope: Scope): Draft[] {
  const isInput = scope.side === "inputSchema";
  const harm = createExaminer(comparison, isInput ? "lost" : "gained");
  const benefit = createExaminer(comparison, isInput ? "gained" : "lost");
  const hurting = (build: () => Term): Draft["hurts"] => isInput ? testOf(build, comparison) : undefined;

  const drafts: Draft[] = [];
  let [examined, undecided] = [0, 0];
  for (const edit of comparison.edits) {
    if (edit.type === "note") {
      const kind = noteKind(edit, edit.spots[0].place.path, isInput);
      if (kind !== undefined) drafts.push(draftOf(kind, edit, edit.spots[0], { status: "none" }, scope));
      continue;
    }
    const { evidence, spot } = edit.reason === undefined
      ? harm.examine(edit)
      : { evidence: { status: "unknown" as const, reason: edit.reason }, spot: edit.spots[0] };
    const kind = breakingKind(edit, spot, evidence, isInput) ?? standingKind(edit, isInput) ??
      (benefit.mayAffect(edit) ? harmlessKind(edit, isInput) : undefined);
    if (kind === undefined) continue;
    const affected = (): Term =>
      edit.type === "property_removed" ? passes(edit, comparison) : harm.affectedBy(edit);
    const canHurt = evidence.status !== "none" || edit.type === "property_removed";
    drafts.push({
      ...draftOf(kind, edit, spot, evidence, scope),
      hurts: canHurt ? hurting(affected) : undefined,
    });
    if (kind === "undecided") undecided++;
    if (canHurt && ++examined > MAX_FINDINGS_PER_SCHEMA) return drafts;
  }

  const rest = harm.examineRest();
  // Doubt about the rest adds nothing to a doubt that is already reported.
  if (rest.status !== "none" && !(rest.status === "unknown" && undecided > 0)) {
    drafts.push({ ...unexplainedChange(scope, rest), hurts: hurting(harm.unexplained) });
  } else if (drafts.length === 0 && benefit.examineRest().status !== "none") {
    drafts.push(unexplainedHarmless(scope));
  }
  return drafts;
}

function draftOf(kind: string, edit: Edit, spot: Spot, evidence: Evidence, scope: Scope): Draft {
  const { place } = spot;
  const { keyword, before, after } = edit;
  const param = edit.name === undefined ? place.path : propertyPath(place.path, edit.name);
  const anchor = (place.after.parts.at(-1) ?? place.before.parts.at(-1))?.pointer ?? "";
  const showsInEveryForm = edit.spots.some((other) => other.place.variant !== place.variant);
  const facts: Facts = {
    kind,
    subject: { type: "tool", name: scope.tool },
    param,
    pointer: `/${scope.side}${edit.newPointer ?? edit.oldPointer ?? anchor}`,
    detail: "",
    variant: showsInEveryForm ? undefined : place.variant,
    keyword,
    before,
    after,
    ...evidenceFacts(evidence),
    was_deprecated: edit.type === "property_removed" && isObject(before) && isDeprecated(before)
      ? true
      : undefined,
  };
  if (kind !== "undecided") delete facts.reason;
  facts.detail = detailOf(facts, edit, scope);
  facts.hint = hintFor(facts);
  return { facts, source: { edit, place } };
}

/** The calls that pass a property which is gone, whether or not the new schema tolerates it. */
function passes({ spots }: Edit, comparison: Comparison): Term {
  const { terms } = comparison.engine;
  const targets = spots.map(({ place, covers }) => ({ place, term: covers ?? terms.never }));
  return reach(targets, (place) => termOf(place.before, comparison.engine), comparison);
}

function testOf(build: () => Term, { engine: { budget } }: Comparison): (args: Json) => boolean {
  let term: Term | undefined;
  return (args) =>
    budget.attempt(STEPS_PER_QUESTION, () => holds(term ??= build(), args, budget) !== false, true);
}
