import type { FailOn, Verdict } from "../diff/verdict.ts";
import { McpDiffError } from "../errors.ts";

/** The values of `--format`. */
export const FORMATS = ["text", "json", "markdown", "github", "sarif", "junit", "html"] as const;

/** The lockfile, unless a flag or the settings name another. */
export const DEFAULT_LOCKFILE = "mcp-schema.lock";

/** The settings file, unless `--config` names another. */
export const DEFAULT_SETTINGS = "mcp-diff.json";

/** The exit code of each verdict. */
export const EXIT: Readonly<Record<Verdict, number>> = { pass: 0, fail: 1, unchecked: 2 };

/** The flags of every command that may reach a server. */
export interface ReachFlags {
  /** In seconds. */
  timeout?: number;
  header?: string[];
  env?: string[];
  cwd?: string;
  oauthClientId?: string;
  oauthClientSecret?: string;
  oauthIssuer?: string;
  oauthScope?: string;
  verbose?: boolean;
  config?: string;
}

/** The flags of the commands that take a server, or a client's config in its place. */
export interface ServerFlags extends ReachFlags {
  servers?: string;
  only?: string[];
}

/** The flags of the commands that print findings. */
export interface ReportFlags {
  format?: typeof FORMATS[number];
  json?: boolean;
  color: boolean;
  failOn?: FailOn;
  config?: string;
}

/** The flags that weigh changes against recorded calls. */
export interface CallsFlags {
  calls?: string;
  showArguments?: boolean;
}

/** The error for a command line that cannot be carried out as written. */
export function usageError(cause: string, remedy: string): McpDiffError {
  return new McpDiffError("USAGE_ERROR", cause, remedy);
}
