import { expect, test } from '@playwright/test';

// want blocked: red to begin with at `blocked.spec.ts:6`
test('shows the basket', async ({ page }) => {
  await page.goto('/');
  expect(await page.title()).toBe('Basket');
});

// want blocked: skipped to begin with
test('shows the shop on a phone', async ({ page, isMobile }) => {
  test.skip(!isMobile);
  await expect(page).toHaveTitle('Shop');
});

// want blocked: inconclusive
test('copies the link, which a script then reads', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('button', { name: 'Copy link' }).click();
  const word = (await page.getByRole('status').innerText()).split(' ')[1].trim();
  expect(word).toBe('copied');
});
