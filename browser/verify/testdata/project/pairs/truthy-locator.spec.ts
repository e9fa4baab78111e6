import { expect, test } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
});

// want passed V3
test('copies the link', async ({ page }) => {
  await page.getByRole('button', { name: 'Copy link' }).click();
  expect(await page.getByText('Link copied').isVisible()).toBeTruthy();
});

// want failed V1 #4f
test('copies the link, in vain', async ({ page }) => {
  await page.getByRole('button', { name: 'Copy link' }).click();
  expect(page.getByText('Link copied')).toBeTruthy();
});
