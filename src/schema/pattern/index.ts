export { findString, type StringQuery, type StringResult } from "./find.ts";
export { matchesPattern } from "./match.ts";
export { isValidPattern } from "./parse.ts";
