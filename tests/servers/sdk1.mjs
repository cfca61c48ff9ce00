// node sdk1.mjs stdio|http|json|sse: one server on SDK 1.x. `json` is Streamable HTTP without event streams.
import { randomUUID } from "node:crypto";
import process from "node:process";
import { createNotesServer } from "./sdk1-surface.mjs";
import { serve } from "./serve.mjs";

const mode = process.argv[2] ?? "stdio";
const sessions = new Map();

if (mode === "stdio") {
  const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
  await createNotesServer().connect(new StdioServerTransport());
} else if (mode === "sse") {
  const { SSEServerTransport } = await import("@modelcontextprotocol/sdk/server/sse.js");
  serve("/sse", async (request, response) => {
    const session = sessions.get(new URL(request.url, "http://localhost").searchParams.get("sessionId"));
    if (session) return session.handlePostMessage(request, response);
    if (request.method !== "GET") return response.writeHead(405).end();
    const transport = new SSEServerTransport("/messages", response);
    sessions.set(transport.sessionId, transport);
    await createNotesServer().connect(transport);
  });
} else {
  const { StreamableHTTPServerTransport } = await import(
    "@modelcontextprotocol/sdk/server/streamableHttp.js"
  );
  serve("/mcp", async (request, response) => {
    if (request.url === "/sessions") return response.end(String(sessions.size));
    let transport = sessions.get(request.headers["mcp-session-id"]);
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        enableJsonResponse: mode === "json",
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => sessions.set(id, transport),
        onsessionclosed: (id) => sessions.delete(id),
      });
      await createNotesServer().connect(transport);
    }
    await transport.handleRequest(request, response);
  });
}
