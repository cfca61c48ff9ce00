import type { Change } from "../diff/change.ts";
import { diff } from "../diff/diff.ts";
import { applyPolicy } from "../policy/apply.ts";
import { bump } from "../policy/bump.ts";
import type { Snapshot } from "../snapshot/types.ts";
import { print } from "./io/terminal.ts";
import { EXIT, type ReachFlags } from "./options.ts";
import { loadProject, type Project } from "./settings.ts";
import { checkInputs } from "./sources/inputs.ts";
import { readSource } from "./sources/source.ts";

/** `mcp-diff bump`. */
export async function run(old: string, next: string, flags: ReachFlags): Promise<number> {
  checkInputs([old, next]);
  const project = await loadProject(flags.config);
  const before = await readSource(old, flags, project);
  const after = await readSource(next, flags, project, before.snapshot);
  print("stdout", `${bump(releasedChanges(before.snapshot, after.snapshot, project))}\n`);
  return EXIT.pass;
}

/**
 * The changes that a version number must answer for. Only `ignore` applies: the other settings say what may
 * pass the gate, and a break that passes still breaks callers.
 */
export function releasedChanges(before: Snapshot, after: Snapshot, { settings }: Project): Change[] {
  return applyPolicy(diff(before, after), { ignore: settings?.ignore });
}
