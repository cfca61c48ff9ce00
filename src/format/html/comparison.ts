import { type TextPair, textPairOf } from "../parts/describe.ts";
import type { Entry } from "../parts/entries.ts";
import { markup } from "../parts/escape.ts";
import { textsOf } from "../parts/facts.ts";
import { jsonWords } from "../parts/json-text.ts";
import { compareWords, type Span, wordsOf } from "../parts/words.ts";

const CONTEXT_WORDS = 30;

/** An entry's two texts or values side by side with changed words marked, or its new text alone. */
export function comparison(entry: Entry): string {
  const { keyword, before, after } = entry.change;
  const texts = textsOf(entry);
  if (texts !== undefined) {
    const isNew = texts.before === "" && textPairOf(entry.change) === undefined;
    return isNew ? `<blockquote>${shown(texts.after)}</blockquote>` : sideBySide(texts, "text");
  }
  if (keyword === undefined || before === undefined || after === undefined) return "";
  return sideBySide({ before: jsonWords(before), after: jsonWords(after) }, "value");
}

/** A row of the grid for each stretch between long unchanged ones, so that the sides stay level. */
function sideBySide(texts: TextPair, type: "text" | "value"): string {
  const spans = compareWords(texts);
  const rows = rowsOf(spans).map((row) => {
    const cells = `<div class="before">${side(row, "before")}</div><div class="after">${
      side(row, "after")
    }</div>`;
    if (spans.length === 1 || row.some((span) => span.changed)) return `<div class="row">${cells}</div>`;
    return `<details><summary>Unchanged</summary><div class="row">${cells}</div></details>`;
  });
  const head = '<div class="row head"><div>Before</div><div>After</div></div>';
  return `<div class="sides ${type}">${head}${rows.join("")}</div>`;
}

function rowsOf(spans: readonly Span[]): Span[][] {
  const rows: Span[][] = [[]];
  spans.forEach((span, index) => {
    const [before, after] = [wordsOf(span.before), wordsOf(span.after)];
    const part = (from: number, to?: number): Span => ({
      changed: false,
      before: before.slice(from, to).join(""),
      after: after.slice(from, to).join(""),
    });
    if (span.changed || spans.length === 1 || after.length < 4 * CONTEXT_WORDS) rows.at(-1)?.push(span);
    else {
      const start = index === 0 ? 0 : CONTEXT_WORDS;
      const end = after.length - (index === spans.length - 1 ? 0 : CONTEXT_WORDS);
      rows.at(-1)?.push(part(0, start));
      rows.push([part(start, end)], [part(end)]);
    }
  });
  return rows.filter((row) => row.some((span) => span.before + span.after !== ""));
}

function side(row: readonly Span[], name: keyof TextPair): string {
  const tag = name === "before" ? "del" : "ins";
  return row.map(({ changed, [name]: text }) => {
    const words = text.trimEnd();
    return changed && words !== ""
      ? `<${tag}>${shown(words)}</${tag}>${text.slice(words.length)}`
      : shown(text);
  }).join("");
}

/** Text with whatever was hidden in it spelt out and highlighted. */
function shown(text: string): string {
  return markup(text).replace(/⟨(?:U\+|hidden: )[^⟨⟩]*⟩/g, "<mark>$&</mark>");
}
