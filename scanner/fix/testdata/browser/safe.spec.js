// Each test has a safe repair. It passes on the healthy page before and after, and fails on the broken one after.
const { test, expect } = require('@playwright/test');

test.describe.only('safe', () => {
  test.beforeEach(async ({ page }) => { await page.goto('./'); });

  test('unawaited action', async ({ page }) => {
    page.locator('#save').click();
    await expect(page.locator('#state')).toHaveText('Saved');
  });
  test('unawaited assertion', async ({ page }) => {
    expect.poll(() => page.url()).toContain('signed-in');
    await expect(page.locator('h1')).toHaveText('Shop');
  });
  test('uncalled matcher', async ({ page }) => {
    expect(page.locator('#agree')).toBeChecked;
  });
  test('uncalled matcher, several matches', async ({ page }) => {
    expect(page.getByText('Offer')).toBeVisible;
  });
  test('truthy locator, several matches', async ({ page }) => {
    expect(page.getByText('Offer')).toBeTruthy();
  });
  test('truthy promise of visibility', async ({ page }) => {
    expect(page.locator('h2').isVisible()).toBeTruthy();
    await expect(page.locator('h1')).toHaveText('Shop');
  });
  test('truthy promise of a state', async ({ page }) => {
    await page.locator('#agree').waitFor();
    expect(page.locator('#agree').isChecked()).toBeTruthy();
    await expect(page.locator('h1')).toHaveText('Shop');
  });
  test('truthy promise of a value', async ({ page }) => {
    await page.locator('#name').waitFor();
    expect(page.locator('#name').inputValue()).toBeTruthy();
    await expect(page.locator('h1')).toHaveText('Shop');
  });
  test('visibility read once', async ({ page }) => {
    const shown = await page.locator('h2').isVisible();
    expect(shown).toBe(true);
  });
  test('visibility by selector', async ({ page }) => {
    expect.soft(await page.isVisible('h2')).toBe(true);
  });
  test('list read once', async ({ page }) => {
    expect(await page.locator('li').allTextContents()).toContain('Tea');
  });
  test('count read once', async ({ page }) => {
    expect(await page.locator('h2').count()).not.toBe(0);
  });
  test('value read once', async ({ page }) => {
    await page.locator('#name').waitFor();
    expect(await page.locator('#name').inputValue()).toMatch(/Ida/);
  });
  test('attribute read once', async ({ page }) => {
    await page.locator('#name').waitFor();
    expect(await page.locator('#name').getAttribute('value')).toMatch(/Ida/);
  });
  test('address by pattern', async ({ page }) => {
    expect(page.url()).toMatch(/signed-in/);
  });
  test('address by text', async ({ page }) => {
    expect(page.url()).toContain('signed-in');
  });
});
