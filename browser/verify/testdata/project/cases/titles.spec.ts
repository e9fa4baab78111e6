import { expect, type Page, test } from '@playwright/test';

async function chooseDepartment(page: Page, name: string) {
  await page.getByLabel('Department').selectOption(name);
  await expect(page.getByLabel('Department')).toHaveValue(name);
}

test.beforeEach(async ({ page }) => {
  await page.goto('/catalogue#offers');
});

// The click on the second button is all that waits for the first to take effect.
// want passed V3
test('signing out brings the first button back', async ({ page }) => {
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(page.getByRole('button', { name: 'Sign in' })).toBeVisible();
});

// want passed V6: The title may not be about that action
test('shows the kettle', async ({ page }) => {
  await page.getByLabel('Search').fill('Kettle');
  await expect(page.getByRole('listitem').first()).toHaveText('Kettle');
});

// want unproven V2: the title promises no change
test('counts the stock regardless of the filter', async ({ page }) => {
  await expect(page.getByText('2 products in stock')).toBeVisible();
  await chooseDepartment(page, 'Kitchen');
  await expect(page.getByText('2 products in stock')).toBeVisible();
});

// want unproven V2: The page ends up the same either way
test('sorts by name', async ({ page }) => {
  await page.getByRole('button', { name: 'Sort by name' }).click();
  await expect(page.getByRole('listitem')).toHaveText(['Kettle', 'Spade']);
});

// want failed V3 #2: is left out of `chooseDepartment(page, 'Kitchen')`
test('filters the products by department', async ({ page }) => {
  await chooseDepartment(page, 'Kitchen');
  await expect(page.getByText('Kettle')).toBeVisible();
});

// want unproven V2: only reads back
test('takes a search term', async ({ page }) => {
  await page.getByLabel('Search').fill('Kettle');
  await expect(page.getByLabel('Search')).toHaveValue('Kettle');
});

// want unproven V2: requires no content
test('lists the offers', async ({ page }) => {
  expect(await page.locator('#offers li').count()).toEqual(0);
});

// want failed V1 #5a: never reached
test('shows the price of an offer', async ({ page }) => {
  if (await page.locator('#offers li').isVisible()) {
    await expect(page.locator('#offers li')).toHaveText('Half price');
  }
});

// want failed V1 #3: failed or was not waited for
test('shows the offer of the day', async ({ page }) => {
  try {
    await expect(page.getByText('Offer of the day')).toBeVisible({ timeout: 100 });
  } catch {
    console.log('no offer');
  }
});

// want failed V6 #5a: is taken off the page
test('shows the stock', async ({ page }) => {
  if (await page.getByText('in stock').isVisible()) {
    await expect(page.getByText('in stock')).toContainText('2');
  }
});

// want unproven V2: which is no check of its outcome
test('sorts by department, which a script then reads', async ({ page }) => {
  await page.getByLabel('Department').selectOption('Kitchen');
  const name = await page.evaluate(() => document.querySelector('li[hidden]')!.id);
  expect(name).toBe('spade');
});

// want passed V3: may mean an earlier action
test('signs the visitor in, twice', async ({ page }) => {
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByRole('button', { name: 'Sign out' })).toBeVisible();
  await page.reload();
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByText('Kettle')).toBeVisible();
});

// want unproven V2: also holds of none
test('every listitem has a name', async ({ page }) => {
  for (const item of await page.getByRole('listitem').all()) {
    await expect(item).toHaveText(/\w/);
  }
});
