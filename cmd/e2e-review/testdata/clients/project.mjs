import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export const program = process.env.E2E_REVIEW ?? 'e2e-review';

export const helper = `import { expect, Page } from '@playwright/test';
export async function expectSaved(page: Page) {
  await expect(page.getByText('Saved')).toHaveText('Saved');
}
`;

export const spec = `import { test, expect } from '@playwright/test';
import { expectSaved } from './helper';
test('saves the note', async ({ page }) => {
  await page.goto('/');
  await page.getByTestId('save').click();
  await expectSaved(page);
});
`;

// makeProject commits a clean suite in a folder whose name needs escaping in a URI.
export function makeProject(t) {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), 'e2e-review-')));
  t.after(() => rmSync(parent, { recursive: true }));
  const root = join(parent, 'my café');
  const write = (name, text) => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  };
  write('tests/helper.ts', helper);
  write('tests/note.spec.ts', spec);
  const git = (...args) => execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd: root });
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--message', 'Add a suite');
  return { root, write, git };
}
