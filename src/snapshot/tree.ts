import { type Node, parseTree } from "jsonc-parser";

/** Where each value stands in JSON text. The parser recurses, so the text must have passed our own reader first. */
export function treeOf(text: string): Node {
  return parseTree(text, [], { allowTrailingComma: true }) ?? { type: "null", offset: 0, length: 0 };
}

/** The value under a key of an object. As in `JSON.parse`, the last of several counts. */
export function memberOf(node: Node, key: string): Node | undefined {
  if (node.type !== "object") return undefined;
  return node.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}
