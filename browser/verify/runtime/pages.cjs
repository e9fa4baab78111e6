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

/** @param {string} text */
function digest(text) {
  return createHash('sha256').update(text).digest('base64url').slice(0, 12);
}

/**
 * Counts each word, and under the empty name all of them. Those with digits count only there, as two can agree by chance.
 * @param {string} text
 */
function countWords(text) {
  const words = text.match(/[\p{L}\p{N}_-]+/gu) ?? [];
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const word of words) if (!/\d/.test(word)) counts.set(word, (counts.get(word) ?? 0) + 1);
  return { '': words.length, ...Object.fromEntries([...counts].map(([word, count]) => [digest(word), count])) };
}

/**
 * @param {Trial} trial
 * @returns {Promise<{ page?: string, words?: object }>} the same for pages that have the same address and markup; empty if that is unknown
 */
async function digestPages(trial) {
  const pages = await askPages((page) => page.evaluate(describePage));
  if (pages.length === 0 || !pages.every(Boolean)) return {};
  return { page: digest(pages.join()), words: trial.fault.linger ? countWords(pages.join()) : undefined };
}

/**
 * Says whether a page has outlived an earlier test, whose faults could then reach this one.
 * @param {Trial} trial
 */
function sharesPage(trial) {
  return [...contexts].some(([context, maker]) => maker !== trial && context.pages().length > 0);
}

module.exports = { digestPages, roundTrip, sharesPage, trackContext };
