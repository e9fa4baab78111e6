const { join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { secrets } = require('./secrets.cjs');
const { folder } = require('./session.cjs');

const timeout = 3000;

/**
 * Covers whatever shows a secret. The values are compared here, so that the page is never told them.
 * @param {import('playwright-core').Page} page
 */
async function shoot(page) {
  const fields = page.locator('input, textarea');
  const [text, values] = await fields.evaluateAll((/** @type {HTMLInputElement[]} */ elements) => [
    document.documentElement.textContent ?? '',
    elements.map(({ value }) => value),
  ]);
  const mask = secrets().flatMap((secret) => [
    ...(text.includes(secret) ? [page.getByText(secret)] : []),
    ...[...values].flatMap((value, index) => (value.includes(secret) ? [fields.nth(index)] : [])),
  ]);
  await page.screenshot({ mask, path: join(folder, `worker-${process.env.TEST_WORKER_INDEX}.png`), timeout });
}

/**
 * Saves the last page of a context that is about to close. A page that hangs or has crashed gives none.
 * @param {import('playwright-core').BrowserContext} context
 */
async function takeScreenshot(context) {
  const page = context.pages().at(-1);
  if (page) await Promise.race([shoot(page).catch(() => {}), sleep(timeout, undefined, { ref: false })]);
}

module.exports = { takeScreenshot };
