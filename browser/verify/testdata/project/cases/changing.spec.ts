import { expect, test } from '@playwright/test';

// No two runs see the same markup.
test.beforeEach(async ({ page }) => {
  await page.goto('/catalogue');
  await page.locator('ul').evaluate((list) => (list.dataset.key = crypto.randomUUID().replaceAll('-', '')));
});

// want unproven V2: The page ends up the same either way
test('sorts by name', async ({ page }) => {
  await page.getByRole('button', { name: 'Sort by name' }).click();
  await expect(page.getByRole('listitem')).toHaveText(['Kettle', 'Spade']);
});

// want failed V3 #2: is left out
test('chooses a department', async ({ page }) => {
  await page.getByLabel('Department').selectOption('Kitchen');
  await expect(page.getByText('Kettle')).toBeVisible();
});
