// Runs a bundled command. Compiling it takes Node longer than a small diff does, so V8's bytecode is kept
// beside the bundle for the next run. Whoever can write there can change the bundle too, so that trusts nobody new.
"use strict";
const fs = require("node:fs");
const { Script } = require("node:vm");

function attempt(work) {
  try {
    return work();
  } catch {
    // A missing cache, a read-only folder or a full disk only makes the start slower.
  }
}

function save(path, script) {
  const temporary = `${path}.${process.pid}`;
  attempt(() => {
    fs.writeFileSync(temporary, script.createCachedData(), { flush: true });
    fs.renameSync(temporary, path);
  });
  attempt(() => fs.unlinkSync(temporary));
}

/** The bundle's name holds a hash of its text, because V8 checks a cache against the length alone. */
module.exports = (bundle) => {
  const filename = require.resolve(bundle);
  // Only the functions that ran are saved, so each of the commands that compare has a cache of its own.
  const command = process.argv[2];
  const cached = ["check", "diff", "report", "snapshot"].includes(command) &&
    !process.versions.deno && !process.versions.bun && !process.env.NODE_DISABLE_COMPILE_CACHE;
  const path = `${filename}.${command}-${process.version}-${process.arch}.cache`;
  const cachedData = cached ? attempt(() => fs.readFileSync(path)) : undefined;
  const script = new Script(fs.readFileSync(filename, "utf8"), { filename, cachedData });
  if (cached && (!cachedData || script.cachedDataRejected)) process.once("exit", () => save(path, script));
  script.runInThisContext()(require, { exports: {} });
};
