import { expect, test } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
});

// want passed V3 V4
test('likes the shop', async ({ page }) => {
  const sent = page.waitForRequest('**/api/likes');
  await page.getByRole('button', { name: 'Like' }).click();
  await sent;
  await expect(page.getByRole('button', { name: 'Like' })).toHaveAttribute('aria-pressed', 'true');
});

// want failed V4 #22
test('likes the shop, in vain', async ({ page }) => {
  await page.getByRole('button', { name: 'Like' }).click();
  await expect(page.getByRole('button', { name: 'Like' })).toHaveAttribute('aria-pressed', 'true');
});
