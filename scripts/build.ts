// Makes npm/: the library with its types, and both commands.
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { extract } from "tar";
import { bundle } from "./lib/bundle.ts";
import { NOTICES_FILE, thirdPartyNotices } from "./lib/licences.ts";
import { fromRoot, withScratch } from "./lib/project.ts";
import { DENO, run } from "./lib/run.ts";

const out = fromRoot("npm");
const bin = join(out, "bin");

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

/** Makes one command, in the form that launch.cjs runs, and returns the files that went in. */
function buildCommand(name: string, entry: string, scratch: string): string[] {
  const outfile = join(scratch, `${name}.cjs`);
  // These are large, and only for reaching a URL: they load from node_modules when that happens.
  const external = ["--external=@modelcontextprotocol/sdk/*", "--external=undici"];
  const bundled = bundle([entry, "--target=node", "--format=cjs", ...external, `--outfile=${outfile}`]);
  const code = readFileSync(outfile, "utf8").replace(/^#!.*/, "")
    // commander loads child_process for a feature that we do not use, and that is a tenth of a short run.
    .replace(
      /(?<=require\("node:events"\)\.EventEmitter,[\w$]+=)require\("node:child_process"\)/,
      "new Proxy({},{get:(_,name)=>$&[name]})",
    )
    // Node 20 refuses import() in cached code.
    .replace(/\bimport\(("[^"]+")\)/g, "Promise.resolve().then(()=>require($1))");
  const file = `${name}-${createHash("sha256").update(code).digest("hex").slice(0, 12)}.js`;
  writeFileSync(join(bin, file), `(function(require,module){"use strict";${code}\n})`);
  writeFileSync(join(bin, `${name}.cjs`), `#!/usr/bin/env node\nrequire("./launch.cjs")("./${file}");\n`, {
    mode: 0o755,
  });
  return bundled;
}

function buildCommands(scratch: string): void {
  const bundled = [
    ...buildCommand("mcp-diff", "cli.ts", scratch),
    ...buildCommand("mcp-evolution", "evolution.ts", scratch),
  ];
  copyFileSync(fromRoot("scripts", "assets", "launch.cjs"), join(bin, "launch.cjs"));
  writeFileSync(join(bin, NOTICES_FILE), thirdPartyNotices(bundled));
}

rmSync(out, { recursive: true, force: true });
mkdirSync(bin, { recursive: true });
withScratch(buildLibrary);
withScratch(buildCommands);
// On stderr, since `npm pack` runs this and scripts read its stdout.
console.error("Built npm/");
