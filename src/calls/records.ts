import { isObject, type Json } from "../schema/json.ts";

/** One recorded call of a tool. */
export interface Call {
  name: string;
  arguments: Json;
}

/** What a record holds: a call, some other message, or nothing that can be read. */
export type Entry = Call | "other" | "unreadable";

/** The entries of one record: none for a blank line, and several for a JSON-RPC batch. */
export function entriesIn(record: string): Entry[] {
  const text = record.trim();
  if (text === "") return [];
  const value = text.startsWith("{") || text.startsWith("[") ? parsed(text) : undefined;
  if (value === undefined) return ["unreadable"];
  return Array.isArray(value) ? value.map(entryOf) : [entryOf(value)];
}

function entryOf(message: Json): Entry {
  if (!isObject(message)) return "unreadable";
  if (message.method === "tools/call") return callOf(message.params) ?? "unreadable";
  if (message.method !== undefined || message.jsonrpc !== undefined || message.name === undefined) {
    return "other";
  }
  // The arguments may be under some other key, and taking the call for one without any would clear it unseen.
  const elsewhere = message.arguments === undefined &&
    Object.keys(message).some((key) => key !== "_meta" && isObject(message[key]));
  return (elsewhere ? undefined : callOf(message)) ?? "unreadable";
}

function callOf(params: Json | undefined): Call | undefined {
  if (!isObject(params) || typeof params.name !== "string") return undefined;
  const given = params.arguments ?? {};
  // Models' APIs log the arguments as JSON inside a string.
  return { name: params.name, arguments: typeof given === "string" ? parsed(given) ?? given : given };
}

function parsed(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
