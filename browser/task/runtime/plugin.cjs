// Lends a test's page to e2e-review, which sends it one command at a time through the files of a private folder.
const { existsSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { stripVTControlCharacters } = require('node:util');
const { ended, pending, watchNetwork } = require('../../capture/runtime/network.cjs');
const { nameWrite } = require('../../playwright/runtime/requests.cjs');
const { emitSecrets, secrets } = require('../../playwright/runtime/secrets.cjs');
const { caseOf, currentTest } = require('../../playwright/runtime/session.cjs');
const { markClosedRoots } = require('./blind-spots.cjs');
const { obey } = require('./commands.cjs');
const { confine, keptFrom } = require('./confinement.cjs');

/** @import { Expect, TestInfo } from '@playwright/test' */
/** @import { Page } from 'playwright-core' */

const navigationTimeout = 60_000;

/**
 * @param {string} file
 * @param {object} reply
 */
function send(file, reply) {
  const longestFirst = secrets().sort((a, b) => b.length - a.length);
  /** @type {(key: string, value: unknown) => unknown} */
  const masked = (_, value) =>
    typeof value === 'string' ? longestFirst.reduce((text, secret) => text.replaceAll(secret, '***'), stripVTControlCharacters(value)) : value;
  writeFileSync(`${file}.part`, JSON.stringify(reply, masked));
  renameSync(`${file}.part`, file);
}

/**
 * @param {string} file
 * @returns {Promise<import('./commands.cjs').Command>}
 */
async function receive(file) {
  while (!existsSync(file)) await sleep(20);
  return JSON.parse(readFileSync(file, 'utf8'));
}

/**
 * @param {Record<string, any>} fixtures
 * @returns {Record<string, string>} the locators that they hold, such as "tasksPage.summary", by how Playwright prints them
 */
function namedLocators(fixtures) {
  const named = Object.entries(fixtures).flatMap(([fixture, value]) =>
    Object.entries(value ?? {}).flatMap(([key, each]) => (typeof each?.ariaSnapshot === 'function' ? [[String(each), `${fixture}.${key}`]] : [])),
  );
  return Object.fromEntries(named);
}

/**
 * @param {Record<string, any>} fixtures
 * @returns {Record<string, number>} their classes' methods, such as "tasksPage.add", with how many parameters each needs
 */
function methodsOf(fixtures) {
  /** @type {Record<string, number>} */
  const methods = {};
  for (const [fixture, instance] of Object.entries(fixtures)) {
    for (let owner = Object.getPrototypeOf(instance ?? {}); owner && owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
      for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
        if (typeof value === 'function' && name !== 'constructor') methods[`${fixture}.${name}`] ??= value.length;
      }
    }
  }
  return methods;
}

/**
 * Does what Playwright does with a dialog that nobody listens for.
 * @param {Page} page
 * @returns {string[]} grows by the message of each that is dismissed
 */
function dismissDialogs(page) {
  /** @type {string[]} */
  const messages = [];
  /** @param {any} emitter */
  const listeners = (emitter) => emitter.listenerCount('dialog');
  page.on('dialog', (dialog) => {
    if (listeners(page) + listeners(page.context()) > 1) return;
    const isLeaving = dialog.type() === 'beforeunload';
    if (!isLeaving) messages.push(`${dialog.type()}(${JSON.stringify(dialog.message())})`);
    (isLeaving ? dialog.accept() : dialog.dismiss()).catch(() => {}); // it fails only when the page has gone
  });
  return messages;
}

const unansweredWrites = () => [...pending.keys()].map((each) => nameWrite(each.method(), each.url(), each.postData())).filter(Boolean);

/**
 * The body of each test of the spec that driver in spec.go prints.
 * @param {Page} page
 * @param {Expect} expect
 * @param {Record<string, unknown>} fixtures
 */
async function serve(page, expect, fixtures) {
  const test = /** @type {TestInfo} */ (currentTest());
  const { folder, timeout, variables } = /** @type {{ folder: string, timeout: number, variables: string[] | null }} */ (caseOf(test)?.plugin ?? {});
  test.setTimeout(0); // e2e-review keeps the time, and leaves some for the clean-up
  page.setDefaultTimeout(timeout);
  page.setDefaultNavigationTimeout(Math.max(timeout, navigationTimeout));
  emitSecrets();
  ended.length = 0;
  /** @type {string[]} */
  const thrown = [];
  page.on('pageerror', (error) => thrown.push(String(error)));
  const dismissed = dismissDialogs(page);

  const unset = (variables ?? []).filter((name) => process.env[name] === undefined);
  send(join(folder, '0.reply'), { unset, opened: page.url(), baseURL: test.project.use.baseURL, named: namedLocators(fixtures), methods: methodsOf(fixtures) });
  for (let number = 1; ; number++) {
    const command = await receive(join(folder, `${number}.command`));
    if (command.kind === 'end') return confine(page.context(), null);
    const reply = await obey(command, page, expect.configure({ timeout }));
    const news = { url: page.url(), sent: ended.splice(0), thrown: thrown.splice(0), unanswered: unansweredWrites() };
    send(join(folder, `${number}.reply`), { ...reply, ...news, dismissed: dismissed.splice(0), keptFrom });
  }
}

Object.assign(globalThis, { e2eReviewServe: serve });

/** @type {import('../../playwright/runtime/browser.cjs').Plugin} */
const plugin = {
  async onContext(context) {
    watchNetwork(context);
    await context.addInitScript(markClosedRoots);
  },
};

module.exports = plugin;
