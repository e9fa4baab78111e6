import { defineConfig } from '@playwright/test';

const baseURL = `http://127.0.0.1:${process.env.PORT ?? 4310}`;

export default defineConfig({
  testDir: './tests',
  forbidOnly: !!process.env.CI,
  use: {
    baseURL,
    // Unset, Playwright starts the browser that `npx playwright install` fetched.
    launchOptions: { executablePath: process.env.CHROMIUM_PATH },
  },
  projects: [{ name: 'chromium', use: { browserName: 'chromium' } }],
  webServer: {
    command: 'node app/server.js',
    url: `${baseURL}/login`,
    reuseExistingServer: !process.env.CI,
  },
});
