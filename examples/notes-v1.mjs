// Version 1 of a small notes server, on stdio. notes-v2.mjs is its next release.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "notes", version: "1.0.0" });
const notes = [];
const reply = (value) => ({ content: [{ type: "text", text: JSON.stringify(value ?? null) }] });

server.registerTool("create_note", {
  description: "Create a note and return its id.",
  inputSchema: {
    text: z.string().describe("What the note says."),
    folder: z.enum(["inbox", "work", "home"]).optional().describe("Where to file it."),
  },
}, (note) => reply(notes.push(note)));

server.registerTool("get_note", {
  description: "Return the note with the given id.",
  inputSchema: { id: z.number().int().min(1).describe("The note's id.") },
  annotations: { readOnlyHint: true },
}, ({ id }) => reply(notes[id - 1]));

server.registerTool("search_notes", {
  description: "Find the notes that contain some text.",
  inputSchema: {
    query: z.string().describe("The text to look for."),
    limit: z.number().int().min(1).max(100).default(20).describe("How many notes to return."),
  },
  annotations: { readOnlyHint: true },
}, ({ query, limit }) => reply(notes.filter((note) => note.text.includes(query)).slice(0, limit)));

await server.connect(new StdioServerTransport());
