// Carries out one command. All code in a command comes from the printer of package steps, which escapes every string.
const { capture, settle } = require('../../capture/runtime/page.cjs');
const { admitTarget } = require('../../playwright/runtime/hosts.cjs');
const { maskedScreenshot, tryToShoot } = require('../../playwright/runtime/screenshot.cjs');
const { emit } = require('../../playwright/runtime/session.cjs');
const { blindSpot, locate } = require('./blind-spots.cjs');
const { confine } = require('./confinement.cjs');
const { clickAt } = require('./pointing.cjs');

/** @import { Expect } from '@playwright/test' */
/** @import { Page } from 'playwright-core' */

/**
 * @typedef {object} Command the type of the same name in link.go
 * @property {'step' | 'read' | 'count' | 'look' | 'picture' | 'point' | 'poll' | 'confine' | 'shoot' | 'end'} kind
 * @property {string} code
 * @property {import('./blind-spots.cjs').Search | null} search
 * @property {string} address that the code opens, if any
 * @property {string} attribute
 * @property {{ x: number, y: number }} point
 * @property {import('./confinement.cjs').Bounds | null} bounds
 */

const captureTries = 3;
const snapshotTimeout = 10_000;

/** @param {any} error */
function isFaultOfApp(error) {
  const isFaultOfTask = /strict mode violation|while parsing|is not a valid selector|has been closed|crashed/.test(error.message);
  return !isFaultOfTask && (error.name === 'TimeoutError' || Boolean(error.matcherResult));
}

/**
 * @param {Command} command
 * @param {Page} page
 * @param {() => Promise<string | undefined>} act
 */
async function attempt({ search }, page, act) {
  if (search?.wantsAbsence) await settle(page); // nothing is on a page that has yet to render
  try {
    const value = await act();
    return { value, blindSpot: search?.wantsAbsence ? await blindSpot(page, search) : '' };
  } catch (/** @type {any} */ error) {
    if (!isFaultOfApp(error)) throw error;
    const isMissing = search && (await locate(search.target, page).count()) === 0;
    return { failure: error.message, blindSpot: isMissing ? await blindSpot(page, search) : '' };
  }
}

/**
 * It is sent to the page as text.
 * @param {HTMLInputElement} element
 * @param {string} attribute
 */
function read(element, attribute) {
  // biome-ignore lint/performance/useDomNodeTextContent: the text as it is shown, without what is hidden
  if (!attribute) return element.matches('input, textarea, select') ? element.value : (element.innerText ?? element.textContent).trim();
  const value = element.getAttribute(attribute);
  if (value === null) throw new Error(`the element has no attribute ${attribute}`);
  return value;
}

/**
 * The guard judges only a tab's first address, and a fixture may have opened that.
 * @param {string} address
 */
function refuseRemote(address) {
  const host = new URL(address, 'http://localhost').hostname;
  if (admitTarget(host)) return;
  emit('refused', { host });
  throw new Error(`${host} is not on this machine`);
}

/** @param {Page} page */
async function look(page) {
  for (let tries = 0; tries < captureTries; tries++) {
    await settle(page);
    const captured = await capture(page, []);
    if (captured) return { page: captured };
  }
  throw new Error('the page could not be read');
}

/**
 * @param {Command} command
 * @param {Page} page
 * @param {Expect} expect
 * @returns {Promise<object>} the type reply in link.go
 */
async function obey(command, page, expect) {
  const { kind, code, address, attribute, point, bounds } = command;
  try {
    if (kind === 'look') return await look(page);
    if (kind === 'read') return await attempt(command, page, () => locate(code, page).evaluate(read, attribute));
    if (kind === 'count') return { count: await locate(code, page).count() };
    if (kind === 'picture') return { picture: [...(await maskedScreenshot(page, { scale: 'css' }))] }; // as text, masking could garble it
    if (kind === 'point') return { step: await page.evaluate(clickAt, point) };
    if (kind === 'confine') await confine(page.context(), bounds);
    if (kind === 'shoot') await tryToShoot(page);
    if (kind !== 'step') return {};
    refuseRemote(address);
    const outcome = await attempt(command, page, () => new Function('page', 'expect', `return (async () => { ${code} })()`)(page, expect));
    return { ...outcome, snapshot: await page.locator('body').ariaSnapshot({ timeout: snapshotTimeout }).catch(() => '') };
  } catch (error) {
    return { problem: error instanceof Error ? error.message : String(error) };
  }
}

module.exports = { obey };
