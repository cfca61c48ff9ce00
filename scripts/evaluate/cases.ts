import { diff } from "../../src/diff/diff.ts";
import type { Snapshot } from "../../src/snapshot/types.ts";
import { describe, exampleHoldsIn, hasExample, isBreaking } from "./findings.ts";
import { createFigure, type Figure, record } from "./score.ts";

/** A labelled change. */
interface Case {
  name: string;
  /** The worst severity expected, or `none` for no finding. */
  worst: string;
  old: Snapshot;
  new: Snapshot;
  /** Present when a finding must carry an example. Any true one will do. */
  example?: unknown;
}

/** Every way in which the product's findings fall short of a case's label. */
export function faultsOfCase(labelled: Case): string[] {
  const changes = diff(labelled.old, labelled.new);
  const worst = ["breaking", "warning", "info"].find((level) => changes.some((c) => c.severity === level)) ??
    "none";
  const untrue = changes.filter((c) =>
    hasExample(c) && !exampleHoldsIn(c, labelled.old.tools, labelled.new.tools)
  );
  const faults = untrue.map((change) => `untrue example: ${describe([change])}`);
  if (worst !== labelled.worst) faults.push(`expected ${labelled.worst}, got ${describe(changes)}`);
  if ("example" in labelled && !changes.some((change) => isBreaking(change) && hasExample(change))) {
    faults.push(`expected an example, got ${describe(changes)}`);
  }
  return faults;
}

export function scoreCases(cases: readonly Case[]): Figure[] {
  const held = createFigure("cases that hold", 0);
  for (const labelled of cases) {
    const faults = faultsOfCase(labelled);
    record(held, faults.length === 0, () => [labelled.name, ...faults].join("\n"));
  }
  return [held];
}
