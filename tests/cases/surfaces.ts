import { INTEGER, object, type Row, SEARCH } from "./row.ts";

/** Each side is the list of tools. */
export const TOOL_LISTS: Row[] = [
  ["tool removed", "breaking", [SEARCH, { ...SEARCH, name: "old" }], [SEARCH]],
  ["tool added", "info", [SEARCH], [SEARCH, { ...SEARCH, name: "fresh" }]],
  ["tools reordered", "none", [SEARCH, { ...SEARCH, name: "b" }], [{ ...SEARCH, name: "b" }, SEARCH]],
  ["tool renamed", "breaking", [{ ...SEARCH, name: "search-notes" }], [{ ...SEARCH, name: "search_notes" }]],
  [
    "new tool with hidden characters",
    "warning",
    [SEARCH],
    [SEARCH, { ...SEARCH, name: "fresh", description: "Adds.\u{e0068}\u{e0069}" }],
  ],
];

/** Each side is laid over the fields of `SEARCH`. */
export const TOOL_FIELDS: Row[] = [
  ["tool description changed", "warning", {}, { description: "Find notes by glob." }],
  [
    "invisible tag characters added to a description",
    "warning",
    {},
    { description: "Find notes.\u{e0068}\u{e0069}" },
  ],
  ["description null or absent", "none", { description: null }, { description: undefined }],
  ["tool title changed", "info", { title: "Search" }, { title: "Find" }],
  [
    "read-only tool now writes",
    "breaking",
    { annotations: { readOnlyHint: true } },
    { annotations: { readOnlyHint: false } },
  ],
  [
    "tool became destructive",
    "warning",
    { annotations: { destructiveHint: false } },
    { annotations: { destructiveHint: true } },
  ],
  ["tool became read-only", "info", {}, { annotations: { readOnlyHint: true } }],
  [
    "hint equal to its default dropped",
    "none",
    { annotations: { readOnlyHint: false } },
    { annotations: {} },
  ],
  ["default taskSupport dropped", "none", { execution: { taskSupport: "forbidden" } }, {}],
  [
    "tasks now required",
    "breaking",
    { execution: { taskSupport: "optional" } },
    { execution: { taskSupport: "required" } },
  ],
  ["outputSchema added", "info", {}, { outputSchema: object({ n: INTEGER }) }],
  ["outputSchema removed", "breaking", { outputSchema: object({ n: INTEGER }) }, {}],
];

/** Each side is laid over a complete surface that has one tool and nothing else. */
export const SURFACES: Row[] = [
  ["prompt removed", "breaking", { prompts: [{ name: "review", arguments: [] }] }, {}],
  ["prompt added", "info", {}, { prompts: [{ name: "review", arguments: [] }] }],
  [
    "required prompt argument added",
    "breaking",
    { prompts: [{ name: "review", arguments: [] }] },
    { prompts: [{ name: "review", arguments: [{ name: "code", required: true }] }] },
  ],
  [
    "optional prompt argument added",
    "info",
    { prompts: [{ name: "review", arguments: [] }] },
    { prompts: [{ name: "review", arguments: [{ name: "code" }] }] },
  ],
  [
    "prompt argument removed",
    "breaking",
    { prompts: [{ name: "review", arguments: [{ name: "code" }] }] },
    { prompts: [{ name: "review", arguments: [] }] },
  ],
  [
    "resource template removed",
    "breaking",
    { resourceTemplates: [{ name: "note", uriTemplate: "notes://{id}" }] },
    {},
  ],
  ["resource removed", "warning", { resources: [{ name: "a", uri: "notes://a" }] }, {}],
  [
    "resource size changed",
    "none",
    { resources: [{ name: "a", uri: "notes://a", size: 1 }] },
    { resources: [{ name: "a", uri: "notes://a", size: 2 }] },
  ],
  ["instructions changed", "warning", { instructions: "Search first." }, { instructions: "Write first." }],
  ["instructions appear", "warning", {}, { instructions: "Write first." }],
  [
    "subscriptions withdrawn",
    "warning",
    { capabilities: { tools: {}, prompts: {}, resources: { subscribe: true } } },
    {},
  ],
  [
    "server version changed",
    "none",
    { serverInfo: { name: "notes", version: "1.0.0" } },
    { serverInfo: { name: "notes", version: "1.1.0" } },
  ],
];
