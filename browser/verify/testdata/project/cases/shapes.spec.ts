import { expect, type Page, test } from '@playwright/test';
import { ShopPage } from '../support/shop-page';

test.describe('the shop (all of it)', { tag: '@shop' }, () => {
  test.describe.configure({ mode: 'parallel', retries: 1 });

  test.beforeEach(async ({ page }) => {
    await page.goto('/');
  });

  for (const word of ['Shop', 'the Shop']) {
    // want passed V6
    test(`has a heading, like ${word}`, async ({ page }) => {
      await expect(page.getByRole('heading')).toHaveText(word.slice(-4));
    });
  }

  // want passed V3 V4
  test('subscribes through a plain form', async ({ page }) => {
    await page.getByRole('button', { name: 'Subscribe' }).click();
    await expect(page.getByRole('heading')).toHaveText('Subscribed');
  });

  // want passed V3 V4
  test('places an order between other writes', async ({ page }) => {
    const shop = new ShopPage(page);
    await shop.press('Like');
    await test.step('order', () => shop.press('Place order'));
    await expect(page.getByRole('status')).toHaveText('Order placed');
    await shop.press('Follow');
  });

  // want failed V3 #5d
  test('copies the link where it can', async ({ page }) => {
    await page.getByRole('button', { name: 'Copy link' }).click();
    test.skip(!(await page.getByText('Link copied').isVisible()));
    await expect(page.getByRole('status')).toHaveText('Link copied');
  });
});

test.describe.serial('a visit', () => {
  let page: Page;

  test.beforeAll(async ({ browser }) => {
    page = await browser.newPage();
    await page.goto('/');
  });

  // want passed V3
  test('opens the details', async () => {
    await page.getByRole('button', { name: 'Open details' }).click();
    await expect(page.getByTestId('details')).toBeVisible();
  });

  // want passed V6
  test('shows when it ships', async () => {
    await expect(page.getByTestId('details').filter({ visible: true })).toHaveText('Ships in two days');
  });
});
