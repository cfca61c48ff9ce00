import { expect } from "bun:test";
import { readFileSync } from "node:fs";
import { McpDiffError } from "../../src/errors.ts";

export const SEARCH = {
  name: "search",
  description: "Find a café. // not a comment, ]",
  inputSchema: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
};
export const WIPE = { name: "wipe", inputSchema: { type: "object" }, annotations: { readOnlyHint: false } };
export const TOOLS = [SEARCH, WIPE];

export const reply = (result, id = 1) => JSON.stringify({ jsonrpc: "2.0", id, result });

export const fixture = (name) => readFileSync(new URL(`./fixtures/${name}`, import.meta.url), "utf8");

/** The error that an action throws, which must be ours and have a remedy. */
export function refusal(action) {
  try {
    action();
  } catch (error) {
    expect(error).toBeInstanceOf(McpDiffError);
    expect(error.remedy).not.toBe("");
    return error;
  }
  throw new Error("Nothing was refused.");
}
