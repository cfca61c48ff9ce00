import { describe, expect, test } from "bun:test";
import { Ajv2020 } from "ajv/dist/2020.js";
import { diff } from "../../mod.ts";
import { INTEGER, object, STRING } from "../diff/build.ts";

const NULL = { type: "null" };
const CLOSED = { additionalProperties: false };
const array = (items, keywords = {}) => ({ type: "array", items, ...keywords });
const ref = (name, keywords = {}) => ({ $ref: `#/$defs/${name}`, ...keywords });
const tagged = (kind, properties = {}, required = []) =>
  object({ kind: { const: kind }, ...properties }, { required: ["kind", ...required] });
/** A schema with one parameter, `x`. */
const x = (schema, $defs = undefined) => object({ x: schema }, $defs && { $defs });
const tree = (value) => ({ Node: object({ value, children: array(ref("Node")) }) });
const when = (then) =>
  object({ kind: STRING, size: INTEGER }, { if: { properties: { kind: { const: "a" } } }, then });

function accepts(schema, value) {
  return new Ajv2020({ strict: false, validateSchema: false, validateFormats: false }).validate(
    schema,
    value,
  );
}

function findings(side, before, after) {
  const tools = (schema) => [{ name: "t", inputSchema: { type: "object" }, [side]: schema }];
  const changes = diff(tools(before), tools(after));
  const [accepting, rejecting] = side === "inputSchema" ? [before, after] : [after, before];
  for (const { example } of changes.filter((change) => "example" in change)) {
    expect([accepts(accepting, example), accepts(rejecting, example)]).toEqual([true, false]);
  }
  return changes.map(({ kind, param }) => `${kind} ${param}`);
}

const RESPELLINGS = [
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

const OUTPUT_EDITS = [
  [
    "a map loses the type of its values",
    { type: "object", additionalProperties: STRING },
    { type: "object" },
    "output_type_changed *",
  ],
  [
    "a closed form of a union gains a required field",
    x({ oneOf: [{ ...tagged("a"), ...CLOSED }, tagged("b")] }),
    x({ oneOf: [{ ...tagged("a", { p: STRING }, ["p"]), ...CLOSED }, tagged("b")] }),
    "output_field_added x.p",
  ],
  [
    "a closed recursive definition gains a field",
    x(ref("N"), { N: object({ next: ref("N") }, CLOSED) }),
    x(ref("N"), { N: object({ next: ref("N"), p: STRING }, CLOSED) }),
    "output_field_added x.p",
  ],
  [
    "a union gains a form",
    x({ oneOf: [tagged("a"), tagged("b")] }),
    x({ oneOf: [tagged("a"), tagged("b"), tagged("c")] }),
    "output_widened x",
  ],
  [
    "a union of constants gains one",
    x({ oneOf: [{ const: 1 }, { const: 2 }] }),
    x({ enum: [1, 2, 3] }),
    "output_enum_widened x",
  ],
  ["an enum is dropped", x({ ...STRING, enum: ["a"] }), x(STRING), "output_widened x"],
  [
    "a required field is removed",
    object({ a: STRING, b: STRING }, { required: ["b"] }),
    object({ a: STRING }),
    "output_field_removed b",
  ],
  [
    "a closed object invites other fields",
    object({ a: STRING }, CLOSED),
    object({ a: STRING }, { additionalProperties: STRING }),
    "output_widened null",
  ],
  ["an object is closed", object({ a: STRING }), object({ a: STRING }, CLOSED), "output_narrowed null"],
];

describe("an output gives one finding when", () => {
  test.each(OUTPUT_EDITS)("%s", (_, before, after, expected) => {
    expect(findings("outputSchema", before, after)).toEqual([expected]);
  });
});
