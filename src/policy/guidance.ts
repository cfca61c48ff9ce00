/** A valid value of each key whose shape people have to guess. */
export const EXAMPLES: Readonly<Record<string, string>> = {
  server: '{ "command": "python", "args": ["server.py"], "env": { "PORT": "80" } }',
  servers: '".mcp.json"',
  rules: '{ "param_removed": "warning" }',
  ignore: '{ "tools": ["debug_*"], "parts": ["resources"] }',
  uses: '["search", "get_*"]',
  accepted: '[{ "id": "3f9c2a7b1d4e8f60a5c3", "reason": "Announced", "until": "2027-03-31" }]',
};

/** What other tools, and everyday words, call our keys. No spelling would lead from one to the other. */
const OTHER_NAMES: Readonly<Record<string, string>> = {
  severity: "rules",
  severities: "rules",
  overrides: "rules",
  exclude: "ignore",
  acceptances: "accepted",
  command: "server",
  args: "server",
  url: "server",
};

/** The top-level key that an unknown one is another name for. */
export function keyMeantBy(key: string): string | undefined {
  return Object.hasOwn(OTHER_NAMES, key) ? OTHER_NAMES[key] : undefined;
}

/** The remedy for an invalid value somewhere under a top-level key. */
export function howToWrite(key: unknown): string {
  const example = EXAMPLES[String(key)];
  return example === undefined ? "Correct that value." : `Write it as in "${key}": ${example}.`;
}
