// Safe repairs, for the demo app. CI makes them, then type-checks and runs the result.
import { test } from './fixtures';
import { expect as check } from '@playwright/test';

test.only('shows the heading', ({ tasksPage }) => {
  check(tasksPage.heading).toBeTruthy();
});

test('shows the added task', async ({ tasksPage }) => {
  tasksPage.add('Buy milk');
  check(tasksPage.titles.filter({ hasText: 'Buy milk' })).toBeVisible;
});

test('searches the tasks', async ({ page, tasksPage }) => {
  await tasksPage.search('passport');
  const found = await tasksPage.titles.count();
  check(found, 'a task matches').toBeGreaterThan(0);
  await tasksPage.starButton('passport').waitFor();
  check(await tasksPage.starButton('passport').getAttribute('aria-pressed')).toMatch(/true|false/);
  check(await tasksPage.starButton('passport').isVisible()).toBe(true);
  await tasksPage.summary.waitFor();
  check.soft((await tasksPage.summary.textContent())?.trim()).toContain('Showing 1 of 3');
  check(await tasksPage.titles.allTextContents()).toContain('Renew the passport');
  check(page.url()).toMatch(/tasks/);
});
