import type { ConfiguredServer } from "../../capture/clients/config.ts";
import type { Server } from "../../capture/server.ts";
import type { Change } from "../../diff/change.ts";
import { compareChanges, createChange } from "../../diff/finding.ts";
import { McpDiffError } from "../../errors.ts";
import type { Snapshot } from "../../snapshot/types.ts";
import { compare, type Findings, judge } from "../findings/compare.ts";
import { statOf } from "../io/read.ts";
import { explain } from "../main.ts";
import { type CallsFlags, type ReportFlags, type ServerFlags, usageError } from "../options.ts";
import { loadProject, lockfileOf, lockFolderOf, type Project } from "../settings.ts";
import { addressOf, within } from "../sources/address.ts";
import { checkInputs } from "../sources/inputs.ts";
import { readBaseline, type Source } from "../sources/source.ts";
import { createLister } from "./list.ts";
import { forEachServer, selectServers, serverOf } from "./select.ts";

/** The flags of `check` and `report`. */
export interface CheckFlags extends ServerFlags, ReportFlags, CallsFlags {
  lockfile?: string;
}

/** One server against its baseline. A side is absent when it could not be had. */
export interface Comparison {
  /** The server's name in a client's config. */
  name?: string;
  /** What to call the baseline. */
  lockfile: string;
  baseline?: Source;
  current?: Snapshot;
  findings: Findings;
}

/** What `check` and `report` find, before they print it in their own ways. */
export interface Inspection {
  project: Project;
  comparisons: Comparison[];
  /** Those of all the servers, with the settings applied. */
  findings: Findings;
}

/** Reads the settings and baselines, and only then lists the servers and compares. */
export async function inspect(words: string[], flags: CheckFlags): Promise<Inspection> {
  checkInputs([flags.lockfile, flags.servers], flags);
  const project = await loadProject(flags.config);
  const selection = await selectServers(words, flags, project);
  const comparisons = "server" in selection
    ? [await compareOne(selection.server, flags, project)]
    : await compareEach(selection.configured, flags, project);
  const merged = {
    changes: comparisons.flatMap(({ findings }) => findings.changes).sort(compareChanges),
    notes: comparisons.flatMap(({ name, findings }) =>
      findings.notes.map((note) => name ? `${name}: ${note}` : note)
    ),
    notices: comparisons.flatMap(({ findings }) => findings.notices),
  };
  return { project, comparisons, findings: await judge(merged, project.settings) };
}

async function compareOne(server: Server, flags: CheckFlags, project: Project): Promise<Comparison> {
  const baseline = await readBaseline(flags.lockfile ?? lockfileOf(project), flags, project);
  const current = await createLister(flags, project)(server, baseline.snapshot);
  return {
    lockfile: baseline.name,
    baseline,
    current,
    findings: await compare(baseline.snapshot, current, flags),
  };
}

async function compareEach(
  entries: ConfiguredServer[],
  flags: CheckFlags,
  project: Project,
): Promise<Comparison[]> {
  if (flags.calls !== undefined && entries.length > 1) {
    throw usageError(
      "--calls is for one server: a call does not say which it went to.",
      "Pick one with --only.",
    );
  }
  const folder = flags.lockfile ?? lockFolderOf(project);
  checkFolder(folder);
  const jobs = await Promise.all(entries.map(async (entry) => {
    const lockfile = within(folder, entry.fileName);
    return { entry, lockfile, baseline: await readBaseline(lockfile, flags, project).catch(ofOneLockfile) };
  }));
  const list = createLister(flags, project);
  return await forEachServer(jobs, async ({ entry, lockfile, baseline }): Promise<Comparison> => {
    const { name } = entry;
    if (baseline instanceof McpDiffError) {
      return { name, lockfile, findings: withoutBaseline(name, lockfile, baseline) };
    }
    const current = await list(serverOf(entry), baseline.snapshot, name);
    return {
      name,
      lockfile,
      baseline,
      current,
      findings: await compare(baseline.snapshot, current, flags, name),
    };
  }, ({ entry: { name }, lockfile, baseline }, error) => ({
    name,
    lockfile,
    baseline: baseline instanceof McpDiffError ? undefined : baseline,
    findings: unreachable(name, error),
  }));
}

function checkFolder(folder: string): void {
  const address = addressOf(folder);
  if (address.type === "git" || (address.type === "path" && folder !== "-" && !statOf(folder)?.isFile())) {
    return;
  }
  throw usageError(
    "With --servers, the lockfile option names a folder: each server has a lockfile of its own.",
    "Give the folder that holds the mcp-schema.NAME.lock files, or REF:folder, as in origin/main:./locks.",
  );
}

/** Keeps an error that is one lockfile's. What is wrong with git or the ref is wrong for every server. */
function ofOneLockfile(thrown: unknown): McpDiffError {
  const error = explain(thrown);
  if (error.code.startsWith("GIT_") && error.code !== "GIT_PATH_NOT_FOUND") throw error;
  return error;
}

function withoutBaseline(server: string, lockfile: string, error: McpDiffError): Findings {
  if (error.code !== "LOCKFILE_NOT_FOUND" && error.code !== "GIT_PATH_NOT_FOUND") {
    return unreachable(server, error);
  }
  return serverFinding(
    "lockfile_missing",
    server,
    `Server '${server}' has no lockfile: ${lockfile} does not exist.`,
  );
}

function unreachable(server: string, { message, remedy }: McpDiffError): Findings {
  return serverFinding(
    "server_unreachable",
    server,
    `Server '${server}' could not be checked: ${message}`,
    remedy,
  );
}

function serverFinding(kind: string, server: string, detail: string, hint?: string): Findings {
  const change = createChange({
    kind,
    server,
    subject: { type: "server", name: null },
    pointer: "",
    detail,
    hint,
  });
  return { changes: [change], notes: [], notices: [] };
}

/** Where a finding is annotated: in its own server's lockfile. */
export function lockfilePaths(comparisons: Comparison[]): (change: Change) => (string | undefined)[] {
  return (change) => [comparisons.find(({ name }) => name === change.server)?.baseline?.path];
}
