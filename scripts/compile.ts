// Makes dist/mcp-diff for this machine. Options: --bytecode, --deno.
import { mkdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { chooseCompiler, COMPILER_OPTIONS } from "./lib/bundle.ts";
import { fromRoot } from "./lib/project.ts";

const { values } = parseArgs({ options: COMPILER_OPTIONS });
const compile = chooseCompiler(values);

mkdirSync(fromRoot("dist"), { recursive: true });
compile(fromRoot("dist", "mcp-diff"));
console.error("Compiled dist/mcp-diff");
