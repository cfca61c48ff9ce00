import { expect, test } from "bun:test";
import { diff } from "../../src/diff/diff.ts";
import { formatEvolutionJson, formatEvolutionText } from "../../src/format/evolution.ts";
import { undecided } from "./findings.ts";

const tool = (properties, required = [], rest = {}) => ({
  name: "t",
  inputSchema: { type: "object", properties, required },
  ...rest,
});
const translated = (changes) => JSON.parse(formatEvolutionJson(changes)).changes;
const rows = (before, after) =>
  translated(diff([before], [after])).map((item) =>
    `${item.type} ${item.severity} ${item.category} ${item.path}: ${item.description}`
  );
const text = { type: "string" };

test("a clean run and a safe run end as they always did", () => {
  expect(formatEvolutionText([])).toBe("✅ No schema changes detected.\n");
  expect(JSON.parse(formatEvolutionJson([]))).toEqual({ ok: true, changes: [] });
  expect(formatEvolutionText(diff([], [tool({})]))).toBe(
    '\nDetected 1 change(s):\n\n🟡 [LOW] tool_added: Tool "t" was added\n\n✅ All changes are non-breaking.\n',
  );
});

test("breaks come first with their advice, and text changes last as patches", () => {
  const changes = diff([tool({ a: text }, [], { description: "Old" })], [tool({ n: { type: "integer" } })]);
  expect(formatEvolutionText(changes)).toContain(`Detected 3 change(s):

🔴 [HIGH] field_removed: Field "a" was removed from "t"
   → Remove references to "a" or use a wrapper to map to a replacement field
🟡 [MEDIUM] field_added: Field "n" was added to "t"
   → No action needed; new field is optional
🔵 [LOW] description_changed: Tool description changed in "t"
`);
  expect(formatEvolutionText(changes)).toEndWith("\n\n⚠️  1 breaking change(s) found.\n");
});

test("a renamed parameter is one finding, and a renamed tool is two", () => {
  const field = { type: "string", description: "What to look for" };
  expect(rows(tool({ query: field }, ["query"]), tool({ q: field }, ["q"]))).toEqual([
    'breaking high field_renamed t.inputSchema.properties.query: Field "query" was renamed to "q" in "t"',
  ]);
  const named = (name) => tool({ field }, [], { name, description: "Finds notes by their text." });
  const changes = diff([named("find_note")], [named("find_notes")]);
  expect(changes[0].renamed_to).toBe("find_notes");
  expect(translated(changes).map((item) => item.category)).toEqual(["tool_removed", "tool_added"]);
});

test("constraints, types, defaults and required are named with their paths", () => {
  const one = (before, after) => rows(tool({ n: before }), tool({ n: after }));
  const at = "t.inputSchema.properties.n";
  expect(one({ type: "integer", maximum: 9 }, { type: "integer", maximum: 5 })).toEqual([
    `breaking high constraint_changed ${at}.maximum: Constraint "maximum" on "n" tightened from 9 to 5`,
  ]);
  expect(one({ type: "integer", maximum: 9 }, { type: "integer" })).toEqual([
    `non-breaking medium constraint_changed ${at}.maximum: Constraint "maximum" on "n" relaxed from 9 to none`,
  ]);
  expect(one({ type: "integer" }, { type: "number" })).toEqual([
    `non-breaking medium type_changed ${at}.type: Type of "n" changed from "integer" to "number"`,
  ]);
  expect(one({ default: 1 }, { default: 2 })).toEqual([
    `non-breaking low default_changed ${at}.default: Default value of "n" changed`,
  ]);
  expect(rows(tool({ n: text }), tool({ n: text }, ["n"]))).toEqual([
    `breaking high required_changed ${at}: "n" became required`,
  ]);
});

test("a nested field is called so, and a name with a dot is not", () => {
  const nest = (properties) => tool({ o: { type: "object", properties } });
  expect(rows(nest({ x: text, y: text }), nest({ y: text }))).toEqual([
    'breaking high field_removed t.inputSchema.properties.o.properties.x: Nested field "x" was removed from "t"',
  ]);
  expect(rows(tool({ "a.b": text, y: text }), tool({ y: text }))).toEqual([
    'breaking high field_removed t.inputSchema.properties.a.b: Field "a.b" was removed from "t"',
  ]);
});

test("a field within a field is named once in the path", () => {
  expect(rows(tool({}), tool({}, [], { _meta: { ui: 1 } }))[0]).toStartWith(
    "non-breaking low metadata_changed t._meta.ui:",
  );
});

test("an undecided change counts as a break, under its own name", () => {
  expect(translated([undecided("t")])).toMatchObject([{
    type: "breaking",
    severity: "high",
    category: "undecided",
  }]);
});
