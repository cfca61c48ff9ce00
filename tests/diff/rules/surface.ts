import { diffSurface } from "../build.ts";

const REVIEW = { name: "review" };
const NOTE = { uri: "notes://a", name: "a" };
const NOTES = { uriTemplate: "notes://{id}", name: "note" };
const CODE = { name: "code" };
const NEEDED = { name: "code", required: true };
const part = (key) => (before, after) => diffSurface({ [key]: before }, { [key]: after });
const prompts = part("prompts");
const resources = part("resources");
const templates = part("resourceTemplates");
const capabilities = part("capabilities");
const instructions = part("instructions");
const promptArguments = (before, after) =>
  prompts([{ ...REVIEW, arguments: before }], [{ ...REVIEW, arguments: after }]);

export const CASES = {
  prompt_removed: {
    fires: () => prompts([REVIEW], undefined),
    nearMiss: () => diffSurface({ prompts: [REVIEW] }, { capabilities: undefined }),
  },
  prompt_added: {
    fires: () => prompts(undefined, [REVIEW]),
    nearMiss: () => diffSurface({ capabilities: undefined }, { prompts: [REVIEW] }),
  },
  prompt_argument_removed: {
    fires: () => promptArguments([CODE], undefined),
    nearMiss: () => promptArguments([CODE, { name: "b" }], [{ name: "b" }, CODE]),
  },
  prompt_argument_required: {
    fires: () => promptArguments([CODE], [NEEDED]),
    nearMiss: () => promptArguments([], [{ ...CODE, required: false }]),
  },
  prompt_argument_added: {
    fires: () => promptArguments([], [CODE]),
    nearMiss: () => promptArguments([], [NEEDED]),
  },
  prompt_argument_became_optional: {
    fires: () => promptArguments([NEEDED], [CODE]),
    nearMiss: () => promptArguments([{ ...CODE, required: false }], [CODE]),
  },
  resource_removed: {
    fires: () => resources([NOTE], []),
    nearMiss: () => resources([NOTE], [{ ...NOTE, name: "b" }]),
  },
  resource_added: {
    fires: () => resources([], [NOTE]),
    nearMiss: () => resources([NOTE], [{ ...NOTE, size: 2 }]),
  },
  mime_type_changed: {
    fires: () => resources([{ ...NOTE, mimeType: "text/plain" }], [{ ...NOTE, mimeType: "text/html" }]),
    nearMiss: () => resources([NOTE], [{ ...NOTE, mimeType: "text/html" }]),
  },
  resource_template_removed: {
    fires: () => templates([NOTES], []),
    nearMiss: () => templates([NOTES], [{ ...NOTES, name: "memo" }]),
  },
  resource_template_added: {
    fires: () => templates([], [NOTES]),
    nearMiss: () => templates([NOTES], [{ ...NOTES, name: "memo" }]),
  },
  instructions_changed: {
    fires: () => instructions(undefined, "Search first."),
    nearMiss: () => instructions(undefined, ""),
  },
  capability_removed: {
    fires: () => capabilities({ resources: { subscribe: true } }, { resources: {} }),
    nearMiss: () => capabilities({ resources: { subscribe: false }, experimental: {} }, { resources: {} }),
  },
  capability_added: {
    fires: () => capabilities({}, { logging: {} }),
    nearMiss: () => capabilities({ tools: {} }, { tools: { listChanged: false } }),
  },
};
