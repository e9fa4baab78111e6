#!/usr/bin/env bash
# Checks that an installed e2e-review works, in a new project in the current folder.
#
#   packaging/try.sh VERSION-PATTERN COMMAND...
set -euo pipefail
pattern=$1
shift

expect() {
  local wanted=$1 text=$2 output status=0
  shift 2
  output=$("$@" 2>&1) || status=$?
  if [[ $status != "$wanted" || ! $output =~ $text ]]; then
    printf '%s\nwanted status %s and /%s/, but got status %s and:\n%s\n' "$*" "$wanted" "$text" "$status" "$output" >&2
    exit 1
  fi
}

write_spec() {
  mkdir -p tests
  cat >"tests/home page.spec.ts" <<SPEC
import { test, expect } from '@playwright/test';

test('shows the welcome message', async ({ page }) => {
  await page.goto('/');
  $1
});
SPEC
}

expect 0 "^e2e-review $pattern\$" "$@" version
write_spec "expect(page.getByText('Welcome')).toBeTruthy();"
expect 1 'tests/home page.spec.ts:5:3' "$@" scan
write_spec "await expect(page.getByText('Welcome')).toBeVisible();"
expect 0 ' 0 P0' "$@" scan "tests/home page.spec.ts"
expect 2 'does not exist' "$@" scan missing
echo "works: $*"
