// Makes npm/: the library with its types, and both commands.
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { extract } from "tar";
import { bundleCommands } from "./lib/bundle.ts";
import { NOTICES_FILE, thirdPartyNotices } from "./lib/licences.ts";
import { fromRoot, manifest, withScratch } from "./lib/project.ts";
import { DENO, run } from "./lib/run.ts";

const out = fromRoot("npm");

/** The modules that mod.ts reaches, as paths from the root without their extension. */
function libraryModules(): Set<string> {
  const { modules }: { modules: { local?: string }[] } = JSON.parse(run(DENO, ["info", "--json", "mod.ts"]));
  const paths = modules.flatMap(({ local }) => local ? [relative(fromRoot(), local)] : []);
  return new Set(paths.map((path) => path.replaceAll(sep, "/").replace(/\.ts$/, "")));
}

/** `deno pack` also packs the command line and a manifest without `bin`: only the library is taken. */
function buildLibrary(scratch: string): void {
  const file = join(scratch, "library.tgz");
  run(DENO, ["pack", "--allow-dirty", "--no-source-maps", "--output", file]);
  const modules = libraryModules();
  const isLibrary = (path: string): boolean => modules.has(path.replace(/^package\/|\.(js|d\.ts)$/g, ""));
  extract({ file, cwd: out, strip: 1, sync: true, filter: isLibrary });
}

function buildCommands(): void {
  const bundled = bundleCommands(join(out, "bin"));
  writeFileSync(join(out, "bin", NOTICES_FILE), thirdPartyNotices(bundled));
  for (const path of Object.values(manifest.bin).map((path) => fromRoot(path))) {
    writeFileSync(path, `#!/usr/bin/env node\n${readFileSync(path, "utf8").replace(/^#!.*\n/, "")}`);
    chmodSync(path, 0o755);
  }
}

rmSync(out, { recursive: true, force: true });
mkdirSync(out);
withScratch(buildLibrary);
buildCommands();
// On stderr, since `npm pack` runs this and scripts read its stdout.
console.error("Built npm/");
