from mcp_diff import _run_as

_run_as("mcp-diff")
