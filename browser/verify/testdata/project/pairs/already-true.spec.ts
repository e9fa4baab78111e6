import { expect, test } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
});

// want passed V3
test('opens the details', async ({ page }) => {
  await page.getByRole('button', { name: 'Open details' }).click();
  await expect.soft(page.getByTestId('details')).toBeVisible();
});

// want failed V3 #2
test('opens the details, in vain', async ({ page }) => {
  await page.getByRole('button', { name: 'Open details' }).click();
  await expect(page.getByTestId('details')).toHaveText('Ships in two days');
});
