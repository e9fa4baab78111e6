// Records each step of a test, and captures the page at one that fails or stalls.
const { setTimeout: sleep } = require('node:timers/promises');
const { caseOf, currentTest, emit } = require('../../playwright/runtime/session.cjs');
const { callers, describeLink, intercept, linksOf, traceLocators, untraced } = require('../../capture/runtime/locators.cjs');
const { isQuietFor } = require('../../capture/runtime/network.cjs');
const { capture } = require('../../capture/runtime/page.cjs');

/** @import { TestInfo } from '@playwright/test' */
/** @import { Locator, Page } from 'playwright-core' */

/**
 * @typedef {object} Step
 * @property {number} number
 * @property {TestInfo} test
 * @property {string} kind
 * @property {Page} page
 * @property {Locator} [locator]
 * @property {boolean} wantsAbsence
 * @property {boolean} [hasEnded]
 */

const kinds = {
  action: /^(blur|check|clear|click|dblclick|dispatchEvent|dragTo|fill|focus|hover|press|pressSequentially|scrollIntoViewIfNeeded|selectOption|selectText|setChecked|setInputFiles|tap|type|uncheck)$/,
  check: /^(_expect|waitFor|waitForSelector)$/,
  read: /^(all|allInnerTexts|allTextContents|boundingBox|count|getAttribute|innerHTML|innerText|inputValue|textContent|is(Checked|Disabled|Editable|Enabled|Hidden|Visible)|\$\$?|\$\$?eval)$/,
  goto: /^goto$/,
};
const readsThatNeverWait = /^(all\w*|count|isHidden|isVisible|\$\$?|\$\$eval)$/;

// An element that has not come after this long, on a page that loads nothing, is unlikely to come at all.
const stall = 2500;
const mostCaptures = 12;
const mostStepsCaptured = 80;

/** @type {WeakMap<TestInfo, { steps: Step[], captures: number, isObserved?: boolean }>} */
const records = new WeakMap();

/** @param {TestInfo} test */
function recordOf(test) {
  const record = records.get(test) ?? { steps: [], captures: 0 };
  records.set(test, record);
  return record;
}

/**
 * @param {Locator} locator
 * @returns {Promise<boolean>} false if that cannot be told
 */
const findsNothing = (locator) => untraced.run(true, () => locator.count()).then((count) => count === 0, () => false);

/** @param {TestInfo} test */
const isRed = ({ status }) => status === 'failed' || status === 'timedOut';

/**
 * @param {TestInfo} test
 * @returns {{ hurries?: boolean, capturesAll?: boolean }}
 */
const settingsOf = (test) => /** @type {any} */ (caseOf(test)?.plugin) ?? {};

/** @param {TestInfo} test */
const capturesAll = (test) => settingsOf(test).capturesAll || recordOf(test).isObserved;

/** Has the page captured at each further step of the running test. */
function captureFromNow() {
  const test = currentTest();
  if (test) recordOf(test).isObserved = true;
}

/** @param {Step} step */
async function captureAt({ number, page, locator, test }) {
  if (recordOf(test).captures++ >= (capturesAll(test) ? mostStepsCaptured : mostCaptures) && !isRed(test)) return;
  const captured = await capture(page, locator ? linksOf(locator) : []);
  if (captured) emit('page', { data: { step: number, ...captured } }, test);
}

/**
 * Captures the page of a failed test for its last step, which may still be waiting or may have read too little.
 * @param {TestInfo} test
 * @param {Page} page
 */
async function captureSuspect(test, page) {
  const last = recordOf(test).steps.at(-1);
  if (last && (!last.hasEnded || last.kind === 'read')) await captureAt(last);
  emit('last-page', { data: await capture(page, []) }, test);
}

/**
 * Waits until a step's element is overdue. Then it fails the step, if the run is a hurried one.
 * @param {Step} step
 * @param {Locator} locator
 * @param {AbortSignal} signal
 */
