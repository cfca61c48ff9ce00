import { diff } from "../../../src/diff/diff.ts";
import { diffTool, object, STRING, tool, weigh } from "../build.ts";

const OTHER = tool({ name: "get_config" });
const hints = (before, after) => diffTool({ annotations: before }, { annotations: after });
const tasks = (before, after) =>
  diffTool({ execution: { taskSupport: before } }, { execution: { taskSupport: after } });
const removeOther = (description) =>
  diff([tool({ description }), OTHER], [tool({ description })]).filter(({ kind }) => kind !== "removed");
const closeObject = (args) =>
  weigh([tool()], [tool({ inputSchema: object({ q: STRING }, { additionalProperties: false }) })], [
    { name: "search", arguments: args },
  ]).changes.filter(({ kind }) => kind !== "object_closed");

export const CASES = {
  removed: {
    fires: () => diff([tool(), OTHER], [tool()]),
    nearMiss: () => diff([tool(), OTHER], [OTHER, tool()]),
  },
  added: {
    fires: () => diff([tool()], [tool(), OTHER]),
    nearMiss: () => diff([tool()], [tool(), tool()]),
  },
  description_changed: {
    fires: () => diffTool({}, { description: "Find files." }),
    nearMiss: () => diffTool({ description: "" }, { description: null }),
  },
  title_changed: {
    fires: () => diffTool({ title: "Search" }, { title: "Find" }),
    nearMiss: () => diffTool({ annotations: { title: "Search" } }, { title: "Search" }),
  },
  metadata_changed: {
    fires: () => diffTool({}, { _meta: { tier: "paid" } }),
    nearMiss: () => diffTool({}, { _meta: {}, icons: [] }),
  },
  read_only_lost: {
    fires: () => hints({ readOnlyHint: true, destructiveHint: false }, undefined),
    nearMiss: () => hints({ readOnlyHint: false }, undefined),
  },
  hint_riskier: {
    fires: () => hints({ destructiveHint: false }, {}),
    nearMiss: () => hints({ readOnlyHint: true, destructiveHint: false }, { readOnlyHint: true }),
  },
  hint_safer: {
    fires: () => hints({}, { idempotentHint: true }),
    nearMiss: () => hints({}, { idempotentHint: false }),
  },
  tasks_required: {
    fires: () => tasks("optional", "required"),
    nearMiss: () => tasks(undefined, "optional"),
  },
  stale_tool_reference: {
    fires: () => removeOther("Call get_config first."),
    nearMiss: () => removeOther("Call get_configs first."),
  },
  recorded_call_rejected: {
    fires: () => closeObject({ q: "a", trace: 1 }),
    nearMiss: () => closeObject({ q: "a" }),
  },
};
