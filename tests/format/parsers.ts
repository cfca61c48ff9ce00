import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { parse } from "parse5";
import { SaxesParser } from "saxes";

/** Markdown as GitHub renders it, but with raw HTML let through unfiltered. */
export const render = (markdown) =>
  micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });

/** Every node of a page, in order. */
export function nodesOf(html) {
  const walk = (node) => [node, ...(node.childNodes ?? []).flatMap(walk)];
  return walk(parse(html));
}

export const textOf = (node) => node.value ?? (node.childNodes ?? []).map(textOf).join("");

export const textsOf = (html, tag) => nodesOf(html).filter((node) => node.tagName === tag).map(textOf);

/** Every element of an XML document, in order. Throws unless it is well formed. */
export function elementsOf(xml) {
  const elements = [];
  const open = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => {
    elements.push({ name, attributes: { ...attributes }, text: "" });
    open.push(elements.at(-1));
  });
  parser.on("text", (text) => open.length > 0 && (open.at(-1).text += text));
  parser.on("closetag", () => open.pop());
  parser.write(xml).close();
  return elements;
}

/** The workflow commands in a log, read as the Actions runner reads them. */
export function commandsOf(log) {
  return log.split(/\r\n?|\n/).flatMap((line) => {
    const [, name, properties = "", message] = /^\s*::([^ :]*)(?: (.*?))?::(.*)$/.exec(line) ?? [];
    if (name === undefined) return [];
    const pairs = properties.split(",").map((pair) => pair.split(/=(.*)/, 2).map(decodeURIComponent));
    return [{ name, ...Object.fromEntries(pairs), message: decodeURIComponent(message) }];
  });
}
