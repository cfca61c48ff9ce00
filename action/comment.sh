#!/usr/bin/env bash
# Puts the report in a pull-request comment, replacing the one from an earlier run.
set -euo pipefail

# Jobs that check different servers each keep a comment of their own.
marker="<!-- mcp-diff $(printf %s "$SUBJECT" | cksum | cut -d' ' -f1) -->"
issues=repos/$GITHUB_REPOSITORY/issues
page_size=100

# The token goes in through a file descriptor, because other processes can read arguments.
api() {
  curl --fail --silent --show-error --max-time 60 --request "$1" "$GITHUB_API_URL/$2" "${@:3}" \
    --header "Accept: application/vnd.github+json" --header @- <<<"Authorization: Bearer $TOKEN"
}

# Prints the id of our comment, if any. Anyone can copy the marker, so the author has to match too.
find_comment() {
  local login page comments id
  # A workflow's own token has no user, and comments as a bot.
  login=$(api GET user 2>/dev/null | jq -r .login) || login=
  for ((page = 1; ; page++)); do
    comments=$(api GET "$issues/$PULL_REQUEST/comments?per_page=$page_size&page=$page") || return
    id=$(jq -r --arg marker "$marker" --arg login "$login" '
      map(select(if $login == "" then .user.type == "Bot" else .user.login == $login end))
      | map(select(.body // "" | startswith($marker))) | .[0].id // empty' <<<"$comments") || return
    if [[ $id ]] || (($(jq length <<<"$comments") < page_size)); then break; fi
  done
  echo "$id"
}

write_comment() {
  local id method=POST path=$issues/$PULL_REQUEST/comments
  id=$(find_comment) || return
  if [[ $id ]]; then method=PATCH path=$issues/comments/$id; fi
  jq --raw-input --slurp --arg marker "$marker" '{body: ($marker + "\n" + .)}' <"$REPORT" >"$REPORT.json" &&
    api "$method" "$path" --header "Content-Type: application/json" --data-binary "@$REPORT.json" >/dev/null
}

# A pull request from a fork has a read-only token. That must not change the verdict.
write_comment ||
  echo "::warning title=mcp-diff::Could not comment. That takes curl, jq and a token with pull-requests: write."
