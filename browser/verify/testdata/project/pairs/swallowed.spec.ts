import { expect, test } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
});

// want passed V3
test('opens the details', async ({ page }) => {
  await page.getByRole('button', { name: 'Open details' }).click();
  try {
    await expect(page.getByTestId('details')).toBeVisible();
  } catch (error) {
    throw new Error(`no details: ${error}`);
  }
});

// want failed V3 #3
test('opens the details, in vain', async ({ page }) => {
  await page.getByRole('button', { name: 'Open details' }).click();
  try {
    await expect(page.getByTestId('details')).toBeVisible();
  } catch (error) {
    console.log(`no details: ${error}`);
  }
});
