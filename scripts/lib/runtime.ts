import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { extract } from "tar";
import { fromRoot, readJson } from "./project.ts";
import { run } from "./run.ts";
import { isWindows, type Target } from "./targets.ts";

interface Lock {
  packages: Record<string, { version: string; integrity: string }>;
}

/**
 * Unpacks Bun's runtime for a target into `folder` and returns its path. npm installs only this machine's,
 * and Bun would download the others unchecked, so they are fetched here and held to package-lock.json.
 */
export function unpackRuntime(target: Target, folder: string): string {
  const name = `@oven/${target.bun}`;
  const locked = readJson<Lock>(fromRoot("package-lock.json")).packages[`node_modules/${name}`];
  if (!locked) throw new Error(`package-lock.json does not list ${name}.`);

  const cache = fromRoot("node_modules", ".cache", "mcp-diff");
  const file = join(cache, `oven-${target.bun}-${locked.version}.tgz`);
  const isIntact = (): boolean =>
    existsSync(file) &&
    `sha512-${createHash("sha512").update(readFileSync(file)).digest("base64")}` === locked.integrity;
  if (!isIntact()) {
    mkdirSync(cache, { recursive: true });
    run("npm", ["pack", `${name}@${locked.version}`], { cwd: cache });
    if (!isIntact()) throw new Error(`${file} does not match its checksum in package-lock.json.`);
  }
  extract({ file, cwd: folder, sync: true });
  return join(folder, "package", "bin", isWindows(target) ? "bun.exe" : "bun");
}
