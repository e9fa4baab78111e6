import { expect, test } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
});

// want passed V3
test('opens the details', async ({ page }) => {
  await page.getByRole('button', { name: 'Open details' }).click();
  await page.getByTestId('details').waitFor();
});

// want failed V1 #8b
test('opens the details, in vain', async ({ page }) => {
  await page.getByRole('button', { name: 'Open details' }).click();
  await page.getByTestId('details').isVisible();
});
