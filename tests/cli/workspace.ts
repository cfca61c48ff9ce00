import { afterAll, expect } from "bun:test";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { scratchFolder } from "../../scripts/lib/project.ts";
import process from "node:process";

export const ROOT = join(import.meta.dirname, "../..");

export const BUN = process.execPath;

/** The command under test: the source, or the compiled binary that `MCP_DIFF_BINARY` names. */
export const MCP_DIFF = process.env.MCP_DIFF_BINARY
  ? [resolve(process.env.MCP_DIFF_BINARY)]
  : [BUN, join(ROOT, "cli.ts")];

/** Words as a shell takes them. */
export const shellWords = (words) => words.map((word) => `'${word}'`).join(" ");

const ENV = {
  ...process.env,
  NO_COLOR: undefined,
  FORCE_COLOR: undefined,
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CEILING_DIRECTORIES: tmpdir(),
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

/** The command of a server that lists the content of `file`. */
export const serve = (file) => [BUN, join(import.meta.dirname, "serve.mjs"), file];

export const tool = (name, properties = {}, rest = {}) => ({
  name,
  description: `The ${name} tool.`,
  inputSchema: { type: "object", properties },
  ...rest,
});

export const search = (maximum) => tool("search", { limit: { type: "integer", maximum } });

/** An error as a user should meet it: exit 2, cause and remedy on stderr, no stack trace, no result. */
export function expectError(result, cause) {
  expect(result.stderr).toMatch(cause);
  expect(result.stderr).toMatch(/^Error: .+\n.+/m);
  expect(result.stderr).not.toMatch(/^\s+at .*:\d+|Unexpected failure/m);
  expect(result.stdout).toBe("");
  expect(result.status).toBe(2);
}

/** Call once in a test file. Gives a function that makes a scratch folder with these files in it. */
export function useWorkspaces() {
  const parent = scratchFolder();
  afterAll(() => fs.rmSync(parent, { recursive: true, force: true }));
  return (files = {}) => {
    const workspace = workspaceAt(fs.mkdtempSync(join(parent, "w")));
    for (const [name, content] of Object.entries(files)) workspace.write(name, content);
    return workspace;
  };
}

function workspaceAt(folder) {
  const path = (name) => join(folder, name);
  const read = (name) => fs.readFileSync(path(name), "utf8");
  const exec = ([command, ...args], { env = {}, ...options } = {}) =>
    spawnSync(command, args, {
      cwd: folder,
      env: { ...ENV, ...env },
      encoding: "utf8",
      maxBuffer: 2 ** 28,
      ...options,
    });
  const git = (...args) =>
    execFileSync("git", args, { cwd: folder, env: ENV, encoding: "utf8", stdio: "pipe" });
  return {
    path,
    read,
    exec,
    git,
    json: (name) => JSON.parse(read(name)),
    has: (name) => fs.existsSync(path(name)),
    list: (name = ".") => fs.readdirSync(path(name)).sort(),
    in: (name) => workspaceAt(path(name)),
    run: (...args) => exec([...MCP_DIFF, ...args]),
    pipe: (input, ...args) => exec([...MCP_DIFF, ...args], { input }),
    /** Runs a shell script in which `mcp-diff` is the command under test. */
    shell: (script) => exec(["bash", "-c", `mcp-diff() { ${shellWords(MCP_DIFF)} "$@"; }; ${script}`]),
    starts: () =>
      fs.existsSync(path("starts.jsonl"))
        ? read("starts.jsonl").trim().split("\n").map((line) => JSON.parse(line))
        : [],
    write(name, content) {
      fs.mkdirSync(dirname(path(name)), { recursive: true });
      const isRaw = typeof content === "string" || content instanceof Uint8Array;
      fs.writeFileSync(path(name), isRaw ? content : JSON.stringify(content, null, 2));
    },
    commit(subject) {
      if (!fs.existsSync(path(".git"))) git("init", "-q", "-b", "main");
      git("add", ".");
      git("commit", "-q", "--allow-empty", "--allow-empty-message", "-m", subject);
    },
    start(...args) {
      const [command, ...words] = [...MCP_DIFF, ...args];
      const child = spawn(command, words, { cwd: folder, env: ENV, stdio: ["ignore", "pipe", "pipe"] });
      const output = { stdout: "", stderr: "" };
      for (const name of ["stdout", "stderr"]) child[name].on("data", (chunk) => output[name] += chunk);
      const done = new Promise((finish) =>
        child.on("close", (status, signal) => finish({ status, signal, ...output }))
      );
      return { child, done };
    },
  };
}

export const findings = (result) => JSON.parse(result.stdout);
export const kinds = (result) => findings(result).map((change) => change.kind);
