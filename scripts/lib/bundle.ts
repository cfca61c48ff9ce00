import { join } from "node:path";
import { fromRoot, readJson, withScratch } from "./project.ts";
import { bun, DENO, run } from "./run.ts";
import { unpackRuntime } from "./runtime.ts";
import type { Target } from "./targets.ts";

/** Runs `bun build` and returns the paths of the files that went in. */
export function bundle(args: string[]): string[] {
  return withScratch((scratch) => {
    const metafile = join(scratch, "meta.json");
    bun(["build", "--minify", `--metafile=${metafile}`, ...args]);
    return Object.keys(readJson<{ inputs: object }>(metafile).inputs).map((path) => fromRoot(path));
  });
}

/** Makes the binary for `target`, or else for this machine, and returns the files that went in. */
export type Compiler = (outfile: string, target?: Target) => string[];

export const compileWithBun: Compiler = (outfile, target) =>
  withScratch((scratch) =>
    bundle([
      "cli.ts",
      "--compile",
      "--bytecode",
      "--format=esm",
      "--splitting",
      // Without --aot this drops only Bun's own tools (bundler, test runner, package manager), and no API.
      "--trim",
      // The binary runs in other people's projects, whose files must not configure it.
      "--no-compile-autoload-dotenv",
      "--no-compile-autoload-bunfig",
      ...(target
        ? [`--target=${target.bun}`, `--compile-executable-path=${unpackRuntime(target, scratch)}`]
        : []),
      `--outfile=${outfile}`,
    ])
  );

export const compileWithDeno: Compiler = (outfile, target) =>
  withScratch((scratch) => {
    // Given cli.ts itself, Deno would embed the whole of node_modules.
    const inputs = bundle(["cli.ts", "--target=node", "--splitting", `--outdir=${scratch}`]);
    const platform = target?.deno ? ["--target", target.deno] : [];
    run(DENO, [
      "compile",
      "--allow-all",
      "--no-check",
      "--no-config",
      ...platform,
      "--output",
      outfile,
      "cli.js",
    ], {
      cwd: scratch,
    });
    return inputs;
  });
