import { expect, test } from "bun:test";
import fc from "fast-check";
import { createReader } from "../../src/calls/reader.ts";
import { entriesIn } from "../../src/calls/records.ts";

/** Each entry of a log, with its line, when it arrives in chunks of this size. */
function read(text, size = Infinity) {
  const found = [];
  const reader = createReader((record, line) =>
    found.push(...entriesIn(record).map((entry) => [line, entry]))
  );
  for (let start = 0; start < text.length; start += size) reader.write(text.slice(start, start + size));
  reader.end();
  return found;
}

const call = (name, args = {}) => ({ name, arguments: args });
const A = JSON.stringify(call("a"));

test("any calls are read back in any layout and any size of chunk", () => {
  const text = fc.string({ unit: fc.constantFrom(...'a{}[],:"\\\n é') });
  const calls = fc.array(
    fc.tuple(text, fc.dictionary(text, fc.oneof(text, fc.array(fc.dictionary(text, text))))),
  );
  const layouts = [
    (all) => all.map((one) => JSON.stringify(one)).join("\r\n"),
    (all) => JSON.stringify(all),
    (all) => `\ufeff${JSON.stringify(all, null, 2)}\n`,
    (all) => all.map((one) => JSON.stringify(one, null, 2)).join("\n"),
  ];
  fc.assert(
    fc.property(
      calls,
      fc.constantFrom(...layouts),
      fc.integer({ min: 1, max: 40 }),
      (pairs, layout, size) => {
        const all = pairs.map(([name, args]) => call(name, args));
        expect(read(layout(all), size).map(([, entry]) => entry)).toEqual(all);
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});

test("a call is on the line where it starts", () => {
  expect(read(`\n${A}\n\n${A}`).map(([line]) => line)).toEqual([2, 4]);
  expect(read(JSON.stringify([call("a"), call("b")], null, 2)).map(([line]) => line)).toEqual([2, 6]);
});

test("requests are calls, and other messages are skipped", () => {
  const messages = [
    { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "a" } },
    { jsonrpc: "2.0", id: 2, method: "prompts/get", params: call("a") },
    { jsonrpc: "2.0", id: 1, result: { name: "a" } },
    [{ method: "tools/call", params: call("b", { q: 1 }) }, { method: "ping" }],
    { name: "c", arguments: '{"q": 1}' },
  ];
  expect(read(messages.map((message) => JSON.stringify(message)).join("\n")).map(([, entry]) => entry))
    .toEqual([call("a"), "other", "other", call("b", { q: 1 }), "other", call("c", { q: 1 })]);
});

test("a record that may keep its arguments elsewhere is not taken for a call without any", () => {
  expect(read('{"name": "a", "input": {"q": 1}}')).toEqual([[1, "unreadable"]]);
  expect(read(JSON.stringify({ name: "a", args: '{"q": 1}' }))).toEqual([[1, "unreadable"]]);
});

test.each([["POST", call("a")], ["tools/call", call("a")], ["prompts/get", "other"]])(
  "a call's fields beside the method %s are read as %j",
  (method, entry) => expect(read(JSON.stringify({ method, ...call("a") }))).toEqual([[1, entry]]),
);

test.each([
  ["a log line", `[info] started\n${A}\n`, 1, 2],
  ["a line cut short", `{"name": "a", "argum\n${A}\n`, 1, 2],
  ["an element cut inside a string", `[{"name": "a", "argum\n${A}]`, 1, 2],
  ["an element cut between members", `[{"name": "a", "arguments": {}\n${A}]`, 1, 2],
  ["an element cut before a value", `[{"name": "a", "arguments":\n${A}`, 1, 2],
  ["an array cut short", `[${A},\n{"name": "a"`, 2, 1],
])("%s is counted and costs no other call", (_, text, bad, good) => {
  expect(Object.fromEntries(read(text, 3))).toEqual({ [bad]: "unreadable", [good]: call("a") });
});
