import { test, expect } from '@playwright/test';

test('shows the welcome message', async ({ page }) => {
  await page.goto('/');
  await page.waitForTimeout(500);
  await expect(page.getByText('Welcome back')).toBeVisible();
});
