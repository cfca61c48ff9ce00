#!/usr/bin/env bash
# Checks that the lockfile is current, and judges the server against the base's lockfile.
# Exits as mcp-diff does, with the highest code of the two.
set -euo pipefail

work=$(mktemp -d "$RUNNER_TEMP/mcp-diff.XXXXXX")
report=$work/report.md
worst=0

lockfile=${INPUT_LOCKFILE:-mcp-schema.lock}
if [[ $INPUT_SERVERS ]]; then lockfile=${INPUT_LOCKFILE:-.}; fi

# Each optional input becomes whole words or none. The server stays one word, which mcp-diff splits without a shell.
target=(${INPUT_CONFIG:+--config "$INPUT_CONFIG"} ${INPUT_SERVERS:+--servers "$INPUT_SERVERS"} --)
if [[ $INPUT_SERVER ]]; then target+=("$INPUT_SERVER"); fi

finish() {
  cat "$report" >>"$GITHUB_STEP_SUMMARY"
  echo "report=$report" >>"$GITHUB_OUTPUT"
  exit "$worst"
}

raise() {
  if (($1 > worst)); then worst=$1; fi
}

# Says it in an annotation, and at the top of the report.
announce() {
  echo "::$1 title=mcp-diff::$2"
  printf '> **%s**\n\n' "$2" >>"$report"
}

give_up() {
  announce error "Could not check: $1 The job's log has the cause."
  raise 2
  finish
}

# Prints text that may quote the server, which the runner must not take for its own commands.
show() {
  [[ -s $1 ]] || return 0
  local token
  token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  printf '::stop-commands::%s\n%s\n::%s::\n' "$token" "$(cat "$1")" "$token"
}

# Prints the base's commit, fetching it when the checkout lacks it.
base_commit() {
  git rev-parse --quiet --verify --end-of-options "$INPUT_BASE^{commit}" && return
  local depth=
  # A depth would turn a full clone into a shallow one.
  if [[ $(git rev-parse --is-shallow-repository) == true ]]; then depth=--depth=1; fi
  git fetch --quiet --no-tags ${depth:+"$depth"} --end-of-options origin "${INPUT_BASE#origin/}" &&
    git rev-parse --verify "FETCH_HEAD^{commit}"
}

# With several servers the path is a folder, which may well have been there before any lockfile was.
has_lockfile() {
  if [[ -z $INPUT_SERVERS ]]; then
    [[ $(git ls-tree "$1" -- "$lockfile") ]]
  else
    [[ $(git ls-tree --name-only "$1" -- "${lockfile%/}/") == *mcp-schema.*.lock* ]]
  fi
}

# Writes the findings in a format to a file. An error leaves no findings, and ends the run.
judge() {
  local status=0
  mcp-diff check --format "$1" --lockfile "$baseline" ${INPUT_FAIL_ON:+--fail-on "$INPUT_FAIL_ON"} \
    "${target[@]}" >"$work/$1" 2>"$work/log" || status=$?
  show "$work/log"
  if ((status > 2)) || { ((status > 0)) && [[ ! -s $work/$1 ]]; }; then give_up "mcp-diff check failed."; fi
  raise "$status"
}

status=0
mcp-diff snapshot --check --output "$lockfile" "${target[@]}" >"$work/log" 2>&1 || status=$?
show "$work/log"
if ((status > 1)); then give_up "mcp-diff snapshot failed."; fi
if ((status == 1)); then
  announce error "The lockfile is out of date. Run mcp-diff snapshot and commit the result."
  raise 1
fi

baseline=$lockfile
if [[ $INPUT_BASE ]]; then
  commit=$(base_commit) || give_up "git cannot find the base."
  if has_lockfile "$commit"; then
    baseline=$commit:./$lockfile
  else
    announce warning "The base has no lockfile at this path, so the checked-out one is the baseline."
  fi
fi

judge github
cat "$work/github"
judge markdown
cat "$work/markdown" >>"$report"
finish
