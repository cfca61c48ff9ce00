import { reveal, spell } from "../../text/hidden.ts";

/** Outside text with nothing hidden in it, and no character that XML or UTF-8 cannot carry. */
export function visible(text: string): string {
  if (!/[^\n -~]/.test(text)) return text;
  return reveal(text.replaceAll("\r\n", "\n")).replace(/[\ufffe\uffff]/g, spell);
}

/** Outside text kept to one line, so that it cannot forge a line of ours. */
export function oneLine(text: string): string {
  return visible(text).replaceAll("\n", "\\n").replaceAll("\t", "\\t");
}

/**
 * A finished report that no CI runner takes commands from. They obey a line that starts with `::`, and
 * `##[`, `##vso[` or `##teamcity[` anywhere. It runs last because two fields may each hold half of one.
 */
export function withoutCommands(report: string, hash = "\\#", colon = "\\:"): string {
  return report.replace(/##(?=\w*\[)/g, `#${hash}`).replace(/^([^\S\n]*):(?=:)/gm, `$1${colon}`);
}

/** Outside text as the content of an HTML or XML element, or of a double-quoted attribute. */
export function markup(text: string): string {
  const entities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
  return withoutCommands(
    visible(text).replace(/[&<>"]/g, (sign) => entities[sign] ?? sign),
    "&#35;",
    "&#58;",
  );
}

/** At most `limit` UTF-16 units of the text, ending in an ellipsis when it was cut. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
