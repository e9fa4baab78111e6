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
echo "works: $*"
