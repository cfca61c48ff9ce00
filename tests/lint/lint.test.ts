import { ListToolsResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, test } from "bun:test";
import { lint } from "../../src/lint/lint.ts";
import { INTEGER, kinds, object, STRING, surface, tool } from "../diff/build.ts";

const header = (name, schema = STRING) => ({ ...schema, "x-mcp-header": name });
const lintInput = (inputSchema) => lint([tool({ inputSchema })]);

test.each([
  {},
  { inputSchema: { type: "object" } },
  { inputSchema: undefined },
  { inputSchema: {} },
  { inputSchema: "none" },
  { inputSchema: { type: ["object"] } },
  { inputSchema: { type: "array" } },
  { inputSchema: object({ q: true }) },
  { inputSchema: object({ q: "string" }) },
  { inputSchema: object({ q: { type: "array", items: true } }) },
  { inputSchema: object({ q: STRING }, { required: "q" }) },
  { inputSchema: object({ q: STRING }, { required: ["other"] }) },
  { inputSchema: object("q") },
  { outputSchema: {} },
  { outputSchema: { type: "array" } },
  { description: ["Find."] },
  { title: 1 },
  { annotations: { readOnlyHint: "true" } },
  { annotations: { other: "true" } },
  { execution: { taskSupport: "always" } },
  { icons: ["a.png"] },
  { icons: [{ src: "a.png" }] },
  { _meta: 1 },
  { name: "find notes" },
])("a tool with %j has one break if the SDK refuses the list, and none if not", (fields) => {
  const tools = [tool(fields)];
  const breaks = lint(tools).filter(({ severity }) => severity === "breaking");
  expect(breaks).toHaveLength(ListToolsResultSchema.safeParse({ tools }).success ? 0 : 1);
});

test("null is a fault where a server sent it, and an absent field in a dump", () => {
  const tools = [tool({ description: null })];
  expect(kinds(lint(surface({ version: "1", tools })))).toEqual(["tool_malformed"]);
  expect(lint(tools)).toEqual([]);
});

test("from protocol 2026-07-28 a result need not be an object", () => {
  const at = (protocolVersion) =>
    surface({ protocolVersion, tools: [tool({ outputSchema: { type: "array" } })] });
  expect(lint(at("2026-07-28"))).toEqual([]);
  expect(kinds(lint(at("2025-11-25")))).toEqual(["root_type_invalid"]);
});

test.each([
  ["an empty name", object({ a: header("") })],
  ["a name with a space", object({ a: header("A b") })],
  ["a name that is no string", object({ a: header(true) })],
  ["a nullable parameter", object({ a: header("A", { type: ["string", "null"] }) })],
  ["an array's items", object({ a: { type: "array", items: header("A") } })],
  ["a branch of a union", object({ a: { anyOf: [header("A")] } })],
  ["a definition", object({ a: { $ref: "#/$defs/A" } }, { $defs: { A: header("A") } })],
  ["the root", header("A", object({}))],
])("a header with or on %s is invalid", (_, schema) => {
  expect(kinds(lintInput(schema))).toEqual(["header_invalid"]);
});

test("headers must differ whatever their case", () => {
  expect(lintInput(object({ a: header("Region"), b: header("REGION") })).map(({ param }) => param)).toEqual([
    "a",
    "b",
  ]);
});

test("a nested header is valid, and a parameter or a default may be named like the keyword", () => {
  const schema = object({
    a: object({ b: header("B", INTEGER) }),
    "x-mcp-header": STRING,
    c: { type: "object", default: { "x-mcp-header": "" } },
  });
  expect(lintInput(schema)).toEqual([]);
});

test("a finding says where it is, and which server it is in", () => {
  const inputSchema = object({ filter: object({ limit: { ...INTEGER, maximum: 5, default: 9 } }) });
  expect(lint([tool({ inputSchema })], { server: "notes" })).toMatchObject([{
    kind: "default_invalid",
    server: "notes",
    tool: "search",
    param: "filter.limit",
    pointer: "/inputSchema/properties/filter/properties/limit/default",
  }]);
});

test("hidden text is found outside tools too", () => {
  expect(lint(surface({ instructions: "a\u200bb" }))).toMatchObject([{
    kind: "hidden_text",
    pointer: "/instructions",
  }]);
});
