// Looks at the pages that are open in this worker.
const { createHash } = require('node:crypto');
const { setTimeout: sleep } = require('node:timers/promises');

/** @import { BrowserContext, Page } from 'playwright-core' */
/** @import { RunningTrial as Trial } from './trial.cjs' */

/** @type {Map<BrowserContext, Trial | undefined>} the open ones, each with the trial that made it */
const contexts = new Map();

/**
 * @param {BrowserContext} context
 * @param {Trial} [trial]
 */
function trackContext(context, trial) {
  contexts.set(context, trial);
  context.on('close', () => contexts.delete(context));
}

/**
 * Asks each page something. One that hangs, navigates or closes gives no answer.
 * @template T
 * @param {(page: Page) => Promise<T>} ask
 */
function askPages(ask) {
  const longest = 5000;
  const pages = [...contexts.keys()].flatMap((context) => context.pages());
  return Promise.all(pages.map((page) => Promise.race([ask(page).catch(() => {}), sleep(longest, undefined, { ref: false })])));
}

/** @returns {Promise<number>} how many milliseconds the pages now take to answer a locator */
async function roundTrip() {
  const started = Date.now();
  await askPages((page) => page.locator(':root').count());
  return Date.now() - started;
}

/** This function is sent to the page as text, so it must stand alone. */
function describePage() {
  const markup = document.documentElement.outerHTML.replace(/<(script|style|head)\b[\s\S]*?<\/\1>/g, '');
  return location.href + document.title + markup;
}

/** @returns {Promise<string>} the same for pages that have the same address and markup; empty if that is unknown */
async function digestPages() {
  const pages = await askPages((page) => page.evaluate(describePage));
  return pages.length > 0 && pages.every(Boolean) ? createHash('sha256').update(pages.join()).digest('hex') : '';
}

/**
 * Says whether a page has outlived an earlier test, whose faults could then reach this one.
 * @param {Trial} trial
 */
function sharesPage(trial) {
  return [...contexts].some(([context, maker]) => maker !== trial && context.pages().length > 0);
}

module.exports = { digestPages, roundTrip, sharesPage, trackContext };
