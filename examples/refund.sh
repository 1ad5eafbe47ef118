#!/usr/bin/env bash
# Has a person approve a refund, with curl and jq. It needs COUNTERSIGN_URL and COUNTERSIGN_TOKEN.
set -euo pipefail
: "${COUNTERSIGN_URL:?}" "${COUNTERSIGN_TOKEN:?}"

# ask PATH [BODY]. The token goes through a pipe, because other accounts can read a command line.
ask() {
  local answer
  answer=$(curl --silent --show-error --fail-with-body "$COUNTERSIGN_URL/v1/actions$1" \
    --header @- ${2:+--json "$2"} <<<"Authorization: Bearer $COUNTERSIGN_TOKEN") ||
    { jq --raw-output .message <<<"$answer" >&2 && exit 1; }
  printf '%s\n' "$answer"
}

field() { jq --raw-output --compact-output "$1" <<<"$reply"; }

args='{"order": "A-1", "amount": 40}'
reply=$(ask "" "{\"kind\": \"tool.refund\", \"args\": $args}")
while [[ $(field .action.state) == staged ]]; do
  reply=$(ask "/$(field .action.id)?wait=50")
done
if [[ $(field .action.state) != approved ]]; then
  field .message
  exit
fi
[[ $(field .action.edited_by) == null ]] || args=$(field .action.args)

# Only an answer to this lets the refund go ahead, so never retry it.
ask "/$(field .action.id)/redeem" "$(field '{hash: .action.hash}')" >/dev/null
jq --raw-output '"Refunding \(.amount) for \(.order)"' <<<"$args"
ask "/$(field .action.id)/report" '{"outcome": "applied"}' | jq --raw-output .message
