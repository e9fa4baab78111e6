#!/usr/bin/env bash
# Turns the action's inputs into a command line, without letting a shell read them.
set -euo pipefail

command=(comment)
[[ -z $FAIL_ON ]] || command+=("--fail-on=$FAIL_ON")
command+=(--)
while read -r path; do
  [[ -z $path ]] || command+=("$path")
done <<<"$PATHS"

exec "$E2E_REVIEW" "${command[@]}"
