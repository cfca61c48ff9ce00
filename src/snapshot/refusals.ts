import { McpDiffError } from "../errors.ts";
import { MAX_BYTES, MAX_DEPTH } from "../limits.ts";

/** The error for input beyond `MAX_BYTES`. */
export function tooLarge(name: string): McpDiffError {
  return new McpDiffError(
    "LIMIT_EXCEEDED",
    `${name} is too large: the limit is ${MAX_BYTES / 1024 / 1024} MiB.`,
    "Check that this is the right file. The largest real surfaces are about 1 MB.",
  );
}

/** The error for input beyond `MAX_DEPTH`. */
export function tooDeep(name: string): McpDiffError {
  return new McpDiffError(
    "LIMIT_EXCEEDED",
    `${name} is nested too deeply: the limit is ${MAX_DEPTH} levels.`,
    "Write a recursive or very deep schema with $ref.",
  );
}

/** The line and column of an offset, both counted from 1, as a message gives them. */
export function placeOf(text: string, offset: number): string {
  let line = 1;
  let lineStart = 0;
  for (let index = 0; index < offset; index++) {
    if (text[index] === "\n" || (text[index] === "\r" && text[index + 1] !== "\n")) {
      line++;
      lineStart = index + 1;
    }
  }
  return `line ${line}, column ${offset - lineStart + 1}`;
}
