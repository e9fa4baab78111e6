const { randomUUID } = require('node:crypto');
const { join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { secrets } = require('./secrets.cjs');
const { caseOf, currentTest, emit, folder } = require('./session.cjs');

const timeout = 10_000;

/**
 * Finds whatever shows a secret. The values are compared here, so that the page is never told them.
 * @param {import('playwright-core').Frame} frame
 */
async function secretsIn(frame) {
  const fields = frame.locator('input, textarea');
  const [text, values] = await fields.evaluateAll((/** @type {HTMLInputElement[]} */ elements) => [
    document.documentElement.textContent ?? '',
    elements.map(({ value }) => value),
  ]);
  return secrets().flatMap((secret) => [
    ...(text.includes(secret) ? [frame.getByText(secret)] : []),
    ...[...values].flatMap((value, index) => (value.includes(secret) ? [fields.nth(index)] : [])),
  ]);
}

/**
 * @param {import('playwright-core').Page} page
 * @param {import('playwright-core').PageScreenshotOptions} options
 */
async function maskedScreenshot(page, options) {
  const loaded = page.frames().filter((frame) => frame.url());
  const mask = (await Promise.all(loaded.map(secretsIn))).flat();
  return page.screenshot({ ...options, mask, timeout });
}

/** @param {import('playwright-core').Page} page */
async function shoot(page) {
  const path = join(folder, `${randomUUID()}.png`);
  await maskedScreenshot(page, { path });
  emit('screenshot', { name: path });
}

/**
 * Saves the last page of a context that is about to close, if that was asked for or the test has gone wrong.
 * A page that hangs or has crashed gives none.
 * @param {import('playwright-core').BrowserContext} context
 */
async function takeScreenshot(context) {
  const page = context.pages().at(-1);
  const test = currentTest();
  const isWanted = test && (caseOf(test)?.screenshot || test.status !== test.expectedStatus);
  if (page && isWanted) await tryToShoot(page);
}

/** @param {import('playwright-core').Page} page */
function tryToShoot(page) {
  return Promise.race([shoot(page).catch(() => {}), sleep(timeout, undefined, { ref: false })]);
}

module.exports = { maskedScreenshot, takeScreenshot, tryToShoot };
