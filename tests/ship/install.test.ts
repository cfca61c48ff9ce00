import { afterAll, expect, test } from "bun:test";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeTarball } from "../../scripts/lib/archive.ts";
import { fromRoot } from "../../scripts/lib/project.ts";
import { archiveName, isWindows, TARGETS } from "../../scripts/lib/targets.ts";
import { exec, succeed, useFolders, write } from "./support.ts";

const folder = useFolders();
const served = new Map();
const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch(request) {
    const body = served.get(new URL(request.url).pathname);
    return new Response(body, { status: body === undefined ? 404 : 200 });
  },
});
afterAll(() => server.stop(true));

/** Each platform's "binary" is a script that prints its release and platform. */
function publish(path, label, ending = "") {
  const scratch = folder();
  const sums = TARGETS.filter((target) => !isWindows(target)).map((target) => {
    const file = join(scratch, archiveName(target));
    const data = `#!/bin/sh\necho ${label} ${target.name}\n${ending}`;
    writeTarball(file, [{ path: "mcp-diff", data, executable: true }]);
    served.set(`${path}/${archiveName(target)}`, readFileSync(file));
    return `${createHash("sha256").update(readFileSync(file)).digest("hex")}  ${archiveName(target)}\n`;
  });
  served.set(`${path}/SHA256SUMS`, sums.join(""));
}

publish("/latest/download", "latest");
publish("/download/v1.2.3", "1.2.3");
publish("/download/v2.0.0", "corrupt");
served.get("/download/v2.0.0/mcp-diff-linux-x64.tar.gz")[40] ^= 1;
publish("/download/v3.0.0", "unlisted");
served.set("/download/v3.0.0/SHA256SUMS", "");
publish("/download/v4.0.0", "crashing", "exit 1");

function install(home, args = [], { system = "Linux", cpu = "x86_64", libc = "GNU libc", apple = 0 } = {}) {
  const tools = folder();
  write(join(tools, "uname"), `#!/bin/sh\n[ "$1" = -s ] && echo ${system} || echo ${cpu}\n`, 0o755);
  write(join(tools, "ldd"), `#!/bin/sh\necho ${libc} >&2\n`, 0o755);
  write(join(tools, "sysctl"), `#!/bin/sh\necho ${apple}\n`, 0o755);
  return exec(["sh", fromRoot("install.sh"), ...args], {
    env: { HOME: home, PATH: `${tools}:${process.env.PATH}`, MCP_DIFF_BASE_URL: server.url.href },
  });
}

const installed = (home, name = "mcp-diff") => succeed([join(home, ".local", "bin", name)]);

test("both commands go into the home folder, with a word about PATH", async () => {
  const home = folder();
  expect(await install(home)).toMatchObject({ status: 0, stdout: expect.stringContaining("export PATH=") });
  expect(await installed(home)).toBe("latest linux-x64\n");
  expect(await installed(home, "mcp-evolution")).toBe("latest linux-x64\n");
});

test.each(["1.2.3", "v1.2.3"])(
  "version %s replaces an earlier install in a chosen folder",
  async (version) => {
    const dir = join(folder(), "my tools");
    await install(folder(), ["--dir", dir]);
    await install(folder(), ["--dir", dir, "--version", version, "--base-url", server.url.origin]);
    expect(await succeed([join(dir, "mcp-evolution")])).toBe("1.2.3 linux-x64\n");
    expect(readdirSync(dir).sort()).toEqual(["mcp-diff", "mcp-evolution"]);
  },
);

test.each([
  ["linux-arm64", { cpu: "aarch64" }],
  ["linux-x64-musl", { libc: "musl libc" }],
  ["linux-arm64-musl", { cpu: "aarch64", libc: "musl libc" }],
  ["macos-x64", { system: "Darwin" }],
  ["macos-arm64", { system: "Darwin", cpu: "arm64" }],
  ["macos-arm64", { system: "Darwin", cpu: "x86_64", apple: 1 }],
])("%s is chosen for %j", async (name, machine) => {
  const home = folder();
  await install(home, [], machine);
  expect(await installed(home)).toBe(`latest ${name}\n`);
});

test.each([
  ["a corrupt download", ["--version", "2.0.0"], {}, "does not match its checksum"],
  ["an asset without a checksum", ["--version", "3.0.0"], {}, "does not list"],
  ["a binary that does not start", ["--version", "4.0.0"], {}, "does not start here"],
  ["an unknown version", ["--version", "9.9.9"], {}, "could not download"],
  ["an unknown processor", [], { cpu: "riscv64" }, "no binary for the processor riscv64"],
  ["an unknown option", ["--force"], {}, 'unknown argument "--force"'],
])("%s fails and leaves the earlier install as it was", async (_, args, machine, message) => {
  const home = folder();
  await install(home);
  expect(await install(home, args, machine)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(message),
  });
  expect(await installed(home)).toBe("latest linux-x64\n");
  expect(readdirSync(join(home, ".local", "bin")).sort()).toEqual(["mcp-diff", "mcp-evolution"]);
});
