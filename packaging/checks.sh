#!/usr/bin/env bash
# Sourced by the scripts that try an installed e2e-review.

export cannot_fail="expect(page.getByText('Welcome')).toBeTruthy();"
export can_fail="await expect(page.getByText('Welcome')).toBeVisible();"

# expect STATUS REGEX COMMAND...
expect() {
  local wanted=$1 text=$2 output status=0
  shift 2
  output=$("$@" 2>&1) || status=$?
  if [[ $status != "$wanted" || ! $output =~ $text ]]; then
    printf '%s\nwanted status %s and /%s/, but got status %s and:\n%s\n' "$*" "$wanted" "$text" "$status" "$output" >&2
    exit 1
  fi
}

# write_spec FILE ASSERTION puts the assertion at 5:3.
write_spec() {
  mkdir -p "${1%/*}"
  cat >"$1" <<SPEC
import { test, expect } from '@playwright/test';

test('shows the welcome message', async ({ page }) => {
  await page.goto('/');
  $2
});
SPEC
}
