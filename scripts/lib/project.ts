import { mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

interface Manifest {
  name: string;
  version: string;
  description: string;
  license: string;
  repository: { url: string };
  bin: Record<string, string>;
  devDependencies: Record<string, string>;
}

export function fromRoot(...path: string[]): string {
  return join(fileURLToPath(new URL("../../", import.meta.url)), ...path);
}

export function readJson<Shape>(path: string): Shape {
  return JSON.parse(readFileSync(path, "utf8"));
}

export const manifest: Manifest = readJson(fromRoot("package.json"));

export const repositoryUrl: string = manifest.repository.url.replace(/^git\+|\.git$/g, "");

export function scratchFolder(): string {
  return realpathSync(mkdtempSync(join(tmpdir(), "mcp-diff-")));
}

/** Lends `work` a folder, and removes it afterwards. */
export function withScratch<Result>(work: (folder: string) => Result): Result {
  const folder = scratchFolder();
  try {
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Makes `node examples/notes-v1.mjs` work in `folder`. */
export function linkExamples(folder: string): void {
  symlinkSync(fromRoot("examples"), join(folder, "examples"), "junction");
}
