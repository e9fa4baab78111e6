#!/usr/bin/env bash
# Turns the action's inputs into a command line, without letting a shell read them.
set -euo pipefail

case $GITHUB_EVENT_NAME in
  push | merge_group) command=(scan "--diff=$BASE...$HEAD" --format=github) ;; # there is no pull request to comment on
  *) command=(comment) ;;
esac
[[ -z $FAIL_ON ]] || command+=("--fail-on=$FAIL_ON")
if [[ -n ${MODELS:-} && ${HAS_NO_SECRETS:-} == true ]]; then
  notice="This is the static review alone. No model was asked, because a pull request from a fork or from Dependabot gets no secrets."
  echo "::notice title=e2e-review::$notice"
  printf '> %s\n\n' "$notice" >>"$GITHUB_STEP_SUMMARY"
else
  while read -r model; do
    [[ -z $model ]] || command+=("--model=$model")
  done <<<"${MODELS:-}"
fi
command+=(--)
while read -r path; do
  [[ -z $path ]] || command+=("$path")
done <<<"$PATHS"

exec "$E2E_REVIEW" "${command[@]}"
