import { INTEGER, NUMBER, object, QUERY, type Row, STRING } from "./row.ts";

/** Each side is a whole input schema. */
export const INPUTS: Row[] = [
  [
    "required parameter added",
    "shown",
    QUERY,
    object({ q: STRING, org: STRING }, { required: ["q", "org"] }),
  ],
  [
    "required parameter with a default added",
    "shown",
    QUERY,
    object({ q: STRING, k: { type: "integer", default: 5 } }, { required: ["q", "k"] }),
  ],
  [
    "optional parameter added to an open object",
    "info",
    QUERY,
    object({ q: STRING, x: INTEGER }, { required: ["q"] }),
  ],
  [
    "optional parameter added beside additionalProperties true",
    "info",
    object({ q: STRING }, { additionalProperties: true }),
    object({ q: STRING, k: INTEGER }, { additionalProperties: true }),
  ],
  ["first optional parameter added", "info", { type: "object" }, object({ k: INTEGER })],
  [
    "optional parameter removed, object open",
    "breaking",
    object({ q: STRING, x: INTEGER }, { required: ["q"] }),
    QUERY,
  ],
  [
    "optional parameter removed, object closed",
    "shown",
    object({ q: STRING, k: INTEGER }, { additionalProperties: false }),
    object({ q: STRING }, { additionalProperties: false }),
  ],
  ["parameter renamed", "shown", object({ query: STRING }, { required: ["query"] }), QUERY],
  [
    "parameter became required",
    "shown",
    object({ q: STRING, x: INTEGER }, { required: ["q"] }),
    object({ q: STRING, x: INTEGER }, { required: ["q", "x"] }),
  ],
  ["parameter became optional", "info", QUERY, object({ q: STRING })],
  [
    "schema collapsed to nothing",
    "breaking",
    object({ q: STRING, x: INTEGER }, { required: ["q"] }),
    { $schema: "http://json-schema.org/draft-07/schema#" },
  ],
  [
    "required reordered",
    "none",
    object({ a: STRING, b: STRING }, { required: ["a", "b"] }),
    object({ b: STRING, a: STRING }, { required: ["b", "a"] }),
  ],
  [
    "dialect changed, meaning kept",
    "none",
    object({ q: STRING, x: INTEGER }, {
      $schema: "http://json-schema.org/draft-07/schema#",
      required: ["q"],
    }),
    object({ q: STRING, x: INTEGER }, {
      $schema: "https://json-schema.org/draft/2020-12/schema",
      required: ["q"],
    }),
  ],
  [
    "object closed, had said nothing",
    "warning",
    object({ q: STRING }),
    object({ q: STRING }, { additionalProperties: false }),
  ],
  [
    "object closed, had invited extras",
    "shown",
    object({ q: STRING }, { additionalProperties: STRING }),
    object({ q: STRING }, { additionalProperties: false }),
  ],
  ["object opened", "info", object({ q: STRING }, { additionalProperties: false }), object({ q: STRING })],
  [
    "dependentRequired added",
    "shown",
    object({ a: STRING, b: STRING }),
    object({ a: STRING, b: STRING }, { dependentRequired: { a: ["b"] } }),
  ],
  [
    "if/then added",
    "shown",
    object({ kind: { type: "string", enum: ["file", "url"] }, path: STRING }, { required: ["kind"] }),
    object({ kind: { type: "string", enum: ["file", "url"] }, path: STRING }, {
      required: ["kind"],
      if: { properties: { kind: { const: "file" } } },
      then: { required: ["path"] },
    }),
  ],
  [
    "property named like an Object member added as required",
    "breaking",
    object({ q: STRING }),
    object({ q: STRING, constructor: STRING }, { required: ["constructor"] }),
  ],
  [
    "$ref inlined",
    "none",
    object({ q: STRING, x: { $ref: "#/$defs/D" } }, { required: ["q"], $defs: { D: object({ a: STRING }) } }),
    object({ q: STRING, x: object({ a: STRING }) }, { required: ["q"] }),
  ],
  [
    "$ref target narrowed",
    "shown",
    object({ q: STRING, x: { $ref: "#/$defs/D" } }, {
      required: ["q"],
      $defs: { D: { type: "string", enum: ["a", "b"] } },
    }),
    object({ q: STRING, x: { $ref: "#/$defs/D" } }, {
      required: ["q"],
      $defs: { D: { type: "string", enum: ["a"] } },
    }),
  ],
  [
    "constraint added beside $ref",
    "shown",
    object({ q: STRING, x: { $ref: "#/$defs/D" } }, { required: ["q"], $defs: { D: STRING } }),
    object({ q: STRING, x: { $ref: "#/$defs/D", maxLength: 1 } }, { required: ["q"], $defs: { D: STRING } }),
  ],
  [
    "$ref into properties",
    "none",
    object({ a: { type: "string", enum: ["a"] }, b: { $ref: "#/properties/a" } }),
    object({ a: { type: "string", enum: ["a"] }, b: { type: "string", enum: ["a"] } }),
  ],
  [
    "recursive definition renamed",
    "none",
    object({ q: STRING, x: { $ref: "#/$defs/Node" } }, {
      required: ["q"],
      $defs: { Node: object({ v: NUMBER, kids: { type: "array", items: { $ref: "#/$defs/Node" } } }) },
    }),
    object({ q: STRING, x: { $ref: "#/$defs/Tree" } }, {
      required: ["q"],
      $defs: { Tree: object({ v: NUMBER, kids: { type: "array", items: { $ref: "#/$defs/Tree" } } }) },
    }),
  ],
  [
    "recursive definition narrowed",
    "shown",
    object({ q: STRING, x: { $ref: "#/$defs/Node" } }, {
      required: ["q"],
      $defs: { Node: object({ v: NUMBER, kids: { type: "array", items: { $ref: "#/$defs/Node" } } }) },
    }),
    object({ q: STRING, x: { $ref: "#/$defs/Node" } }, {
      required: ["q"],
      $defs: { Node: object({ v: INTEGER, kids: { type: "array", items: { $ref: "#/$defs/Node" } } }) },
    }),
  ],
  ["root type lost", "breaking", object({ q: STRING }), { properties: { q: STRING } }],
  [
    "optional parameter added against a typed additionalProperties",
    "shown",
    object({ q: STRING }, { additionalProperties: STRING }),
    object({ q: STRING, k: INTEGER }, { additionalProperties: STRING }),
  ],
  [
    "description moved into the $ref target",
    "none",
    object({ q: STRING, x: { $ref: "#/$defs/D", description: "A name" } }, {
      required: ["q"],
      $defs: { D: STRING },
    }),
    object({ q: STRING, x: { $ref: "#/$defs/D" } }, {
      required: ["q"],
      $defs: { D: { type: "string", description: "A name" } },
    }),
  ],
  [
    "$ref now dangles",
    "breaking",
    object({ q: STRING, x: { $ref: "#/$defs/D" } }, { required: ["q"], $defs: { D: STRING } }),
    object({ q: STRING, x: { $ref: "#/$defs/D" } }, { required: ["q"] }),
  ],
];