async function watch(step, locator, signal) {
  await sleep(stall, undefined, { signal });
  while (!isQuietFor(stall / 2)) await sleep(100, undefined, { signal });
  if (settingsOf(step.test).hurries && (await findsNothing(locator)) && !signal.aborted) {
    emit('hurried', {}, step.test);
    return;
  }
  if (!signal.aborted) await captureAt(step); // a context that outlives the test is not captured as it closes
  await new Promise(() => {});
}

/**
 * @param {string} method
 * @param {any[]} args
 */
function asksForAbsence(method, args) {
  const { isNot, expectedNumber, state } = args.at(-1) ?? {};
  if (method !== '_expect') return state === 'hidden' || state === 'detached' || method === 'isHidden';
  const isAbsence = ['to.be.hidden', 'to.be.detached'].includes(args[0]) || (args[0] === 'to.have.count' && expectedNumber === 0);
  return isAbsence ? !isNot : isNot && /^to\.be\.(visible|attached|in\.viewport)$/.test(args[0]);
}

/**
 * @param {Step} step
 * @param {string} method
 * @param {any[]} args
 * @param {Promise<any>} result
 */
async function follow(step, method, args, result) {
  const { locator, number, test } = step;
  const ended = new AbortController();
  const overdue = new Error(`${locator} finds nothing`);
  const mayStall = locator && !step.wantsAbsence && (method === '_expect' || !args.at(-1)?.timeout);
  let held = false;
  try {
    const value = await Promise.race([result, ...(mayStall ? [watch(step, locator, ended.signal).then(() => Promise.reject(overdue))] : [])]);
    held = method !== '_expect' || value.matches !== Boolean(args[1].isNot);
    return value;
  } finally {
    ended.abort();
    step.hasEnded = true;
    const mayMiss = step.wantsAbsence || readsThatNeverWait.test(method);
    const isEmpty = held && mayMiss && locator && (await findsNothing(locator));
    if (!held) await captureAt(step);
    emit('step-ended', { data: { number, held, isEmpty } }, test);
  }
}

/**
 * Captures the page while a step's element is on it: before an action, and after anything else.
 * @param {Step} step
 * @param {Locator} locator
 * @param {() => Promise<any>} call
 */
async function callAndCapture(step, locator, call) {
  if (step.kind === 'action') {
    await untraced.run(true, () => locator.first().waitFor({ timeout: stall / 2 })).catch(() => {}); // the action says what is wrong
    await captureAt(step);
    return call();
  }
  const value = await call();
  await captureAt(step);
  return value;
}

/**
 * @param {string} kind
 * @param {any} receiver a page or a locator
 * @param {string} method
 * @param {any[]} args
 * @param {() => Promise<any>} call
 */
function trace(kind, receiver, method, args, call) {
  const test = currentTest();
  if (!test) return call();
  const isPage = typeof receiver.mainFrame === 'function';
  const locator = isPage ? (kind === 'goto' ? undefined : receiver.locator(args[0])) : receiver;
  const { steps } = recordOf(test);
  /** @type {Step} */
  const step = { number: steps.length + 1, test, kind, page: isPage ? receiver : receiver.page(), locator, wantsAbsence: asksForAbsence(method, args) };
  steps.push(step);
  const links = locator && linksOf(locator).map(describeLink);
  const data = { number: step.number, kind, method, links, stack: callers(), wantsAbsence: step.wantsAbsence, locator: locator?.toString() };
  emit('step', { data: { ...data, ...(method === '_expect' && { method: args[0] }), ...(kind === 'goto' && { url: args[0] }) } }, test);
  const isWatched = locator && !step.wantsAbsence && capturesAll(test);
  return follow(step, method, args, isWatched ? callAndCapture(step, locator, call) : call());
}

let isTracing = false;

/** @param {Page} page any one, to find the classes by */
function traceSteps(page) {
  if (isTracing) return;
  isTracing = true;
  for (const [kind, names] of Object.entries(kinds)) {
    intercept(page.locator('a'), names, (...call) => trace(kind, ...call));
    intercept(page, names, (receiver, method, args, call) => (method === '_expect' ? call() : trace(kind, receiver, method, args, call)));
  }
  traceLocators(page);
}

module.exports = { captureFromNow, captureSuspect, isRed, traceSteps };
