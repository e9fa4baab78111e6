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

// want blocked: trip over what an earlier run left
test('shows the shop to its first visitor', async ({ page, request }) => {
  expect(await (await request.get('/api/saved')).json()).not.toContain('/api/visits');
  await request.post('/api/visits');
  await page.goto('/');
  await expect(page.getByRole('heading')).toHaveText('Shop');
});

test.describe(() => {
  // want blocked: ffmpeg is not installed
  test('shows the shop on film', async ({ browser }, { outputDir }) => {
    const page = await browser.newPage({ recordVideo: { dir: outputDir } });
    await page.goto('/');
    await expect(page).toHaveTitle('Shop');
  });
});
