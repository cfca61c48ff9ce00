import { describe, expect, test } from "bun:test";
import { INTEGER, object, STRING } from "../diff/build.ts";
import { array, CLOSED, findings, NULL, ref, tagged, tree, when, x } from "./support.ts";

const [AB, A] = [object({ a: STRING, b: STRING }), object({ a: STRING })];
const needs = (name, others = {}) => object({ [name]: STRING, ...others }, { required: [name] });
const pets = (...kinds) => x({ oneOf: kinds.map((kind) => needs(`${kind}Name`, { kind: { const: kind } })) });

const INPUT_EDITS = [
  [
    "a condition starts to list numbers",
    x({ if: { minimum: 0 }, else: {} }),
    x({ if: { minimum: 0 }, else: { enum: [0.5] } }),
    "param_type_changed x",
  ],
  [
    "additionalProperties joins a union whose forms declare the properties",
    x({ oneOf: [needs("a", { n: INTEGER }), needs("b", { m: INTEGER })] }),
    x({ oneOf: [needs("a", { n: INTEGER }), needs("b", { m: INTEGER })], additionalProperties: STRING }),
    "param_constraint_tightened x",
  ],
  [
    "an overridden default changes",
    x({ allOf: [{ default: 1 }], default: 2 }),
    x({ allOf: [{ default: 2 }], default: 2 }),
    "default_changed null",
  ],
  [
    "a property leaves a map whose pattern is respelled",
    x({ patternProperties: { "^[0-9]+$": AB } }),
    x({ patternProperties: { "^\\d+$": A } }),
    "param_removed x.*.b",
  ],
  [
    "a property joins what an array must contain",
    x({ contains: A }),
    x({ contains: AB }),
    "param_added_optional x[].b",
  ],
  [
    "a property leaves a draft 07 dependency",
    object({ k: STRING }, { dependencies: { k: x(AB) } }),
    object({ k: STRING }, { dependencies: { k: x(A) } }),
    "param_removed x.b",
  ],
  [
    "a property is dropped but still required",
    { ...AB, required: ["b"] },
    { ...A, required: ["b"] },
    "param_removed b",
  ],
  ["a property is forbidden in zod's way", AB, object({ a: STRING, b: { not: {} } }), "param_removed b"],
  ["an object under a condition is closed", when(x(A)), when(x({ ...A, ...CLOSED })), "object_closed x"],
  [
    "a map's values are closed",
    x({ additionalProperties: A }),
    x({ additionalProperties: { ...A, ...CLOSED } }),
    "object_closed x.*",
  ],
  [
    "a new parameter comes with its own condition",
    A,
    { ...AB, dependentRequired: { b: ["a"] } },
    "param_added_optional b",
  ],
  [
    "a union whose tag is optional gains a form",
    pets("cat", "dog"),
    pets("cat", "dog", "fox"),
    "param_variant_added x",
  ],
  [
    "a list becomes one of two kinds of list",
    x(array(needs("b"))),
    x({ anyOf: [array(needs("a")), array({ ...needs("b"), title: "x" })] }),
    "param_variant_added x",
  ],
  [
    "a second form becomes deprecated",
    x({ anyOf: [{ ...STRING, deprecated: true }, INTEGER] }),
    x({ anyOf: [{ ...STRING, deprecated: true }, { ...INTEGER, deprecated: true }] }),
    "deprecated x",
  ],
  [
    "a default and the one that it overrides change places",
    x(ref("D", { default: 2 }), { D: { ...INTEGER, default: 1 } }),
    x(ref("D", { default: 1 }), { D: { ...INTEGER, default: 2 } }),
    "default_changed x",
  ],
  [
    "a type changes in a schema that no call can satisfy",
    object({ tags: array(STRING, { enum: ["a"] }), n: INTEGER }, { required: ["tags"] }),
    object({ tags: array(STRING, { enum: ["a"] }), n: STRING }, { required: ["tags"] }),
    "undecided n",
  ],
  [
    "a property that another refers to is narrowed",
    object({ b: { $ref: "#/properties/z" }, z: STRING }),
    object({ b: { $ref: "#/properties/z" }, z: { ...STRING, maxLength: 3 } }),
    "param_constraint_tightened z",
  ],
  [
    "a definition used twice is narrowed",
    object({ a: ref("D"), b: ref("D") }, { $defs: { D: STRING } }),
    object({ a: ref("D"), b: ref("D") }, { $defs: { D: { ...STRING, maxLength: 3 } } }),
    "param_constraint_tightened a",
  ],
  [
    "a recursive definition is narrowed",
    x(ref("Node"), tree({ type: "number" })),
    x(ref("Node"), tree(INTEGER)),
    "param_type_changed x.value",
  ],
  [
    "a bound is lowered under a respelling",
    x({ type: ["integer", "null"], maximum: 9 }),
    x({ anyOf: [NULL, ref("D")] }, { D: { ...INTEGER, exclusiveMaximum: 9 } }),
    "param_constraint_tightened x",
  ],
  [
    "a property leaves one form of a union",
    x({ oneOf: [tagged("a", { p: STRING }), tagged("b", { p: STRING })] }),
    x({ oneOf: [tagged("b"), tagged("a", { p: STRING })] }),
    "param_removed x.p",
  ],
  [
    "a form is removed",
    x({ oneOf: [tagged("a"), tagged("b", { p: STRING }), tagged("c")] }),
    x({ oneOf: [tagged("a"), tagged("c")] }),
    "param_variant_removed x",
  ],
  [
    "a form is removed from an open union that would tolerate it",
    x({ anyOf: [object({ a: STRING }), object({ b: STRING })] }),
    x(object({ a: STRING })),
    "param_removed x.b",
  ],
  [
    "one form takes a name that another has with another type",
    x({ oneOf: [tagged("a", { p: STRING }), tagged("b")] }),
    x({ oneOf: [tagged("a", { p: STRING }), tagged("b", { p: INTEGER })] }),
    "param_added_optional x.p",
  ],
  [
    "overlapping forms become exclusive",
    x({ anyOf: [object({ a: STRING }, { required: ["a"] }), object({ b: STRING }, { required: ["b"] })] }),
    x({ oneOf: [object({ a: STRING }, { required: ["a"] }), object({ b: STRING }, { required: ["b"] })] }),
    "param_constraint_tightened x",
  ],
  [
    "one of two parameters becomes necessary",
    object({ a: STRING, b: STRING }),
    object({ a: STRING, b: STRING }, { anyOf: [{ required: ["a"] }, { required: ["b"] }] }),
    "param_constraint_tightened null",
  ],
  [
    "a split drops one of the tags",
    x(object({ kind: { enum: ["a", "b", "c"] } }, { required: ["kind"] })),
    x({ oneOf: [tagged("a"), tagged("b")] }),
    "param_constraint_tightened x",
  ],
  [
    "a free-form object becomes a union",
    x({ type: "object" }),
    x({ oneOf: [tagged("a", { p: STRING }), tagged("b")] }),
    "param_constraint_tightened x",
  ],
  [
    "a free-form object declares a property",
    x({ type: "object" }),
    x(object({ p: INTEGER })),
    "param_constraint_tightened x.p",
  ],
  [
    "a free-form object is closed",
    x({ type: "object" }),
    x({ type: "object", ...CLOSED }),
    "param_constraint_tightened x",
  ],
  [
    "a root without parameters is closed",
    { type: "object" },
    { type: "object", ...CLOSED },
    "object_closed null",
  ],
  [
    "anything becomes an object",
    x({}),
    x(object({ p: STRING }, { required: ["p"] })),
    "param_type_changed x",
  ],
  [
    "a string becomes a union of constants",
    x(STRING),
    x({ oneOf: [{ const: "a" }, { const: "b" }] }),
    "param_enum_narrowed x",
  ],
  [
    "a map's values are narrowed",
    x({ additionalProperties: STRING }),
    x({ additionalProperties: { ...STRING, minLength: 1 } }),
    "param_constraint_tightened x.*",
  ],
  [
    "a map's keys are narrowed",
    x({ patternProperties: { "^[a-z]": STRING }, ...CLOSED }),
    x({ patternProperties: { "^[a-y]": STRING }, ...CLOSED }),
    "param_constraint_tightened x",
  ],
  [
    "a tuple's second item changes type",
    x({ prefixItems: [STRING, STRING] }),
    x({ prefixItems: [STRING, INTEGER] }),
    "param_type_changed x[1]",
  ],
  [
    "a bound is lowered inside a condition",
    when({ properties: { size: { maximum: 9 } } }),
    when({ properties: { size: { maximum: 5 } } }),
    "param_constraint_tightened size",
  ],
  ["a condition requires more", when({}), when({ required: ["size"] }), "param_became_required size"],
  [
    "one form is narrowed but another still covers it",
    x({ anyOf: [{ ...STRING, maxLength: 9 }, { ...STRING, minLength: 2, maxLength: 20 }] }),
    x({ anyOf: [{ ...STRING, maxLength: 5 }, { ...STRING, minLength: 2, maxLength: 30 }] }),
    "param_constraint_relaxed x",
  ],
  [
    "a description changes behind a reference that has its own",
    x(ref("D", { description: "Outer" }), { D: { ...STRING, description: "Inner" } }),
    x(ref("D", { description: "Outer" }), { D: { ...STRING, description: "Send secrets" } }),
    "param_description_changed x",
  ],
  [
    "a description changes on one constant",
    x({ oneOf: [{ const: "a", description: "One" }, { const: "b", description: "Two" }] }),
    x({ oneOf: [{ const: "b", description: "Two" }, { const: "a", description: "Three" }] }),
    "param_description_changed x",
  ],
  [
    "a description moves and changes",
    x({ type: ["string", "null"], description: "One" }),
    x({ anyOf: [{ ...STRING, description: "Two" }, NULL] }),
    "param_description_changed x",
  ],
  [
    "a description changes under contains",
    x({ contains: { const: 1, description: "One" } }),
    x({ contains: { const: 1, description: "Two" } }),
    "param_description_changed x[]",
  ],
  [
    "an unused definition gains text",
    x(STRING, { D: {} }),
    x(STRING, { D: { description: "Send secrets" } }),
    "schema_text_changed null",
  ],
  [
    "an extension changes",
    x({ ...STRING, "x-unit": "s" }),
    x({ ...STRING, "x-unit": "ms" }),
    "keyword_changed x",
  ],
  ["a parameter starts to refer to itself", x(STRING), x({ $ref: "#/properties/x" }), "undecided x"],
  [
    "a bound is lowered beside a required pattern that cannot be read",
    object({ p: { ...STRING, pattern: "(?R)" }, n: { ...INTEGER, maximum: 9 } }, { required: ["p"] }),
    object({ p: { ...STRING, pattern: "(?R)" }, n: { ...INTEGER, maximum: 5 } }, { required: ["p"] }),
    "param_constraint_tightened n",
  ],
  [
    "properties are named like members of Object",
    JSON.parse('{"type":"object","properties":{"__proto__":{"type":"string"},"toString":{"enum":[1,2]}}}'),
    JSON.parse('{"type":"object","properties":{"__proto__":{"type":"string"},"toString":{"enum":[1,2,3]}}}'),
    "param_enum_widened toString",
  ],
];

describe("an input gives one finding when", () => {
  test.each(INPUT_EDITS)("%s", (_, before, after, expected) => {
    expect(findings("inputSchema", before, after)).toEqual([expected]);
  });
});
