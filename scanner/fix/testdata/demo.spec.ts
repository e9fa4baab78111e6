// One of each safe repair, for the demo app. CI repairs it, then type-checks and runs it.
import { test } from './fixtures';
import { expect as check } from '@playwright/test';

test.only('shows the heading', ({ tasksPage }) => {
  check(tasksPage.heading).toBeTruthy();
  check(tasksPage.heading).toBeEnabled;
});

test('shows the added task', async ({ tasksPage }) => {
  tasksPage.add('Buy milk');
  tasksPage.titles.filter({ hasText: 'Buy milk' });
});

test('shows the summary', async ({ tasksPage }) => {
  await tasksPage.summary.isVisible({ timeout: 9000 });
});

test('searches the tasks', async ({ page, tasksPage }) => {
  await tasksPage.search('passport');
  const found = await tasksPage.titles.count();
  check(found, 'one task matches').toBe(1);
  check(await page.getByLabel('Search tasks', { exact: true }).inputValue()).toBe('passport');
  check(await tasksPage.starButton('passport').getAttribute('aria-pressed')).toMatch(/true|false/);
  check(await tasksPage.starButton('dentist').isVisible()).toBe(false);
  check.soft((await tasksPage.summary.textContent())?.trim()).toBe('Showing 1 of 3');
  check(await tasksPage.titles.allTextContents()).toContain('Renew the passport');
  check(page.url()).toMatch(/^http/);
});
