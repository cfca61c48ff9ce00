#!/usr/bin/env node
/**
 * The command line: `mcp-diff`, or `mcp-evolution` when the program is started under that name.
 *
 * @module
 */
import { main, startedAs } from "./src/commands/main.ts";
import { mcpDiff } from "./src/commands/wiring/mcp-diff.ts";
import { mcpEvolution } from "./src/commands/wiring/mcp-evolution.ts";

main(startedAs("mcp-evolution") ? mcpEvolution : mcpDiff);
