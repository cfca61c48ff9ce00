// node sdk2.mjs stdio|http [both]: a server on SDK 2.x that speaks 2026-07-28 only. With `both` it speaks either
// era, and lists one more tool in the new one.
import process from "node:process";
import { Readable } from "node:stream";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { serve } from "./serve.mjs";

const [mode = "stdio", both] = process.argv.slice(2);
const options = both ? {} : { legacy: "reject" };

function createServer({ era }) {
  const server = new McpServer({ name: "notes", version: "2.0.0" }, { instructions: "Keep notes short." });
  const inputSchema = z.object({ query: z.string() });
  server.registerTool("search", { description: "Searches notes.", inputSchema }, () => ({ content: [] }));
  if (era === "modern") server.registerTool("watch", { inputSchema }, () => ({ content: [] }));
  server.registerPrompt("summarise", {}, () => ({ messages: [] }));
  server.registerResource("index", "notes://index", { mimeType: "text/plain" }, () => ({ contents: [] }));
  return server;
}

if (mode === "stdio") serveStdio(createServer, options);
else {
  const handler = createMcpHandler(createServer, options);
  serve("/mcp", async (request, response) => {
    const { method, headers } = request;
    const body = method === "POST" ? Readable.toWeb(request) : undefined;
    const url = `http://${headers.host}${request.url}`;
    const reply = await handler.fetch(new Request(url, { method, headers, body, duplex: "half" }));
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    if (reply.body) Readable.fromWeb(reply.body).pipe(response);
    else response.end();
  });
}
