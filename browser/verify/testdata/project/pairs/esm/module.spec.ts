import { expect, test } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
});

// want passed V3
test('opens the details', async ({ page }) => {
  await page.getByRole('button', { name: 'Open details' }).click();
  await expect(async () => {
    expect(await page.getByTestId('details').isVisible()).toBe(true);
  }).toPass();
});

// want failed V3 #2
test('opens the details, in vain', async ({ page }) => {
  await page.getByRole('button', { name: 'Open details' }).click();
  await expect(page.getByTestId('details')).toBeAttached();
});
