/** The one error that mcp-diff throws on purpose: it names a cause and a remedy. */
export class McpDiffError extends Error {
  /** Always `"McpDiffError"`. */
  override readonly name: string = "McpDiffError";
  /** A stable identifier in upper snake case, such as `JSON_PARSE_ERROR`. */
  readonly code: string;
  /** What to do about it. */
  readonly remedy: string;

  /** `message` states the cause. */
  constructor(code: string, message: string, remedy: string) {
    super(message);
    this.code = code;
    this.remedy = remedy;
  }
}
