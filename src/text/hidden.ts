/** A stretch of characters that a model reads and a person does not see. */
interface HiddenRun {
  /** Where it starts, in UTF-16 units. */
  index: number;
  /** The characters themselves. */
  text: string;
}

const TAG_OFFSET = 0xe0000;

/** Every run of control, invisible or direction-changing characters that is not part of honest writing. */
export function findHidden(text: string): HiddenRun[] {
  if (!/[^\t\n -~]/.test(text)) return [];
  // deno-lint-ignore no-control-regex
  const invisible = /(?:[\0-\x08\v\f\x0e-\x1f\x7f-\x9f\u2028\u2029\ufff9-\ufffb\p{DI}\p{Cs}]|\r(?!\n))/gu;
  const runs: HiddenRun[] = [];
  let last: HiddenRun | undefined;
  for (const { 0: character, index } of text.matchAll(invisible)) {
    if (last !== undefined && last.index + last.text.length === index) last.text += character;
    else runs.push(last = { index, text: character });
  }
  if (runs.length === 0) return runs;
  const rightToLeft = /[\u05d0-\u05ea\u0620-\u064a\u066e-\u06d3\u0710-\u07b1]/.test(text);
  return runs.filter((run) => !isHonest(run, text, rightToLeft));
}

/**
 * The text with all that is hidden made visible: `⟨U+200B⟩`, and `⟨hidden: words⟩` for words spelt in tag
 * characters. Line feeds, tabs, emoji sequences and the joiners that some scripts need stay as they are.
 */
export function reveal(text: string): string {
  let shown = "";
  let position = 0;
  for (const run of findHidden(text)) {
    shown += text.slice(position, run.index) + spell(run.text);
    position = run.index + run.text.length;
  }
  // Before a line feed a carriage return hides nothing, but it must still not reach a terminal.
  return (shown + text.slice(position)).replaceAll("\r", spell("\r"));
}

/** The visible form of a run's characters. */
export function spell(hidden: string): string {
  return hidden.replace(/([\u{e0020}-\u{e007e}]+)|./gsu, (character: string, tags?: string): string => {
    if (tags !== undefined) return `⟨hidden: ${decodeTags(tags)}⟩`;
    return `⟨U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}⟩`;
  });
}

function decodeTags(tags: string): string {
  return Array.from(tags, (tag) => String.fromCharCode((tag.codePointAt(0) ?? 0) - TAG_OFFSET)).join("");
}

/** Honest uses are short and sit beside the characters that need them, so they leave no room for a message. */
function isHonest(run: HiddenRun, text: string, rightToLeft: boolean): boolean {
  const end = run.index + run.text.length;
  const previous = Array.from(text.slice(Math.max(0, run.index - 2), run.index)).at(-1) ?? "";
  const next = Array.from(text.slice(end, end + 2))[0] ?? "";
  switch (run.text) {
    case "\ufe0e":
    case "\ufe0f":
      return /[\d#*]/.test(previous) ? next === "\u20e3" : takesPresentation(previous);
    case "\ufe0f\u200d":
      return isEmoji(previous) && isEmoji(next);
    case "\u200d":
      return (isEmoji(previous) && isEmoji(next)) || usesJoiners(previous) || usesJoiners(next);
    case "\u200c":
      return usesJoiners(previous) || usesJoiners(next);
    case "\u200b":
      return lacksSpaces(previous) && lacksSpaces(next);
    case "\u200e":
    case "\u200f":
    case "\u061c":
      return rightToLeft;
  }
  if (previous === "🏴") return isRegionalFlag(run.text);
  if (/^[\u180b-\u180f]$/.test(run.text)) return /\p{sc=Mongolian}/u.test(previous);
  return /^\p{Variation_Selector}$/u.test(run.text) && /\p{sc=Han}/u.test(previous);
}

function isEmoji(character: string): boolean {
  return /[\p{Extended_Pictographic}\p{Emoji_Modifier}]/u.test(character);
}

/** Editors put a presentation selector after ticks and arrows too, whether or not they are emoji. */
function takesPresentation(character: string): boolean {
  return isEmoji(character) || /[\u2190-\u2bff]/.test(character);
}

/** Arabic, Syriac, N'Ko, the scripts of India and Sri Lanka, Myanmar, Khmer and Mongolian. */
function usesJoiners(character: string): boolean {
  return /[\u0620-\u0dff\u1000-\u109f\u1780-\u18af]/.test(character);
}

/** Thai, Lao, Tibetan, Myanmar and Khmer mark the ends of words with zero-width spaces. */
function lacksSpaces(character: string): boolean {
  return /[\u0e00-\u109f\u1780-\u17ff]/.test(character);
}

/** England, Scotland and Wales are the only flags that are spelt in tag characters and that fonts draw. */
function isRegionalFlag(tags: string): boolean {
  return /^[\u{e0061}-\u{e007a}]{5}\u{e007f}$/u.test(tags) && /^gb(?:eng|sct|wls)/.test(decodeTags(tags));
}
