// Captures a page: its ARIA snapshot, its elements, and which of them each link of a locator finds.
const { setTimeout: sleep } = require('node:timers/promises');
const { describeElements, listElements } = require('./elements.cjs');
const { untraced } = require('./locators.cjs');
const { isQuietFor } = require('./network.cjs');

/** @import { Locator, Page } from 'playwright-core' */
/** @import { Link } from './locators.cjs' */

const timeout = 10_000;

/**
 * @param {any} found a locator, or a frame locator
 * @returns {found is Locator}
 */
const isLocator = (found) => typeof found.evaluateAll === 'function';

/** @param {Locator} probe finds the test id "a", and so tells which attribute the project has chosen */
const testIdAttribute = (probe) => /\[([\w-]+)=/.exec(/** @type {any} */ (probe)._selector)?.[1];

/**
 * @param {Page} page
 * @param {Link[]} links
 */
async function describe(page, links) {
  const lastFrame = links.map(({ result }) => isLocator(result)).lastIndexOf(false);
  const frame = links[lastFrame]?.result ?? links[0]?.receiver ?? page;
  /** @type {Locator} */
  const root = (isLocator(frame) ? page : frame).locator(':root');
  const all = await root.evaluateHandle(listElements, undefined, { timeout: timeout / 4 });
  /** @type {(found: Element[], elements: Element[]) => number[]} */
  const places = (found, elements) => found.map((element) => elements.indexOf(element));
  const matches = links.map(({ result }, index) => (index > lastFrame ? result.evaluateAll(places, all) : null));
  const [elements, snapshot, ...found] = await Promise.all([all.evaluate(describeElements), root.locator('body').ariaSnapshot(), ...matches]);
  return { url: page.url(), testIdAttribute: testIdAttribute(page.getByTestId('a')), snapshot, elements, matches: found };
}

/**
 * @param {Page} page
 * @param {Link[]} links
 * @returns {Promise<object | undefined>} the type Page in page.go; nothing for one that hangs, navigates or has closed
 */
function capture(page, links) {
  const described = untraced.run(true, () => describe(page, links)).catch(() => undefined);
  return Promise.race([described, sleep(timeout, undefined, { ref: false })]);
}

/**
 * Waits until a page has loaded nothing and stayed the same for a while, or for as long as that is worth.
 * @param {Page} page
 */
async function settle(page) {
  const [rest, deadline] = [700, Date.now() + timeout / 2];
  for (let last; Date.now() < deadline; await sleep(rest)) {
    const content = await page.content().catch(() => undefined);
    if (content && content === last && isQuietFor(rest / 2)) return;
    last = content;
  }
}

module.exports = { capture, settle };
