import { describe, expect, test } from "bun:test";
import { INTEGER, object, STRING } from "../diff/build.ts";
import { array, CLOSED, findings, NULL, ref, tagged, tree, x } from "./support.ts";

const RESPELLINGS = [
  [
    "a side condition whose branches gain a type",
    x({ type: "object", anyOf: [{ required: ["a"], description: "By a" }, { required: ["b"] }] }),
    x({
      anyOf: [{ type: "object", required: ["a"], description: "By a" }, { type: "object", required: ["b"] }],
    }),
  ],
  ["a forbidden property behind a reference", x({ not: {} }), x(ref("No"), { No: { not: {} } })],
  [
    "nullable beside a reference",
    x({ allOf: [ref("D")], nullable: true }, { D: STRING }),
    x({ anyOf: [STRING, NULL] }),
  ],
  [
    "a list of two as a tuple",
    x(array(object({ a: STRING }), { maxItems: 2 })),
    x({ type: "array", prefixItems: [object({ a: STRING }), object({ a: STRING })], maxItems: 2 }),
  ],
  [
    "a map whose pattern takes every name",
    x({ additionalProperties: object({ a: STRING }) }),
    x({ patternProperties: { ".*": object({ a: STRING }) } }),
  ],
  [
    "a reference to another property that overrides its description",
    object({ a: { ...STRING, description: "A" }, b: { $ref: "#/properties/a", description: "B" } }),
    object({ a: { ...STRING, description: "A" }, b: { ...STRING, description: "B" } }),
  ],
  [
    "OpenAPI's components",
    x(ref("D"), { D: STRING }),
    object({ x: { $ref: "#/components/schemas/D" } }, { components: { schemas: { D: STRING } } }),
  ],
  [
    "an enum as a union of constants",
    x({ enum: ["a", "b"] }),
    x({ oneOf: [{ const: "b" }, { const: "a" }] }),
  ],
  ["a nullable enum", x({ enum: ["a", null] }), x({ anyOf: [{ type: "string", enum: ["a"] }, NULL] })],
  ["OpenAPI's nullable", x({ type: "string", nullable: true }), x({ type: ["null", "string"] })],
  ["a boolean as an enum", x({ type: "boolean" }), x({ enum: [false, true] })],
  ["an integer as a multiple of one", x(INTEGER), x({ type: "number", multipleOf: 1 })],
  ["a short range as an enum", x({ ...INTEGER, minimum: 1, maximum: 3 }), x({ enum: [1, 2, 3] })],
  ["an enum as a pattern", x({ enum: ["a", "b"] }), x({ ...STRING, pattern: "^[ab]$" })],
  ["a length as a pattern", x({ ...STRING, minLength: 1 }), x({ ...STRING, pattern: "[\\s\\S]" })],
  ["a bound that the enum already kept", x({ enum: ["a"] }), x({ enum: ["a"], maxLength: 9 })],
  ["a bound for another type", x(STRING), x({ ...STRING, minimum: 3, minItems: 0 })],
  [
    "a range in two halves",
    x(INTEGER),
    x({ anyOf: [{ ...INTEGER, maximum: 0 }, { ...INTEGER, minimum: 1 }] }),
  ],
  [
    "a tagged oneOf as anyOf",
    x({ oneOf: [tagged("a"), tagged("b")] }),
    x({ anyOf: [tagged("b"), tagged("a")] }),
  ],
  [
    "a union split by its tag",
    x(object({ kind: { enum: ["a", "b"] }, p: STRING }, { required: ["kind"] })),
    x({ oneOf: [tagged("a", { p: STRING }), tagged("b", { p: STRING })] }),
  ],
  [
    "notes that move into a nullable union",
    x({ type: ["string", "null"], description: "A name", default: "a", format: "uri" }),
    x({ anyOf: [{ ...STRING, description: "A name", format: "uri" }, NULL], default: "a" }),
  ],
  [
    "forms that differ only in format, reordered",
    x({ anyOf: [{ ...STRING, format: "date" }, { ...STRING, format: "uri" }] }),
    x({ anyOf: [{ ...STRING, format: "uri" }, { ...STRING, format: "date" }] }),
  ],
  [
    "additionalProperties as unevaluatedProperties",
    x(object({ a: STRING, b: STRING }, CLOSED)),
    x({ allOf: [object({ a: STRING }), object({ b: STRING })], unevaluatedProperties: false }),
  ],
  [
    "a dependency as a condition",
    object({ a: STRING, b: STRING }, { dependentRequired: { a: ["b"] } }),
    object({ a: STRING, b: STRING }, { if: { required: ["a"] }, then: { required: ["b"] } }),
  ],
  [
    "a tuple in the older spelling",
    x(array([STRING], { additionalItems: false })),
    x(array(false, { prefixItems: [STRING] })),
  ],
  ["a recursive definition unrolled once", x(ref("Node"), tree(STRING)), x(tree(STRING).Node, tree(STRING))],
  ["an anchor", x(STRING), x({ $ref: "#name" }, { Name: { $anchor: "name", ...STRING } })],
  [
    "extra properties allowed in so many words",
    x(object({ a: STRING })),
    x(object({ a: STRING }, { additionalProperties: {} })),
  ],
  ["a double negation", x({ ...STRING, maxLength: 3 }), x({ ...STRING, not: { minLength: 4 } })],
  ["fields that Go writes as null", x(STRING), x({ ...STRING, enum: null, description: null })],
];

describe.each(["inputSchema", "outputSchema"])("in an %s, nothing is reported for", (side) => {
  test.each(RESPELLINGS)("%s", (_, one, other) => {
    expect([findings(side, one, other), findings(side, other, one)]).toEqual([[], []]);
  });
});
