import { escapeInvisible } from "../../text/escape.ts";

/** Indented JSON that parses to the same value, yet hides nothing from a reader and commands no CI runner. */
export function jsonDocument(value: unknown): string {
  return `${harmless(JSON.stringify(value, null, 2))}\n`;
}

/** The same on one line, to paste into a call. */
export function jsonLine(value: unknown): string {
  return harmless(JSON.stringify(value));
}

/** The same on one line with spaces, so that it can be wrapped and compared by words. */
export function jsonWords(value: unknown): string {
  return harmless(
    JSON.stringify(value, null, 1).replace(/(?<=[[{])\n *|\n *(?=[\]}])/g, "").replace(/\n */g, " "),
  );
}

function harmless(json: string): string {
  return escapeInvisible(json).replace(/##(?=\w*\[)/g, "#\\u0023");
}
