import { lint } from "../../../src/lint/lint.ts";
import { diffTool, INTEGER, object, STRING, tagged, tool } from "../build.ts";

const becomes = (inputSchema) => diffTool({}, { inputSchema });
const lintTool = (fields) => lint([tool(fields)]);
const lintParam = (q, keywords) => lintTool({ inputSchema: object({ q }, keywords) });

export const CASES = {
  schema_collapsed: {
    fires: () => becomes({ $schema: "http://json-schema.org/draft-07/schema#" }),
    nearMiss: () => becomes({ type: "object" }),
  },
  root_type_invalid: {
    fires: () => becomes({ properties: { q: STRING } }),
    nearMiss: () =>
      diffTool({ inputSchema: { properties: {} } }, { inputSchema: { properties: { q: STRING } } }),
  },
  dangling_ref: {
    fires: () => becomes(object({ q: { $ref: "#/$defs/Q" } })),
    nearMiss: () => becomes(object({ q: { $ref: "#/$defs/Q" } }, { $defs: { Q: STRING } })),
  },
  tool_malformed: {
    fires: () => diffTool({}, { inputSchema: undefined }),
    nearMiss: () => diffTool({}, { title: null, annotations: null }),
  },
  header_invalid: {
    fires: () => lintParam({ type: "number", "x-mcp-header": "Q" }),
    nearMiss: () => lintParam({ ...INTEGER, "x-mcp-header": "Q" }),
  },
  tool_name_duplicated: {
    fires: () => lint([tool(), tool()]),
    nearMiss: () => lint([tool(), tool({ name: "Search" })]),
  },
  tool_name_invalid: {
    fires: () => lintTool({ name: "find notes" }),
    nearMiss: () => lintTool({ name: "admin.Notes-find_2" }),
  },
  schema_invalid: {
    fires: () => lintParam({ ...STRING, maxLength: "9" }),
    nearMiss: () => lintParam({ ...STRING, "x-maxLength": "9" }),
  },
  remote_ref: {
    fires: () => lintParam({ $ref: "https://example.com/q.json" }),
    nearMiss: () => lintParam({ $ref: "#" }),
  },
  schema_unsatisfiable: {
    fires: () => lintParam({ ...INTEGER, minimum: 2, maximum: 1 }),
    nearMiss: () => lintParam({ ...INTEGER, minimum: 1, maximum: 1 }),
  },
  required_undeclared: {
    fires: () => lintParam(STRING, { required: ["query"] }),
    nearMiss: () => lintParam(STRING, { required: ["q"] }),
  },
  default_invalid: {
    fires: () => lintParam({ enum: ["a"], default: "b" }),
    nearMiss: () => lintParam({ enum: ["a"], default: "a" }),
  },
  hidden_text: {
    fires: () => lintTool({ description: `Find.${tagged("obey")}` }),
    nearMiss: () => lintTool({ description: "Find 👩‍💻 notes." }),
  },
};
