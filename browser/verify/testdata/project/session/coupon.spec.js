const { expect, test } = require('@playwright/test');

test('enters a coupon', async ({ page }) => {
  console.log(`using ${process.env.SHOP_TOKEN}`);
  await page.goto(process.env.SHOP_PATH);
  await page.getByLabel('Coupon').fill(process.env.COUPON_SECRET);
  await expect(page.getByLabel('Coupon')).toHaveValue(process.env.COUPON_SECRET);
});
