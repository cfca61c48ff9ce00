import { describe, expect, test } from "bun:test";
import { isSubschema } from "../../mod.ts";
import { INTEGER, object, STRING } from "../diff/build.ts";

const DRAFT_07 = "http://json-schema.org/draft-07/schema#";
const list = (value) => ({ ...object({ value, next: { $ref: "#" } }), required: ["value"] });
const array = (keywords) => ({ type: "array", ...keywords });

describe("inclusion is proved for", () => {
  test.each([
    ["exact decimals", { type: "number", multipleOf: 0.3 }, { multipleOf: 0.1 }],
    ["two factors together", { ...INTEGER, allOf: [{ multipleOf: 4 }, { multipleOf: 6 }] }, {
      multipleOf: 12,
    }],
    ["draft 04 bounds", { ...INTEGER, minimum: 0, exclusiveMinimum: true }, { minimum: 1 }],
    ["a range that a union covers", { type: "number" }, { anyOf: [{ maximum: 0 }, { exclusiveMinimum: 0 }] }],
    ["patterns as languages", { ...STRING, pattern: "^(ab)+$" }, { pattern: "^a[ab]*b$", minLength: 2 }],
    ["recursion", list(INTEGER), list({ type: "number" })],
    ["unique items from a short list", array({ items: { enum: [1, 2] }, uniqueItems: true }), {
      maxItems: 2,
    }],
    ["contains", array({ contains: INTEGER, minContains: 2 }), { minItems: 2, contains: { type: "number" } }],
    ["a closed object's size", object({ a: {}, b: {} }, { additionalProperties: false }), {
      maxProperties: 2,
    }],
    ["property names", { propertyNames: { enum: ["a"] } }, {
      properties: { a: {} },
      additionalProperties: false,
    }],
    [
      "a union pulled out of a property",
      object({ a: { type: ["string", "null"] } }),
      { anyOf: [object({ a: STRING }), object({ a: { type: "null" } })] },
    ],
    [
      "unevaluated properties under a choice",
      {
        oneOf: [{ ...object({ a: {} }), required: ["a"] }, { ...object({ b: {} }), required: ["b"] }],
        unevaluatedProperties: false,
      },
      { maxProperties: 1 },
    ],
    ["what draft 07 ignores beside a reference", STRING, {
      $schema: DRAFT_07,
      $ref: "#/definitions/a",
      maxLength: 1,
      definitions: { a: {} },
    }],
    ["the same remote reference", { $ref: "https://example.com/a", ...STRING }, {
      $ref: "https://example.com/a",
    }],
    ["a schema that needs an endless value", {
      type: "object",
      required: ["a"],
      properties: { a: { $ref: "#" } },
    }, false],
  ])("%s", (_, sub, sup) => expect(isSubschema(sub, sup)).toEqual({ verdict: "yes" }));
});

describe("inclusion is refuted for", () => {
  test.each([
    [
      "a narrow interval",
      { type: "number", minimum: 0.001, maximum: 0.002 },
      { enum: [0.001, 0.002] },
      0.0015,
    ],
    ["a bound past the safe integers", INTEGER, { maximum: 1e20 }, 1.000000000001e20],
    [
      "a pattern that backtracks",
      { ...STRING, minLength: 40, pattern: "^a+!$" },
      { pattern: "^(a+)+$" },
      `${"a".repeat(39)}!`,
    ],
    ["lengths in code points", { const: "😀" }, { minLength: 2 }, "😀"],
    ["a repeated item", array({ items: { const: 1 } }), { uniqueItems: true }, [1, 1]],
    ["an inherited name", { type: "object" }, { required: ["constructor"] }, {}],
    ["overlapping branches", INTEGER, { oneOf: [INTEGER, { minimum: 7 }] }, 7],
    ["a constant array", array({ items: false }), { not: { const: [] } }, []],
  ])("%s", (_, sub, sup, example) => expect(isSubschema(sub, sup)).toEqual({ verdict: "no", example }));
});

test("an emptiness assumed inside a recursion is forgotten when it proves false", () => {
  const requires = (name, schema) => ({ ...object({ [name]: schema }), required: [name] });
  const [a, b] = [{ $ref: "#/$defs/A" }, { $ref: "#/$defs/B" }];
  const $defs = { A: { anyOf: [requires("b", b), { type: "null" }] }, B: requires("a", a) };
  const sub = { ...object({ first: a, second: b }), required: ["first", "second"], $defs };
  expect(isSubschema(sub, false).verdict).toBe("no");
});

describe("the answer is unknown, with the reason, for", () => {
  test.each([
    ["another document", STRING, { $ref: "https://example.com/a" }, "never fetched"],
    ["a reference to itself", STRING, { $ref: "#" }, "leads back to itself"],
    ["a malformed keyword", STRING, { type: "str" }, "malformed"],
    ["something that is no schema", STRING, 7, "malformed"],
    ["a value too large to show", STRING, { maxLength: 1e6 }, "64 kB"],
  ])("%s", (_, sub, sup, reason) => {
    expect(isSubschema(sub, sup)).toEqual({ verdict: "unknown", reason: expect.stringContaining(reason) });
  });
});

describe("work is bounded on", () => {
  const chain = (link, last) => {
    const $defs = { d40: last };
    for (let level = 0; level < 40; level++) $defs[`d${level}`] = link({ $ref: `#/$defs/d${level + 1}` });
    return { $ref: "#/$defs/d0", $defs };
  };

  test.each([
    ["allOf", (next) => ({ allOf: [next, next] })],
    ["anyOf", (next) => ({ anyOf: [next, next] })],
    ["properties", (next) => object({ a: next, b: next })],
    ["required properties", (next) => object({ a: next, b: next }, { required: ["a", "b"] })],
  ])("40 references that each use the next twice in %s", (_, link) => {
    const [narrow, wide] = [chain(link, INTEGER), chain(link, { type: "number" })];
    expect(isSubschema(narrow, wide).verdict).toBe("yes");
    expect(isSubschema(wide, narrow).verdict).not.toBe("yes");
  });

  test("40 unions under one allOf", () => {
    const unions = (maximumOf) => ({
      type: "object",
      allOf: Array.from({ length: 40 }, (_, n) => ({
        anyOf: ["a", "b"].map((name) => ({
          required: [name + n],
          properties: { [name + n]: { ...INTEGER, maximum: maximumOf(n) } },
        })),
      })),
    });
    const [narrow, oneWider, allWider] = [() => 5, (n) => n === 17 ? 9 : 5, () => 9].map(unions);
    expect(isSubschema(narrow, oneWider).verdict).toBe("yes");
    expect(isSubschema(oneWider, narrow).verdict).toBe("no");
    expect(isSubschema(narrow, allWider).verdict).not.toBe("no");
  });

  test("50,000 levels of nesting", () => {
    const nested = (leaf) => Array.from({ length: 50_000 }).reduce((items) => ({ items }), leaf);
    expect(isSubschema(nested(STRING), nested(INTEGER)).verdict).toBe("unknown");
  });
});
