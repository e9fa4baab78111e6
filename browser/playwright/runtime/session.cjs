// The link between e2e-review and one Playwright run: settings come in as JSON, events go out as JSON lines.
const { appendFileSync, readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { join } = require('node:path');

/** @import { TestInfo } from '@playwright/test' */

/**
 * @typedef {object} Case how one test is to run
 * @property {unknown} plugin the plugin's settings for it
 * @property {boolean} screenshot
 */

/**
 * @typedef {object} Settings
 * @property {Record<string, string>} overlay text to load in place of a file's own, by real path
 * @property {string} pluginScript empty if there is no plugin
 * @property {Record<string, Case>} cases by the test's ID
 * @property {Record<string, string[]>} titles for each project, regular expressions that choose its tests
 * @property {boolean} hold whether to start what those projects need instead, and keep it running
 * @property {boolean} allowRemote
 * @property {string[] | null} hosts other machines that may receive writes
 * @property {string} chromium the browser to use whatever the project says
 * @property {string} spareChromium the browser to use when Playwright's own is not installed
 * @property {string[] | null} secretVariables those whose values are masked, whatever their names
 */

const folder = process.env.E2E_REVIEW_RUN ?? '';

/** @type {Settings} */
const settings = JSON.parse(readFileSync(join(folder, 'settings.json'), 'utf8'));

/** Loads the copy of a package that the project's test runner uses. */
const requireOfRunner = createRequire(createRequire(process.env.E2E_REVIEW_PLAYWRIGHT ?? '').resolve('playwright/package.json'));

/** @returns {TestInfo | undefined} the test that this process is running, if any */
function currentTest() {
  if (!process.env.TEST_WORKER_INDEX) return undefined;
  try {
    return requireOfRunner('playwright/test').test.info();
  } catch {
    return undefined; // between tests
  }
}

/**
 * Gives a test the same ID in every run and repetition.
 * @param {string} project
 * @param {string[]} titlePath from its file on
 */
const idOf = (project, titlePath) => JSON.stringify([project, ...titlePath]);

/** @param {TestInfo} test */
const caseOf = (test) => /** @type {Case | undefined} */ (settings.cases[idOf(test.project.name, test.titlePath)]);

/**
 * @param {string} kind
 * @param {object} [details]
 * @param {TestInfo} [about] by default, the test that is running
 */
function emit(kind, details, about = currentTest()) {
  const test = about && idOf(about.project.name, about.titlePath);
  appendFileSync(join(folder, 'events.jsonl'), `${JSON.stringify({ kind, test, ...details })}\n`);
}

/**
 * Playwright replaces the worker and its browser after a failure that it did not expect, which costs more than most
 * tests. So a failure is made an expected one, and events tell what the test itself declares.
 * @param {TestInfo} test
 */
function keepWorker(test) {
  if (Object.getOwnPropertyDescriptor(test, 'expectedStatus')?.get) return;
  let declared = test.expectedStatus;
  emit('declared', { expected: declared }, test);
  Object.defineProperty(test, 'expectedStatus', {
    get: () => (test.status === 'failed' ? 'failed' : declared),
    set(status) {
      declared = status;
      emit('declared', { expected: declared }, test);
    },
  });
}

module.exports = { caseOf, currentTest, emit, folder, idOf, keepWorker, requireOfRunner, settings };
