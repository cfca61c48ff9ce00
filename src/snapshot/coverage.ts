import type { Snapshot } from "./types.ts";

/**
 * How much of a server a snapshot records: everything, whole tools and nothing else, or (the Python tool's
 * lockfile) only each tool's name, description and input schema.
 */
export type Coverage = "complete" | "tools" | "legacy";

/** How much of a server this snapshot records. */
export function coverageOf(snapshot: Snapshot): Coverage {
  if (snapshot.capabilities !== undefined) return "complete";
  return snapshot.version === undefined ? "tools" : "legacy";
}
