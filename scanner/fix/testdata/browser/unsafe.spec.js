// Each test has a suggestion that would change its result on the page that its title starts with.
const { test, expect } = require('@playwright/test');

test.beforeEach(async ({ page }) => { await page.goto('./'); });

test('healthy: a click that a dialog blocks', async ({ page }) => {
  const dialog = page.waitForEvent('dialog');
  page.locator('#ask').click();
  await (await dialog).accept();
  await expect(page.locator('#state')).toHaveText('Asked');
});
test('healthy: an assertion that the next action makes true', async ({ page }) => {
  expect(page.locator('#state')).toHaveText('Saved');
  await page.locator('#save').click();
  await page.waitForTimeout(2000);
});
test('healthy: an element that is slow to come', async ({ page }) => {
  expect(await page.locator('#late').textContent()).toContain('Report');
});
test('healthy: an element that is never visible', async ({ page }) => {
  expect(page.locator('meta[name=description]')).toBeTruthy();
});
test('healthy: a locator that says nothing of what to expect', async ({ page }) => {
  page.getByText('Salary');
});
test('healthy: a read that says nothing of what to expect', async ({ page }) => {
  await page.getByText('Salary').isVisible();
});
test('broken: an element that shows and goes', async ({ page }) => {
  expect(await page.getByText('Salary').isVisible()).toBe(false);
});
test('broken: a list that holds too much for a moment', async ({ page }) => {
  expect(await page.locator('li').allTextContents()).not.toEqual(['Salary']);
});
test('broken: a count that is too high for a moment', async ({ page }) => {
  expect(await page.locator('#save, #salary').count()).toBe(1);
});
