import { INTEGER, NUMBER, object, type Row, STRING } from "./row.ts";

/** Each side is a whole output schema. */
export const OUTPUTS: Row[] = [
  ["output: field removed", "breaking", object({ a: STRING, b: STRING }), object({ a: STRING })],
  [
    "output: field no longer guaranteed",
    "shown",
    object({ a: STRING }, { required: ["a"] }),
    object({ a: STRING }),
  ],
  [
    "output: field added to a closed object",
    "info",
    object({ a: STRING }, { required: ["a"], additionalProperties: false }),
    object({ a: STRING, b: STRING }, { required: ["a", "b"], additionalProperties: false }),
  ],
  [
    "output: field now guaranteed",
    "info",
    object({ a: STRING }),
    object({ a: STRING }, { required: ["a"] }),
  ],
];

/** Each side is the schema of one optional output field. */
export const FIELDS: Row[] = [
  ["output: field may be null", "shown", STRING, { type: ["string", "null"] }],
  ["output: integer to number", "shown", INTEGER, NUMBER],
  ["output: number to integer", "info", NUMBER, INTEGER],
  [
    "output: enum value added",
    "warning",
    { type: "string", enum: ["a"] },
    { type: "string", enum: ["a", "b"] },
  ],
  [
    "output: enum value removed",
    "info",
    { type: "string", enum: ["a", "b"] },
    { type: "string", enum: ["a"] },
  ],
];
