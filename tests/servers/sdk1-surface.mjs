import { McpServer, ResourceTemplate } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

/** A server on SDK 1.x with something in each of the four lists. */
export function createNotesServer() {
  const server = new McpServer({ name: "notes", version: "1.0.0" }, { instructions: "Keep notes short." });
  server.registerTool("search", {
    description: "Searches notes.",
    inputSchema: { query: z.string(), limit: z.number().int().max(100).optional() },
    outputSchema: { ids: z.array(z.string()) },
    annotations: { readOnlyHint: true },
  }, () => ({ content: [], structuredContent: { ids: [] } }));
  server.registerTool("add", { inputSchema: { text: z.string() } }, () => ({ content: [] }));
  server.registerPrompt("summarise", { argsSchema: { id: z.string() } }, () => ({ messages: [] }));
  server.registerResource("index", "notes://index", { mimeType: "text/plain" }, () => ({ contents: [] }));
  const template = new ResourceTemplate("notes://{id}", { list: undefined });
  server.registerResource("note", template, {}, () => ({ contents: [] }));
  return server;
}
