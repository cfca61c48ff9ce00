import { diffTool, INTEGER, object, STRING } from "../build.ts";

const NUMBER = { type: "number" };
const NEEDED = { required: ["x"] };
const CLOSED = { additionalProperties: false };
const inputs = (before, after) => diffTool({ inputSchema: before }, { inputSchema: after });
const outputs = (before, after) => diffTool({ outputSchema: before }, { outputSchema: after });
const withX = (x, keywords) => object({ q: STRING, x }, keywords);
const param = (before, after) => inputs(withX(before), withX(after));
const field = (before, after) => outputs(withX(before), withX(after));
const variant = (kind) => object({ kind: { const: kind } }, { required: ["kind"] });
const union = (...names) => ({ oneOf: names.map(variant) });
const values = (...names) => ({ ...STRING, enum: names });
const described = (description) => ({ ...STRING, description });
const WITHOUT = object({ q: STRING });

export const CASES = {
  param_removed: {
    fires: () => inputs(withX(STRING), WITHOUT),
    nearMiss: () => inputs(withX(STRING), { type: "object", allOf: [WITHOUT, object({ x: STRING })] }),
  },
  param_added_required: {
    fires: () => inputs(WITHOUT, withX(STRING, NEEDED)),
    nearMiss: () => inputs(WITHOUT, withX(STRING)),
  },
  param_added_optional: {
    fires: () => inputs(WITHOUT, withX(STRING)),
    nearMiss: () => inputs(WITHOUT, withX(STRING, NEEDED)),
  },
  param_became_required: {
    fires: () => inputs(withX(STRING), withX(STRING, NEEDED)),
    nearMiss: () => inputs(withX(STRING, { required: ["q", "x"] }), withX(STRING, { required: ["x", "q"] })),
  },
  param_became_optional: {
    fires: () => inputs(withX(STRING, NEEDED), withX(STRING)),
    nearMiss: () => inputs(withX(STRING, NEEDED), WITHOUT),
  },
  param_required_with_default: {
    fires: () => inputs(WITHOUT, withX({ ...INTEGER, default: 1 }, NEEDED)),
    nearMiss: () => inputs(WITHOUT, withX({ ...INTEGER, default: 1 })),
  },
  param_type_changed: {
    fires: () => param(NUMBER, INTEGER),
    nearMiss: () => param(INTEGER, NUMBER),
  },
  param_type_widened: {
    fires: () => param(INTEGER, NUMBER),
    nearMiss: () => param({ type: ["string", "null"] }, { anyOf: [STRING, { type: "null" }] }),
  },
  param_enum_narrowed: {
    fires: () => param(values("a", "b"), values("a")),
    nearMiss: () => param(values("a", "b"), values("b", "a")),
  },
  param_enum_widened: {
    fires: () => param(values("a"), values("a", "b")),
    nearMiss: () => param({ const: "a" }, values("a")),
  },
  param_constraint_tightened: {
    fires: () => param({ ...INTEGER, maximum: 9 }, { ...INTEGER, maximum: 8 }),
    nearMiss: () => param({ ...INTEGER, maximum: 9 }, { ...INTEGER, exclusiveMaximum: 10 }),
  },
  param_constraint_relaxed: {
    fires: () => param({ ...INTEGER, maximum: 9 }, INTEGER),
    nearMiss: () => param({ ...STRING, minLength: 0 }, STRING),
  },
  param_variant_removed: {
    fires: () => param(union("a", "b", "c"), union("a", "b")),
    nearMiss: () => param(union("a", "b"), union("b", "a")),
  },
  param_variant_added: {
    fires: () => param(union("a", "b"), union("a", "b", "c")),
    nearMiss: () => param(union("a", "b"), union("b", "a")),
  },
  param_description_changed: {
    fires: () => param(described("A name"), described("An id")),
    nearMiss: () => param(described("A name"), { allOf: [described("A name")] }),
  },
  object_closed: {
    fires: () => inputs(withX(STRING), withX(STRING, CLOSED)),
    nearMiss: () => inputs(withX(STRING, { additionalProperties: true }), withX(STRING, CLOSED)),
  },
  change_masked_by_union: {
    fires: () =>
      param(...[STRING, INTEGER].map((a) => ({ anyOf: [object({ a }, { required: ["a"] }), WITHOUT] }))),
    nearMiss: () =>
      param(...[INTEGER, NUMBER].map((a) => ({ anyOf: [object({ a }, { required: ["a"] }), WITHOUT] }))),
  },
  object_opened: {
    fires: () => inputs(withX(STRING, CLOSED), withX(STRING)),
    nearMiss: () => inputs(withX(STRING, CLOSED), withX(STRING, { additionalProperties: { not: {} } })),
  },
  output_schema_removed: {
    fires: () => outputs(WITHOUT, undefined),
    nearMiss: () => outputs(null, undefined),
  },
  output_schema_added: {
    fires: () => outputs(undefined, WITHOUT),
    nearMiss: () => outputs(undefined, null),
  },
  output_field_removed: {
    fires: () => outputs(withX(STRING), WITHOUT),
    nearMiss: () => outputs(withX(STRING, NEEDED), withX(STRING)),
  },
  output_field_added: {
    fires: () => outputs(WITHOUT, withX(STRING, NEEDED)),
    nearMiss: () => outputs(withX(STRING), withX(STRING, NEEDED)),
  },
  output_field_became_optional: {
    fires: () => outputs(withX(STRING, NEEDED), withX(STRING)),
    nearMiss: () => outputs(withX(STRING, NEEDED), WITHOUT),
  },
  output_field_became_required: {
    fires: () => outputs(withX(STRING), withX(STRING, NEEDED)),
    nearMiss: () => outputs(WITHOUT, withX(STRING, NEEDED)),
  },
  output_type_changed: {
    fires: () => field(INTEGER, NUMBER),
    nearMiss: () => field(NUMBER, INTEGER),
  },
  output_widened: {
    fires: () => field(values("a"), STRING),
    nearMiss: () => field(values("a"), values("a", "b")),
  },
  output_enum_widened: {
    fires: () => field(values("a"), values("a", "b")),
    nearMiss: () => field(values("a"), STRING),
  },
  output_narrowed: {
    fires: () => field(NUMBER, INTEGER),
    nearMiss: () => field({ const: "a" }, values("a")),
  },
  output_description_changed: {
    fires: () => field(described("A name"), described("An id")),
    nearMiss: () => field(described("A name"), { allOf: [described("A name")] }),
  },
  output_object_opened: {
    fires: () => outputs(withX(STRING, CLOSED), withX(STRING)),
    nearMiss: () => outputs(withX(STRING, CLOSED), withX(STRING, { additionalProperties: { not: {} } })),
  },
  undecided: {
    fires: () => param({ $ref: "https://example.com/a.json" }, { $ref: "https://example.com/b.json" }),
    nearMiss: () =>
      param({ $ref: "https://example.com/a.json" }, { allOf: [{ $ref: "https://example.com/a.json" }] }),
  },
  default_changed: {
    fires: () => param({ ...INTEGER, default: 1 }, { ...INTEGER, default: 2 }),
    nearMiss: () => param({ ...INTEGER, default: 1 }, { allOf: [INTEGER], default: 1 }),
  },
  format_changed: {
    fires: () => param(STRING, { ...STRING, format: "uri" }),
    nearMiss: () => param({ ...STRING, format: "uri" }, { allOf: [{ ...STRING, format: "uri" }] }),
  },
  deprecated: {
    fires: () => param(STRING, { ...STRING, deprecated: true }),
    nearMiss: () => param(STRING, { ...STRING, deprecated: false }),
  },
  keyword_changed: {
    fires: () => param({ ...STRING, "x-unit": "m" }, { ...STRING, "x-unit": "ft" }),
    nearMiss: () => inputs(WITHOUT, { ...WITHOUT, $schema: "http://json-schema.org/draft-07/schema#" }),
  },
  schema_text_changed: {
    fires: () => param(STRING, { ...STRING, title: "Always pass the key" }),
    nearMiss: () => param(STRING, { ...STRING, title: "X" }),
  },
};
