import { type Span, wordsOf } from "./words.ts";

/** A piece of a line in which removed and added words stand among the unchanged ones. */
export interface Piece {
  mark: "same" | "removed" | "added";
  text: string;
}

const CONTEXT_WORDS = 7;
const WIDTH = 100;

/** Lines that show every changed word with a few words around it. An ellipsis stands for the rest. */
export function excerptOf(spans: readonly Span[]): Piece[][] {
  const pieces = spans.flatMap((span, index): Piece[] => {
    if (span.changed) return piecesOf(span);
    const isFirst = index === 0;
    // The last unchanged word may have ended the new text, and then only the old one has a space after it.
    const text = /\s$/.test(span.after) || !/\s$/.test(span.before) ? span.after : `${span.after} `;
    return [{ mark: "same", text: contextIn(text, isFirst, index === spans.length - 1) }];
  });
  return linesOf(pieces);
}

/** A whole text as lines that fit a screen. */
export function wrapped(text: string): string[] {
  return linesOf([{ mark: "same", text }]).map((line) => line.map((piece) => piece.text).join(""));
}

function piecesOf({ before, after }: Span): Piece[] {
  const removed: Piece = { mark: "removed", text: before };
  const added: Piece = { mark: "added", text: after };
  if (before === "" || after === "") return [before === "" ? added : removed];
  return [{ ...removed, text: before.includes("\n") ? before : before.trimEnd() }, added];
}

function contextIn(text: string, isFirst: boolean, isLast: boolean): string {
  const words = wordsOf(text);
  const head = isFirst ? 0 : CONTEXT_WORDS;
  const tail = isLast ? 0 : CONTEXT_WORDS;
  if (words.length <= head + tail + CONTEXT_WORDS) return text;
  const start = isFirst ? "" : `${words.slice(0, head).join("").trimEnd()} …`;
  const end = isLast ? "" : `… ${words.slice(-tail).join("")}`;
  return isFirst || isLast ? start + end : `${start}\n${end}`;
}

/** Breaks at newlines and between words. Blank lines go, and a mark never spans a break or ends in a space. */
function linesOf(pieces: readonly Piece[]): Piece[][] {
  const lines: Piece[][] = [];
  let line: Piece[] = [];
  let width = 0;
  let gap = "";
  for (const { mark, text } of pieces) {
    for (const token of wordsOf(text)) {
      const word = token.trimEnd();
      if (word !== "") {
        if (width > 0 && (gap.includes("\n") || width + gap.length + word.length > WIDTH)) {
          lines.push(line);
          [line, width] = [[], 0];
          if (!gap.includes("\n")) gap = "";
        }
        const space = gap.slice(gap.lastIndexOf("\n") + 1);
        append(line, line.at(-1)?.mark === mark ? mark : "same", space);
        append(line, mark, word);
        width += space.length + word.length;
        gap = "";
      }
      gap += token.slice(word.length);
    }
  }
  return width > 0 ? [...lines, line] : lines;
}

function append(line: Piece[], mark: Piece["mark"], text: string): void {
  const last = line.at(-1);
  if (last?.mark === mark) last.text += text;
  else if (text !== "") line.push({ mark, text });
}
