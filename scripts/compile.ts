// Makes dist/mcp-diff for this machine. With --deno, uses `deno compile` in place of Bun.
import { mkdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { compileWithBun, compileWithDeno } from "./lib/bundle.ts";
import { fromRoot } from "./lib/project.ts";

const { values } = parseArgs({ options: { deno: { type: "boolean" } } });
const compile = values.deno ? compileWithDeno : compileWithBun;

mkdirSync(fromRoot("dist"), { recursive: true });
compile(fromRoot("dist", "mcp-diff"));
console.error("Compiled dist/mcp-diff");
