// The slow path of reading JSON, for text that `JSON.parse` refused. It is ours, and not jsonc-parser's, because
// it may not recurse and every command would pay for loading that package.
import { MAX_DEPTH } from "../limits.ts";

/** Where and why text is not JSON. */
export interface Fault {
  offset: number;
  /** `deep` is nesting beyond the limit, `cut` an early end, `syntax` anything else. */
  type: "deep" | "cut" | "syntax";
  /** What should have stood there. */
  expected: string;
}

/** One top-level value, respelled as strict JSON. */
export interface Document {
  offset: number;
  json: string;
}

interface Edit {
  start: number;
  end: number;
  text: string;
}

type Expecting = "value" | "key" | "colon" | "comma";

/** Python's `json.dump` writes these, and so they reach the Python tool's lockfile. */
const PYTHON_NUMBERS = new Map([["Infinity", "1e999"], ["-Infinity", "-1e999"], ["NaN", "null"]]);

/** Splits text into its top-level values and rids each of comments, trailing commas and unusual spaces. */
export function scanDocuments(text: string): Document[] | Fault {
  const documents: Document[] = [];
  for (let offset = 0;;) {
    const start = skipBlanks(text, offset, []);
    if (typeof start !== "number") return start;
    if (start === text.length) return documents;
    const edits: Edit[] = [];
    const end = scanValue(text, start, edits);
    if (typeof end !== "number") return end;
    documents.push({ offset: start, json: applyEdits(text, start, end, edits) });
    offset = end;
  }
}

/** A quick look for nesting beyond the limit. Comments can mislead it, so `scanDocuments` has the last word. */
export function seemsTooDeep(text: string): boolean {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < text.length && depth <= MAX_DEPTH; index++) {
    const code = text.charCodeAt(index);
    if (code === 0x22) inString = !inString;
    else if (inString) index += code === 0x5c ? 1 : 0;
    else if (code === 0x5b || code === 0x7b) depth++;
    else if (code === 0x5d || code === 0x7d) depth--;
  }
  return depth > MAX_DEPTH;
}

function scanValue(text: string, start: number, edits: Edit[]): number | Fault {
  const closers: string[] = [];
  let expecting: Expecting = "value";
  let offset: number | Fault = start;
  let last = start;
  do {
    offset = skipBlanks(text, offset, edits);
    if (typeof offset !== "number") return offset;
    const at: number = offset++;
    const character = text[at];
    const closer = closers.at(-1);
    if (character !== undefined && character === closer && expecting !== "colon" && text[last] !== ":") {
      if (text[last] === ",") edits.push({ start: last, end: last + 1, text: "" });
      closers.pop();
      expecting = "comma";
    } else if (expecting === "comma") {
      if (character !== ",") return faultAt(text, at, `"," or "${closer}"`);
      expecting = closer === "}" ? "key" : "value";
    } else if (expecting === "colon") {
      if (character !== ":") return faultAt(text, at, '":"');
      expecting = "value";
    } else if (character === '"') {
      offset = stringEnd(text, at);
      expecting = expecting === "key" ? "colon" : "comma";
    } else if (expecting === "key") {
      return faultAt(text, at, "a key in double quotes");
    } else if (character === "{" || character === "[") {
      if (closers.push(character === "{" ? "}" : "]") > MAX_DEPTH) {
        return { offset: at, type: "deep", expected: "" };
      }
      expecting = character === "{" ? "key" : "value";
    } else {
      offset = wordEnd(text, at, edits, closer !== undefined);
      expecting = "comma";
    }
    if (typeof offset !== "number") return offset;
    last = at;
  } while (closers.length > 0);
  return offset;
}

/** Passes white space and comments, and records the removal of those that strict JSON lacks. */
function skipBlanks(text: string, start: number, edits: Edit[]): number | Fault {
  let offset = start;
  let strict = true;
  while (offset < text.length) {
    const character = text.charAt(offset);
    if (character === " " || character === "\n" || character === "\r" || character === "\t") {
      offset++;
      continue;
    }
    if (text.startsWith("//", offset)) {
      while (offset < text.length && text[offset] !== "\n" && text[offset] !== "\r") offset++;
    } else if (text.startsWith("/*", offset)) {
      offset = text.indexOf("*/", offset + 2) + 2;
      if (offset === 1) return faultAt(text, text.length, '"*/"');
    } else if (character.trim() === "" || character === "\u200b" || character === "\x1a") {
      // Besides white space: what pasting from a web page leaves, and the end-of-file mark of `copy` on Windows.
      offset++;
    } else break;
    strict = false;
  }
  if (!strict) edits.push({ start, end: offset, text: " " });
  return offset;
}

function stringEnd(text: string, start: number): number | Fault {
  for (let offset = start + 1; offset < text.length; offset++) {
    const code = text.charCodeAt(offset);
    if (code === 0x22) return offset + 1;
    if (code < 0x20) return faultAt(text, offset, "a closing quote, or an escape such as \\n");
    if (code !== 0x5c) continue;
    const escape = text.slice(offset + 1, offset + 6);
    if (/^(?:["\\/bfnrt]|u[\da-fA-F]{4})/.test(escape)) offset++;
    else if (offset + 6 > text.length && /^(?:u[\da-fA-F]*)?$/.test(escape)) break;
    else return faultAt(text, offset + 1, "a valid escape (a backslash itself is written \\\\)");
  }
  return faultAt(text, text.length, "a closing quote");
}

function wordEnd(text: string, start: number, edits: Edit[], nested: boolean): number | Fault {
  let end = start;
  while (/[\w.+-]/.test(text.charAt(end))) end++;
  const word = text.slice(start, end);
  const respelled = PYTHON_NUMBERS.get(word);
  if (respelled !== undefined) edits.push({ start, end, text: respelled });
  else if (!/^(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)$/.test(word)) {
    return faultAt(text, nested && end === text.length ? end : start, "a value");
  }
  return end;
}

/** Editors add a line end to a file that was cut short, and a crash may leave zeros. */
function faultAt(text: string, offset: number, expected: string): Fault {
  let rest = offset;
  while (text[rest] === "\n" || text[rest] === "\r" || text[rest] === "\0") rest++;
  return { offset, type: rest >= text.length ? "cut" : "syntax", expected };
}

function applyEdits(text: string, start: number, end: number, edits: Edit[]): string {
  let json = "";
  let offset = start;
  for (const edit of edits.sort((a, b) => a.start - b.start)) {
    json += text.slice(offset, edit.start) + edit.text;
    offset = edit.end;
  }
  return json + text.slice(offset, end);
}
