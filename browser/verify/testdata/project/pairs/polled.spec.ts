import { expect, test } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
});

// want passed V3
test('opens the details', async ({ page }) => {
  await page.getByRole('button', { name: 'Open details' }).click();
  await expect.poll(() => page.getByTestId('details').isVisible()).toBe(true);
});

// want failed V1 #3
test('opens the details, in vain', async ({ page }) => {
  await page.getByRole('button', { name: 'Open details' }).click();
  await expect(() => page.getByTestId('details').isVisible()).toPass();
});
