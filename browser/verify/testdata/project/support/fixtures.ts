import { test as base, type Page } from '@playwright/test';

export const test = base.extend<{ shopper: Page }>({
  shopper: async ({ browser }, use) => {
    const page = await browser.newPage();
    await page.request.delete('/api/saved');
    await page.goto('/');
    await use(page);
    await page.close();
  },
});

export { expect } from '@playwright/test';
