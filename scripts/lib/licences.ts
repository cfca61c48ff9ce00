import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fromRoot, manifest, readJson, repositoryUrl } from "./project.ts";

export const NOTICES_FILE = "THIRD-PARTY-LICENSES.txt";

type Runtime = "bun" | "deno";

function section(title: string, text: string): string {
  return `${title}\n${"=".repeat(title.length)}\n\n${text.trim()}\n`;
}

function packageSection(folder: string): string {
  const { name, version, license } = readJson<Record<string, string>>(join(folder, "package.json"));
  const texts = readdirSync(folder).sort()
    .filter((file) => /^(licen[sc]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8"));
  if (texts.length === 0 && !license) throw new Error(`${name} is bundled, but states no licence.`);
  return section(`${name} ${version} (${license})`, texts.join("\n") || "The package holds no licence text.");
}

function bunSections(): string[] {
  const version = manifest.devDependencies.bun;
  const notice = readFileSync(fromRoot("scripts", "assets", "bun-notice.txt"), "utf8")
    .replaceAll("{version}", version ?? "").replaceAll("{repository}", repositoryUrl);
  // Bun's npm packages carry no licence text. Debian and Ubuntu, where releases are built, have the long ones.
  const texts = ["LGPL-2", "LGPL-2.1", "Apache-2.0"]
    .map((name) => ({ name, path: join("/usr/share/common-licenses", name) }))
    .filter(({ path }) => existsSync(path))
    .map(({ name, path }) => section(`${name} (for parts of Bun)`, readFileSync(path, "utf8")));
  return [section(`Bun ${version} (MIT, with parts under other licences)`, notice), ...texts];
}

function runtimeSections(runtime: Runtime): string[] {
  return runtime === "bun" ? bunSections() : [packageSection(fromRoot("node_modules", "deno"))];
}

/** The licences of the packages that `bundledFiles` came from, and of the runtime that a binary embeds. */
export function thirdPartyNotices(bundledFiles: string[], runtime?: Runtime): string {
  const folders = bundledFiles.flatMap((file) =>
    file.slice(fromRoot().length).replaceAll("\\", "/").match(/^(.*\/)?node_modules\/(@[^/]+\/)?[^/]+/)
      ?.[0] ?? []
  );
  return [
    "mcp-diff includes the following software.\n",
    ...[...new Set(folders)].sort().map((folder) => packageSection(fromRoot(folder))),
    ...(runtime ? runtimeSections(runtime) : []),
  ].join("\n\n");
}
