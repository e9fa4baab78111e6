import { test, expect } from '@playwright/test';

test('shows the welcome message', async ({ page }) => {
  await page.goto('/');
  await expect(page.getByText('Welcome back')).toBeVisible();
});
