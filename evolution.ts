#!/usr/bin/env node
/**
 * The `mcp-evolution` command.
 *
 * @module
 */
import { main } from "./src/commands/main.ts";
import { mcpEvolution } from "./src/commands/wiring/mcp-evolution.ts";

main(mcpEvolution);
