const { expect, test } = require('@playwright/test');

test.beforeEach(async ({ page }) => {
  await page.goto('/');
});

// want passed V3 V4
test('deletes the draft', async ({ page }) => {
  await page.getByRole('button', { name: 'Delete draft' }).click();
  await page.getByRole('button', { name: 'Confirm' }).click();
  await expect(page.getByTestId('draft')).toBeHidden();
});

// want failed V3 #2
test('deletes the draft, in vain', async ({ page }) => {
  await page.getByRole('button', { name: 'Delete draft' }).click();
  await page.getByRole('button', { name: 'Confirm' }).click();
  await expect(page.getByRole('heading')).toHaveText('Shop');
});
