/** A platform that gets a binary. */
export interface Target {
  /** Part of the asset's name, which install.sh builds from `uname`. */
  name: string;
  /** Bun's name for it, which also names the npm package that holds its runtime. */
  bun: string;
  /** Deno's name for it. Deno has no musl runtime. */
  deno?: string;
  /** The wheel's platform tag: the oldest system that Bun's runtime supports. */
  wheel: string;
}

export const TARGETS: Target[] = [
  {
    name: "linux-x64",
    bun: "bun-linux-x64",
    deno: "x86_64-unknown-linux-gnu",
    wheel: "manylinux_2_17_x86_64",
  },
  {
    name: "linux-arm64",
    bun: "bun-linux-aarch64",
    deno: "aarch64-unknown-linux-gnu",
    wheel: "manylinux_2_17_aarch64",
  },
  { name: "linux-x64-musl", bun: "bun-linux-x64-musl", wheel: "musllinux_1_2_x86_64" },
  { name: "linux-arm64-musl", bun: "bun-linux-aarch64-musl", wheel: "musllinux_1_2_aarch64" },
  { name: "macos-x64", bun: "bun-darwin-x64", deno: "x86_64-apple-darwin", wheel: "macosx_13_0_x86_64" },
  {
    name: "macos-arm64",
    bun: "bun-darwin-aarch64",
    deno: "aarch64-apple-darwin",
    wheel: "macosx_13_0_arm64",
  },
  { name: "windows-x64", bun: "bun-windows-x64", deno: "x86_64-pc-windows-msvc", wheel: "win_amd64" },
];

export function isWindows(target: Target): boolean {
  return target.name.startsWith("windows");
}

export function binaryName(target: Target): string {
  return isWindows(target) ? "mcp-diff.exe" : "mcp-diff";
}

/** No version in the name, so that the address of the latest release's asset never changes. */
export function archiveName(target: Target): string {
  return `mcp-diff-${target.name}.${isWindows(target) ? "zip" : "tar.gz"}`;
}
