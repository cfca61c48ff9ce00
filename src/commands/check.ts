import { present } from "./findings/present.ts";
import { type CheckFlags, inspect, lockfilePaths } from "./servers/inspect.ts";

/** `mcp-diff check`. Its text goes to standard error, as that of the Python tool does. */
export async function run(words: string[], flags: CheckFlags): Promise<number> {
  const { findings, project, comparisons } = await inspect(words, flags);
  return present(findings, flags, project, { pathsOf: lockfilePaths(comparisons), textStream: "stderr" });
}
