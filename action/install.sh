#!/usr/bin/env bash
# Installs the binary for the job's later steps: by default the release that this action belongs to.
set -euo pipefail

own_version=$(sed -n 's/^  "version": "\(.*\)",$/\1/p' "$GITHUB_ACTION_PATH/package.json")
folder=$RUNNER_TEMP/mcp-diff-bin
sh "$GITHUB_ACTION_PATH/install.sh" --version "${MCP_DIFF_VERSION:-$own_version}" --dir "$folder"
echo "$folder" >>"$GITHUB_PATH"
