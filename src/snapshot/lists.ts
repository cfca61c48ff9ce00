/** For each type of item, which list of a snapshot holds it and which field identifies it. */
export const LISTS = {
  tool: { list: "tools", key: "name" },
  prompt: { list: "prompts", key: "name" },
  resource: { list: "resources", key: "uri" },
  resource_template: { list: "resourceTemplates", key: "uriTemplate" },
} as const;

/** A type of item that a server lists. */
export type ListType = keyof typeof LISTS;
