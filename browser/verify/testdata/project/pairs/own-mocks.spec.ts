import { expect, test } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
});

// want passed V3 V4
test('places an order', async ({ page }) => {
  await page.route('**/api/orders/*', (route) => route.fulfill({ json: { message: 'Order mocked' } }));
  await page.getByRole('button', { name: 'Place order' }).click();
  await expect(page.getByRole('status')).toHaveText('Order mocked');
});

// want failed V4 #22
test('places an order, in vain', async ({ page }) => {
  await page.route('**/api/orders/*', (route) => route.fulfill({ json: { message: 'Order mocked' } }));
  await page.getByRole('button', { name: 'Place order' }).click();
  await expect(page.getByRole('status')).not.toBeEmpty();
});
