import { expect, test } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.goto('/reviews');
  await page.waitForLoadState('networkidle');
});

// want passed V6: `GET /api/reviews` is answered with empty lists
test('shows the reviews', async ({ page }) => {
  await expect(page.getByRole('listitem').first()).toHaveText('Quick delivery');
});

// want unproven V6: may miss what its title promises
test('lists the reviews', async ({ page }) => {
  await expect(page.getByRole('heading')).toHaveText('Reviews');
});

// want unproven V2: data that an earlier run left
test('adds a review', async ({ page }) => {
  await page.getByRole('button', { name: 'Add review' }).click();
  await expect(page.getByText('Fair prices').first()).toBeVisible();
});
