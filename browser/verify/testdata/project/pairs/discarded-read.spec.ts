import { expect, test } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
});

// want passed V2 V3
test('opens the details', async ({ page }) => {
  await page.getByRole('button', { name: 'Open details' }).click();
  await page.getByTestId('details').waitFor({ timeout: 2500 });
});

// want failed V1 V3 #8b
test('opens the details, in vain', async ({ page }) => {
  await page.getByRole('button', { name: 'Open details' }).click();
  await page.getByTestId('details').isVisible();
});
