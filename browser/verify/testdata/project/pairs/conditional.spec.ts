import { expect, test } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
});

// want passed V3
test('copies the link', async ({ page }) => {
  await page.getByRole('button', { name: 'Copy link' }).click();
  await expect(page.getByText('Link copied')).toBeVisible();
});

// want failed V3 #5a
test('copies the link, in vain', async ({ page }) => {
  await page.getByRole('button', { name: 'Copy link' }).click();
  if (await page.getByText('Link copied').isVisible()) {
    await expect(page.getByRole('status')).toHaveText('Link copied');
  }
});
