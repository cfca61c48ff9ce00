import type { Command } from "commander";
import { VERSION } from "../../version.ts";
import { say } from "../io/terminal.ts";
import type { Program } from "../main.ts";
import { DEFAULT_LOCKFILE, EXIT } from "../options.ts";
import * as flags from "./flags.ts";
import { createRoot, examples, parse } from "./parse.ts";

const SOURCE = "a file, a folder of one-tool files, - (stdin), REF:path or a URL";

/** Takes the exit code of a command. Each is loaded only when it runs, to keep start-up short. */
type Finish = (code: number) => void;

/** The `mcp-diff` command. */
export const mcpDiff: Program = {
  async run(args: string[]): Promise<number> {
    let exitCode = EXIT.pass;
    const root = createRoot("mcp-diff", "Lock what an MCP server lists, and fail CI on breaking changes.")
      .version(`mcp-diff ${VERSION}`, "-V, --version", "show the version")
      .enablePositionalOptions()
      .addHelpText("after", examples("mcp-diff snapshot python server.py", "mcp-diff check python server.py"))
      .addHelpText("after", "\nExit codes: 0 clean, 1 changes at or above --fail-on, 2 could not check.");
    for (const add of [addServerCommands, addSourceCommands, addOfflineCommands]) {
      add(root, (code) => exitCode = code);
    }
    await parse(root, args.length === 0 ? ["--help"] : args);
    return exitCode;
  },
  fail: (error) => say("stderr", `Error: ${error.message}\n${error.remedy}`),
  errorExit: EXIT.unchecked,
};

function addServerCommands(root: Command, finish: Finish): void {
  const output = `the lockfile (default: ${DEFAULT_LOCKFILE}); - is stdout; with --servers, a folder`;
  const snapshot = root.command("snapshot")
    .description("write the server's tools, prompts and resources to the lockfile")
    .option("-o, --output <path>", output, flags.nonEmpty)
    .option("--check", "write nothing, and exit 1 if the lockfile is out of date")
    .option("--no-color", "print no colour");
  flags.withServer(flags.withConfig(snapshot))
    .addHelpText(
      "after",
      examples(
        "mcp-diff snapshot python server.py",
        "mcp-diff snapshot --check python server.py",
        "mcp-diff snapshot --header 'Authorization: Bearer ${TOKEN}' https://example.com/mcp",
        "mcp-diff snapshot --servers .mcp.json -o locks",
      ),
    )
    .action(async (words, options) => finish(await (await import("../snapshot.ts")).run(words, options)));

  const comparing = (name: string, description: string): Command =>
    flags.withServer(flags.withCalls(flags.withReportFlags(flags.withBaseline(root.command(name)))))
      .description(description);

  comparing("check", "compare the server with the lockfile; exit 1 on breaking changes")
    .addHelpText(
      "after",
      examples(
        "mcp-diff check python server.py",
        "mcp-diff check -l origin/main:mcp-schema.lock --format github python server.py",
        "mcp-diff check --servers .mcp.json --fail-on info",
      ),
    )
    .action(async (words, options) => finish(await (await import("../check.ts")).run(words, options)));

  comparing("report", "compare as check does, but exit 0 whatever changed")
    .addHelpText(
      "after",
      examples(
        "mcp-diff report python server.py",
        "mcp-diff report --format html python server.py > diff.html",
      ),
    )
    .action(async (words, options) => finish(await (await import("../report.ts")).run(words, options)));
}

function addSourceCommands(root: Command, finish: Finish): void {
  const ofTwo = (name: string, description: string): Command =>
    root.command(name).description(description).argument("<old>", SOURCE).argument("<new>", "the same");

  flags.withUrlFlags(
    flags.withCalls(flags.withReportFlags(ofTwo("diff", "compare two sources; exit as check"))),
  )
    .addHelpText(
      "after",
      examples(
        "mcp-diff diff old.json new.json",
        "mcp-diff diff --format markdown v1.0.0:mcp-schema.lock mcp-schema.lock",
        "mcp-diff diff --calls calls.jsonl mcp-schema.lock https://example.com/mcp",
      ),
    )
    .action(async (old, next, options) => finish(await (await import("../diff.ts")).run(old, next, options)));

  flags.withUrlFlags(flags.withConfig(ofTwo("bump", "print major, minor, patch or none for two sources")))
    .addHelpText("after", examples("mcp-diff bump v1.0.0:mcp-schema.lock mcp-schema.lock"))
    .action(async (old, next, options) => finish(await (await import("../bump.ts")).run(old, next, options)));

  const lint = root.command("lint").description("find problems within one source").argument(
    "<source>",
    SOURCE,
  );
  flags.withUrlFlags(flags.withReportFlags(lint))
    .addHelpText(
      "after",
      examples("mcp-diff lint mcp-schema.lock", "mcp-diff snapshot -o - python server.py | mcp-diff lint -"),
    )
    .action(async (source, options) => finish(await (await import("../lint.ts")).run(source, options)));
}

function addOfflineCommands(root: Command, finish: Finish): void {
  flags.withConfig(root.command("changelog"))
    .description("print Markdown from the lockfile's git history")
    .argument("[file]", `the lockfile (default: ${DEFAULT_LOCKFILE})`)
    .addHelpText("after", examples("mcp-diff changelog > SCHEMA_CHANGES.md"))
    .action(async (file, options) => finish(await (await import("../changelog.ts")).run(file, options)));

  const accept = root.command("accept")
    .description("record in the settings that changes are intended")
    .argument("<id...>", "the ids that check printed, or - to read --json output from stdin")
    .requiredOption("--reason <text>", "why they are intended", flags.nonEmpty)
    .option("--until <date>", "the last day that they are accepted, as YYYY-MM-DD")
    .option("--kind <kind>", "with -, only changes of this kind (repeatable)", flags.collect)
    .option("--tool <name>", "with -, only changes to this tool or glob (repeatable)", flags.collect);
  flags.withConfig(accept)
    .addHelpText(
      "after",
      examples(
        "mcp-diff accept --reason 'Announced in 2.0' 3f9c2a7b1d4e8f60a5c3",
        "mcp-diff check --json python server.py | mcp-diff accept --reason 'New SDK' --kind object_closed -",
      ),
    )
    .action(async (ids, options) => finish((await import("../accept.ts")).run(ids, options)));

  root.command("rules")
    .description("list the rules, or explain one")
    .argument("[kind]", "a rule's id")
    .addHelpText("after", examples("mcp-diff rules", "mcp-diff rules param_removed"))
    .action(async (kind) => finish((await import("../rules.ts")).run(kind)));
}
