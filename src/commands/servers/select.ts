import { isAbsolute, join } from "node:path";
import { serverFromSettings, serverFromWords } from "../../capture/arguments.ts";
import type { ConfiguredServer } from "../../capture/clients/config.ts";
import { applyFlags } from "../../capture/flags.ts";
import type { Server } from "../../capture/server.ts";
import { asMcpDiffError, McpDiffError, usageError } from "../../errors.ts";
import { didYouMean } from "../../text/suggest.ts";
import { readText } from "../io/read.ts";
import type { ServerFlags } from "../options.ts";
import type { Project } from "../settings.ts";

/** The one server that a command is about, or those of a client's config. */
export type Selection = { server: Server } | { configured: ConfiguredServer[] };

const AT_ONCE = 4;

/** The servers that the command line names, or else the settings. */
export async function selectServers(
  words: string[],
  flags: ServerFlags,
  project: Project,
): Promise<Selection> {
  const { settings, folder } = project;
  if (words.length > 0 && flags.servers !== undefined) {
    throw usageError(
      "A server cannot be given along with --servers.",
      "To pick one from the file, use --only.",
    );
  }
  const inSettings = words.length === 0 ? settings?.servers : undefined;
  const file = flags.servers ??
    (inSettings && !isAbsolute(inSettings) ? join(folder, inSettings) : inSettings);
  if (file !== undefined) return { configured: await configuredIn(file, flags) };
  if (flags.only !== undefined) throw usageError("--only needs a client's config.", "Add --servers FILE.");
  if (words.length > 0) return { server: serverFromWords(words, flags) };
  if (settings?.server !== undefined) return { server: serverFromSettings(settings.server, flags, folder) };
  throw usageError(
    "No server was given.",
    'End the command with the server\'s command line or URL, use --servers, or set "server" in mcp-diff.json.',
  );
}

async function configuredIn(file: string, flags: ServerFlags): Promise<ConfiguredServer[]> {
  const { parseClientConfig } = await import("../../capture/clients/config.ts");
  const all = await parseClientConfig(readText(file), file);
  const { only } = flags;
  for (const name of only ?? []) checkName(name, all.map((entry) => entry.name), file);
  const picked = all.filter((entry) => only === undefined ? entry.enabled : only.includes(entry.name));
  if (picked.length === 0) {
    throw usageError(`${file} has no enabled server.`, "Enable one, or name a disabled one with --only.");
  }
  if (picked.length > 1) checkNoCredentials(flags);
  return picked.map((entry) =>
    entry.server instanceof McpDiffError ? entry : { ...entry, server: applyFlags(entry.server, flags) }
  );
}

function checkName(name: string, names: string[], file: string): void {
  if (names.includes(name)) return;
  const remedy = `${didYouMean(name, names)}It has: ${names.join(", ")}.`;
  throw usageError(`${file} has no server named "${name}".`, remedy);
}

function checkNoCredentials(flags: ServerFlags): void {
  const { header, env, cwd, oauthClientId, oauthClientSecret, oauthIssuer, oauthScope } = flags;
  if (!(header ?? env ?? cwd ?? oauthClientId ?? oauthClientSecret ?? oauthIssuer ?? oauthScope)) return;
  throw usageError(
    "--header, --env, --cwd and --oauth-* are for one server: a secret would reach every server in the file.",
    "Pick one with --only, or put the value in that server's entry.",
  );
}

/** Works on a few servers at a time. A failure is that server's result, and the others go on. */
export async function forEachServer<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
  recover: (item: Item, error: McpDiffError) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  const queue = items.entries();
  const worker = async (): Promise<void> => {
    for (const [index, item] of queue) {
      results[index] = await work(item).catch((error) => recover(item, asMcpDiffError(error)));
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
  return results;
}

/** The server of a config entry, unless the entry itself is at fault. */
export function serverOf({ server }: ConfiguredServer): Server {
  if (server instanceof McpDiffError) throw server;
  return server;
}
