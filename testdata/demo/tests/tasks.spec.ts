import { expect, test } from './fixtures';

test('adds a task', async ({ tasksPage }) => {
  await tasksPage.add('Buy milk');
  await tasksPage.expectListed('Buy milk');
});

test('stars a task', async ({ tasksPage }) => {
  const star = tasksPage.starButton('Book the dentist');
  await star.click();
  await expect(star).toHaveAttribute('aria-pressed', 'true');
});

test('searches tasks by title', async ({ page, tasksPage }) => {
  await tasksPage.search('passport');
  await page.waitForTimeout(500);
  await expect(tasksPage.titles).toHaveText(['Renew the passport']);
});

test('shows a summary of the list', async ({ tasksPage }) => {
  expect(await tasksPage.summary.textContent()).toBe('Showing 3 of 3');
});
