// A test that lasts until e2e-review releases it. Meanwhile the web server and what the setup has made stay in place.
const { existsSync } = require('node:fs');
const { join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { emit, folder, requireOfRunner } = require('./session.cjs');

// These describe this run or this worker. The rest may come from the setup, for the tests to read.
const ownVariable = /^(PW_|PWTEST_|E2E_REVIEW_|TEST_(WORKER|PARALLEL)_INDEX$|FORCE_COLOR$|DEBUG_COLORS$)/;

requireOfRunner('playwright/test').test('holds the app up', async () => {
  const variables = Object.entries(process.env).filter(([name]) => !ownVariable.test(name));
  require('./secrets.cjs').emitSecrets();
  emit('holding', { values: variables.map(([name, value]) => `${name}=${value}`) });
  while (!existsSync(join(folder, 'release'))) await sleep(50);
});
