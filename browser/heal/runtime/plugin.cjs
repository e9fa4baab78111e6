// Records what a test does, and what its pages do, so that a failure can be explained.
const { tryToShoot } = require('../../playwright/runtime/screenshot.cjs');
const { caseOf, currentTest, emit, keepWorker } = require('../../playwright/runtime/session.cjs');
const { watchNetwork } = require('../../capture/runtime/network.cjs');
const { capture, settle } = require('../../capture/runtime/page.cjs');
const { captureFromNow, captureSuspect, isRed, traceSteps } = require('./steps.cjs');

/** @import { BrowserContext } from 'playwright-core' */

/** @type {Set<BrowserContext>} */
const contexts = new Set();

const lastPage = () => [...contexts].flatMap((context) => context.pages()).at(-1);

/**
 * Captures the page once it has come to rest. An observed test calls this before and after its action.
 * @param {'before' | 'after'} moment
 * @param {Record<string, unknown>} [variables] the test's own
 */
async function observe(moment, variables) {
  if (variables) emit('variables', { data: Object.fromEntries(Object.entries(variables).filter(([, value]) => typeof value === 'string')) });
  const page = lastPage();
  if (page) await settle(page);
  emit(moment, { data: page && (await capture(page, [])) });
  captureFromNow();
}

Object.assign(globalThis, { e2eReviewObserve: observe });

/** @type {import('../../playwright/runtime/browser.cjs').Plugin} */
const plugin = {
  async onContext(context) {
    const opener = currentTest();
    if (opener && /** @type {any} */ (caseOf(opener)?.plugin)?.keepsWorker) keepWorker(opener);
    contexts.add(context);
    context.on('close', () => contexts.delete(context));
    context.on('page', traceSteps);
    context.pages().forEach(traceSteps);
    watchNetwork(context);

    const close = context.close.bind(context);
    context.close = async (options) => {
      const [test, page] = [currentTest(), context.pages().at(-1)];
      if (test && page && isRed(test)) await captureSuspect(test, page);
      if (test && page && isRed(test) && test.status === test.expectedStatus) await tryToShoot(page); // Playwright sees nothing amiss
      return close(options);
    };
  },
};

module.exports = plugin;
