const { test } = require('@playwright/test');

test('signs in', async ({ page }) => {
  await page.goto('/');
  await page.context().storageState({ path: '.auth/user.json' });
});
