#!/usr/bin/env bash
# Turns the action's inputs into a command line, without letting a shell read them.
set -euo pipefail

case $GITHUB_EVENT_NAME in
  push | merge_group) command=(scan "--diff=$BASE...$HEAD" --format=github) ;; # there is no pull request to comment on
  *) command=(comment) ;;
esac
[[ -z $FAIL_ON ]] || command+=("--fail-on=$FAIL_ON")
command+=(--)
while read -r path; do
  [[ -z $path ]] || command+=("$path")
done <<<"$PATHS"

exec "$E2E_REVIEW" "${command[@]}"
