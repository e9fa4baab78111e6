#!/usr/bin/env bash
# Checks that an installed e2e-review works, in a new project in the current folder.
#
#   packaging/try.sh VERSION-PATTERN COMMAND...
set -euo pipefail
pattern=$1
shift

# shellcheck source=packaging/checks.sh
source "$(dirname "$0")/checks.sh"

expect 0 "^e2e-review $pattern\$" "$@" version
write_spec "tests/home page.spec.ts" "$cannot_fail"
expect 1 'tests/home page.spec.ts:5:3' "$@" scan
write_spec "tests/home page.spec.ts" "$can_fail"
expect 0 ' 0 P0' "$@" scan "tests/home page.spec.ts"
expect 2 'does not exist' "$@" scan missing

# init gives a repository a hook that blocks a weakened test.
export GIT_AUTHOR_NAME=Test GIT_AUTHOR_EMAIL=test@example.com GIT_COMMITTER_NAME=Test GIT_COMMITTER_EMAIL=test@example.com
git init --quiet
expect 0 'Wrote .git/hooks/pre-commit' "$@" init --yes
git add tests
expect 0 ' 0 P0' git commit --message=Start
write_spec "tests/home page.spec.ts" "${can_fail%;}.catch(() => {});"
expect 1 ' 1 P0' git commit --all --message=Weaken
rm -rf .git
echo "works: $*"
