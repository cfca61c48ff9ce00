import type { Server, SnapshotOptions } from "../capture/server.ts";
import type { Snapshot } from "../snapshot/types.ts";

/**
 * Lists a server's whole surface. It never calls a tool, and a process that it started is gone when it settles.
 *
 * ```ts
 * import { snapshot, stringifySnapshot } from "@mcp-diff/mcp-diff";
 *
 * console.log(stringifySnapshot(await snapshot({ command: "node", args: ["examples/notes-v1.mjs"] })));
 * ```
 *
 * @throws {McpDiffError} When the server cannot be reached, or a list cannot be completed.
 */
export async function snapshot(server: Server, options?: SnapshotOptions): Promise<Snapshot> {
  // Loaded on first use, so that a program which only compares loads no `node:` module.
  return (await import("../capture/snapshot.ts")).snapshot(server, options);
}
