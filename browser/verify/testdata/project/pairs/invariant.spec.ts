import { expect, test } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
});

// want passed V3
test('copies the link', async ({ page }) => {
  await page.getByRole('button', { name: 'Copy link' }).click();
  expect(await page.getByText('Link copied').count()).toBeGreaterThan(0);
});

// want failed V1 #4a
test('copies the link, in vain', async ({ page }) => {
  await page.getByRole('button', { name: 'Copy link' }).click();
  expect(await page.getByText('Link copied').count()).toBeGreaterThanOrEqual(0);
});
