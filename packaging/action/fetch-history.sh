#!/usr/bin/env bash
# A job's checkout is one commit without history. This fetches the BASE and HEAD commits with theirs.
set -euo pipefail

if [[ -z $BASE || -z $HEAD ]]; then
  echo "::error title=e2e-review::This action reviews a change. Run it on pull_request, merge_group or push."
  exit 2
fi

options=(--quiet --no-tags --no-recurse-submodules)
if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
  options+=(--unshallow)
fi

# The checkout may have kept no credentials. The empty value drops any that it did keep, as two headers are refused.
header="http.$GITHUB_SERVER_URL/.extraheader"
credentials=$(printf 'x-access-token:%s' "$GITHUB_TOKEN" | base64 | tr -d '\n')
export GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=$header GIT_CONFIG_VALUE_0='' \
  GIT_CONFIG_KEY_1=$header GIT_CONFIG_VALUE_1="Authorization: basic $credentials"

# The push that makes a branch has no commit before it, so the default branch stands in.
if [[ $BASE =~ ^0+$ ]]; then
  BASE=$(git ls-remote --exit-code origin HEAD | head -n 1 | cut -f 1)
fi
echo "base=$BASE" >>"$GITHUB_OUTPUT"

git fetch "${options[@]}" origin "$BASE" "$HEAD"

# A partial clone has yet to download the changed files, which the review itself never does.
git diff --shortstat "$BASE...$HEAD"
