const dns = require('node:dns');
const { defineConfig } = require('@playwright/test');

// elsewhere.test looks like another machine, and leads to this one: here for Node, below for the browser.
for (const resolver of [dns, dns.promises]) {
  const { lookup } = resolver;
  resolver.lookup = (host, ...rest) => lookup(host === 'elsewhere.test' ? '127.0.0.1' : host, ...rest);
}

// As dotenv would.
process.env.SHOP_TOKEN = ['from', 'the', 'config'].join('-');

const origin = `http://127.0.0.1:${process.env.PORT}`;

module.exports = defineConfig({
  expect: { timeout: 10_000 },
  timeout: 90_000,
  workers: 1,
  globalSetup: './support/global-setup.js',
  use: {
    baseURL: process.env.BASE_URL ?? origin,
    video: 'on', // it would need ffmpeg
    launchOptions: { args: ['--host-resolver-rules=MAP elsewhere.test 127.0.0.1', '--disable-background-networking'] },
  },
  projects: [
    { name: 'pairs', testDir: 'pairs' },
    { name: 'cases-in-webkit', testDir: 'cases', use: { browserName: 'webkit' } },
    { name: 'cases', testDir: 'cases' },
    { name: 'setup', testDir: 'session', testMatch: '*.setup.js', teardown: 'teardown' },
    { name: 'teardown', testDir: 'session', testMatch: '*.teardown.js' },
    { name: 'session', testDir: 'session', dependencies: ['setup'], use: { storageState: '.auth/user.json' } },
  ],
  webServer: { command: 'node app/server.js', url: origin },
});
