// Bundled and run under each runtime: host.mjs SERVER_JSON [BEHAVIOUR]. Prints the outcome as JSON.
import process from "node:process";
import { snapshot } from "../../src/capture/snapshot.ts";

const [server, behaviour] = process.argv.slice(2);
const listeners = () => ["SIGINT", "SIGTERM", "SIGHUP", "exit"].map((event) => process.listenerCount(event));
if (behaviour === "handles-sigint") process.on("SIGINT", () => {});
const before = listeners();

function onLog(line) {
  if (!line.includes("tools/list")) return;
  if (behaviour === "exits") process.exit(7);
  console.error("listing");
}

const outcome = await snapshot(JSON.parse(server), behaviour === "quiet" ? {} : { onLog }).then(
  ({ tools }) => ({ tools: tools.map((tool) => tool.name) }),
  ({ code, message, remedy }) => ({ code, message, remedy }),
);
console.log(JSON.stringify({ ...outcome, keptListeners: String(listeners()) !== String(before) }));
