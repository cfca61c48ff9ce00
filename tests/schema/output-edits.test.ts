import { describe, expect, test } from "bun:test";
import { object, STRING } from "../diff/build.ts";
import { CLOSED, findings, ref, tagged, x } from "./support.ts";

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
