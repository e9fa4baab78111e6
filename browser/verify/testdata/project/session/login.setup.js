const { test } = require('@playwright/test');

test('signs in', async ({ page }) => {
  require('../support/journal')('setup');
  await page.goto('/');
  await page.context().storageState({ path: '.auth/user.json' });
});
