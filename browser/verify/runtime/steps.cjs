// The `e2eReview` global, which the instrumented source calls around each step and at both ends of a test.
const { setTimeout: sleep } = require('node:timers/promises');
const { awaitElement, takeAway } = require('./elements.cjs');
const { followByNegation, interceptMatcher, refute } = require('./matchers.cjs');
const { awaitWrites } = require('./network.cjs');
const { digestPages, roundTrip, sharesPage } = require('./pages.cjs');
const { currentTrial } = require('./trial.cjs');

/** @import { RunningTrial as Trial } from './trial.cjs' */

/**
 * @typedef {object} Step
 * @property {Trial} trial
 * @property {number} site
 * @property {number[]} callers
 * @property {number} started
 * @property {boolean} isOptional
 * @property {boolean} isToFail it is a proof without a negation, and must fail after it has held
 */

/**
 * Lets `around` decide how the next method call on a receiver is made.
 * @param {any} receiver
 * @param {(call: () => unknown, method: string, args: any[]) => Promise<unknown>} around
 */
function interceptMethod(receiver, around) {
  /** @type {(_: object, method: string) => (...args: unknown[]) => Promise<unknown>} */
  const get = (_, method) => (...args) => around(() => receiver[method](...args), method, args);
  return receiver && new Proxy({}, { get });
}

/**
 * Watches the title's action, or leaves it out. Either way, its element is waited for first.
 * @param {Trial} trial
 * @param {unknown} receiver
 */
function act(trial, receiver) {
  return interceptMethod(receiver, async (call, method, args) => {
    await awaitElement(receiver, method, args);
    trial.emit('before', await digestPages(trial));
    if (trial.fault.kind === 'omit') return trial.trigger();
    trial.isActing = true;
    return await call();
  });
}

/**
 * @param {Trial} trial
 * @param {unknown} receiver of the first action after the primary assertion
 */
function moveOn(trial, receiver) {
  return interceptMethod(receiver, async (call) => {
    await awaitWrites(trial);
    trial.isActing = false;
    return await call();
  });
}

/**
 * @param {Trial} trial
 * @param {any} subject the `expect` of an assertion, or the receiver of a read or a wait
 */
function withoutElement(trial, subject) {
  if (typeof subject !== 'function') {
    return interceptMethod(subject, (call, method, args) => takeAway(trial, call, subject, method, args));
  }
  return interceptMatcher(subject, ({ call, actual, matcher }) => takeAway(trial, call, actual, matcher, []));
}

/**
 * Fails a step that has had its time since the fault was triggered. A slow machine or a busy page earns it more.
 * @param {Step} step
 * @param {Promise<unknown>} result
 */
function hurry({ trial, site }, result) {
  const patience = trial.fault.patience?.[site];
  if (!patience) return result;
  const error = new Error(`Still waiting after ${patience} ms, which is several times as long as without the fault`);
  error.name = 'TimeoutError';
  const ended = new AbortController();
  const expiry = async () => {
    await trial.triggered;
    await sleep(patience, undefined, { signal: ended.signal });
    await sleep(4 * (await roundTrip()), undefined, { signal: ended.signal });
    throw error;
  };
  return Promise.race([result, expiry()]).finally(() => ended.abort());
}

/**
 * @param {Step} step
 * @param {boolean} held
 */
function close({ trial, site, callers, started }, held) {
  trial.open.splice(trial.open.lastIndexOf(site), 1);
  if (trial.fault.kind === 'none') trial.emit('step-ended', { site, callers, held, milliseconds: Date.now() - started });
}

/**
 * A helper may give a promise with methods of its own, which a derived one would lack.
 * @param {unknown} value
 * @returns {value is Promise<unknown>}
 */
function isPlainPromise(value) {
  return value instanceof Promise && value.constructor === Promise && Object.keys(value).length === 0;
}

module.exports = {
  /** Comes first in a test's body. */
  start() {
    const trial = currentTrial();
    const timeout = trial?.fault.timeout;
    if (timeout) trial.test.setTimeout(Math.min(timeout, trial.test.timeout || timeout));
  },

  /**
   * @param {number} site
   * @param {boolean} canNegate
   * @returns {Step | undefined}
   */
  begin(site, canNegate) {
    const trial = currentTrial();
    if (!trial) return undefined;
    const { kind, targets, optional } = trial.fault;
    const callers = [...trial.open];
    const isToFail = kind === 'negate' && !canNegate && trial.isAmong(site, targets);
    trial.open.push(site);
    if (kind === 'none') trial.emit('step-began', { site, callers });
    return { trial, site, callers, started: Date.now(), isOptional: trial.isAmong(site, optional), isToFail };
  },

  /**
   * @param {number} site
   * @param {any} subject the `expect` of an assertion, or the receiver of any other step
   */
  subject(site, subject) {
    const trial = currentTrial();
    if (!trial) return subject;
    const { kind, targets, next, echoes } = trial.fault;
    if (trial.isAmong(site, targets)) {
      if (kind === 'negate') return typeof subject === 'function' ? followByNegation(trial, subject) : subject;
      return kind === 'remove' ? withoutElement(trial, subject) : act(trial, subject);
    }
    if (trial.isTriggered && trial.isAmong(site, echoes)) return interceptMatcher(subject, async () => {});
    return trial.isActing && trial.isAmong(site, next) ? moveOn(trial, subject) : subject;
  },

  /**
   * @param {Step | undefined} step
   * @param {unknown} result
   */
  end(step, result) {
    if (!step) return result;
    const outcome = step.isToFail ? refute(step.trial, result) : result;
    if (!isPlainPromise(outcome)) {
      close(step, true);
      return outcome;
    }
    return hurry(step, outcome).then(
      (value) => {
        close(step, true);
        return value;
      },
      (error) => {
        close(step, false);
        if (!step.isOptional || !step.trial.isTriggered) throw error;
        step.trial.emit('passed-over', { site: step.site });
      },
    );
  },

  /**
   * @param {unknown} error that ends a test's body
   * @returns {never}
   */
  fail(error) {
    const trial = currentTrial();
    if (trial) trial.hasThrown = true;
    throw error;
  },

  /** Comes last in a test's body. */
  async finish() {
    const trial = currentTrial();
    if (!trial || trial.hasThrown) return;
    await awaitWrites(trial);
    if (trial.fault.linger) await sleep(trial.fault.linger);
    trial.isActing = false;
    trial.emit('after', await digestPages(trial));
    if (sharesPage(trial)) trial.emit('shares-page');
  },
};
