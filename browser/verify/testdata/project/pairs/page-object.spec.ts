import { test } from '@playwright/test';
import { ShopPage } from '../support/shop-page';

test.beforeEach(async ({ page }) => {
  await page.goto('/');
});

// want passed V3
test('opens the details', async ({ page }) => {
  const shop = new ShopPage(page);
  await shop.press('Open details');
  await shop.expectDetails();
});

// want failed V3 #3
test('opens the details, in vain', async ({ page }) => {
  const shop = new ShopPage(page);
  await shop.press('Open details');
  await shop.checkDetails();
});
