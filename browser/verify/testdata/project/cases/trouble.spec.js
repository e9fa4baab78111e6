const { spawn } = require('node:child_process');
const { appendFileSync, readFileSync } = require('node:fs');
const { expect, test } = require('@playwright/test');

test('never ends', async ({ page }) => {
  test.setTimeout(0);
  await page.goto('/');
  // Like a daemon, it leaves the process group of whatever started it. Its connection lasts as long as it does.
  const daemon = `require('node:http').get('${process.env.WATCHER}/daemon')`;
  spawn('sh', ['-c', `"${process.execPath}" -e "${daemon}" &`], { detached: true, stdio: 'ignore' });
  await page.goto(`${process.env.WATCHER}/browser`, { timeout: 0 });
  await expect(page).toHaveTitle('Shop');
});

test('passes only twice', async () => {
  appendFileSync('count', 'x');
  expect(readFileSync('count').length).toBeLessThan(3);
});

test('passes each time', async () => {
  expect(readFileSync('package.json', 'utf8')).toContain('shop');
});
