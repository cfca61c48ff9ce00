import type { Node } from "jsonc-parser";
import { pointerKeys } from "../schema/json.ts";
import { responseBody } from "./saved-response.ts";
import { memberOf, treeOf } from "./tree.ts";

/** Gives the line of a place within an item, or of the nearest enclosing place that the file has. */
export type LineFinder = (
  subject: { type: string; name: string | null },
  pointer: string,
) => number | undefined;

const LISTS: Readonly<Record<string, { list: string; key: string }>> = {
  tool: { list: "tools", key: "name" },
  prompt: { list: "prompts", key: "name" },
  resource: { list: "resources", key: "uri" },
  resource_template: { list: "resourceTemplates", key: "uriTemplate" },
};

/** Finds lines, counted from 1, in the text of a source that `parseSnapshot` has accepted. */
export function createLineFinder(text: string): LineFinder {
  const body = responseBody(text, "The source");
  const root = treeOf(body);
  const surface = childOf(root, "result") ?? root;
  const items = new Map(
    Object.entries(LISTS).map(([type, { list, key }]) => {
      const isBare = type === "tool" && childOf(surface, list) === undefined;
      const bare = surface.type === "array" ? surface.children : [surface];
      return [type, byKey(isBare ? bare : childOf(surface, list)?.children, key)];
    }),
  );
  const lineStarts = [0, ...Array.from(body.matchAll(/\r\n|\r|\n/g), (end) => end.index + end[0].length)];

  return ({ type, name }, pointer) => {
    const named = name === null ? undefined : items.get(type)?.get(name);
    const item = name === null ? surface : named?.parent?.parent;
    if (item === undefined) return undefined;
    const place = descend(item, pointerKeys(pointer));
    // An item's opening brace says less than the line that names it.
    const node = place === item ? named ?? item : place;
    return lineAt(lineStarts, (node.parent?.type === "property" ? node.parent : node).offset);
  };
}

/** The node of each item's key, by its value. The first of several with one key stands for them all. */
function byKey(items: Node[] = [], key: string): Map<unknown, Node | undefined> {
  return new Map(items.map((item) => childOf(item, key)).reverse().map((node) => [node?.value, node]));
}

function descend(item: Node, keys: string[]): Node {
  let node = item;
  for (const key of keys) {
    const child = childOf(node, key);
    if (child === undefined) break;
    node = child;
  }
  return node;
}

/** Pointers use MCP's spelling, where the file may use the Python SDK's. */
function childOf(node: Node, key: string): Node | undefined {
  if (node.type === "array") return node.children?.[Number(key)];
  return memberOf(node, key) ??
    memberOf(node, key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`));
}

function lineAt(lineStarts: number[], offset: number): number {
  let [low, high] = [0, lineStarts.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((lineStarts[middle] ?? Infinity) <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}
