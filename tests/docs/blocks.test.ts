import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { readBlocks, showsOutput, strictScript } from "./blocks.ts";

const statusOf = (script) => spawnSync("sh", ["-c", strictScript(script)]).status;

test("code is run unless a marker says otherwise", () => {
  const page = "```sh\na\n```\n<!-- docs: skip unpublished -->\n\n```sh\nb\n```\n- c\n  ```ts\n  d\n  ```\n" +
    "````text\n```sh\ne\n```\n````\n";
  expect(readBlocks(page).map(({ action, text }) => [action, text])).toEqual([
    ["run", "a\n"],
    ["skip", "b\n"],
    ["run", "d\n"],
    ["ignore", "```sh\ne\n```\n"],
  ]);
});

test("a mistyped, unexplained or stray marker is an error", () => {
  expect(() => readBlocks("<!-- docs: ouput -->\n```text\n```\n")).toThrow("unknown marker");
  expect(() => readBlocks("<!-- docs: skip -->\n```sh\n```\n")).toThrow("needs more");
  expect(() => readBlocks("<!-- docs: output -->\nProse.\n```text\n```\n")).toThrow("not followed");
});

test("a command must exit with just the status that its comment gives", () => {
  expect(statusOf("false # exits 1\ntrue")).toBe(0);
  expect(statusOf("sh -c \\\n  'exit 2' # exits 2")).toBe(0);
  expect(statusOf("true # exits 1")).not.toBe(0);
  expect(statusOf("sh -c 'exit 2' # exits 1")).not.toBe(0);
  expect(statusOf("false\ntrue")).not.toBe(0);
});

test("shown output may differ from the real one only in dates and elided lines", () => {
  expect(showsOutput("a (2026-01-02)\n...\nd\n", "a (2027-03-04)\nb\nc\nd\n")).toBe(true);
  expect(showsOutput("a\n", "a\nb\n")).toBe(false);
  expect(showsOutput("a.c\n...\n", "abc\n")).toBe(false);
});
