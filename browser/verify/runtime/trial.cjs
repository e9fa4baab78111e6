// One test's run under its fault. The instrumented source tells it of each step.
const { caseOf, currentTest, emit, keepWorker } = require('../../playwright/runtime/session.cjs');

/** @import { TestInfo } from '@playwright/test' */

/** @typedef {{ status: number, type: string, body: string }} Answer */
/** @typedef {{ site: number, callers: number[] }} Target a call in the source, when it is reached through some others */

/**
 * @typedef {object} Fault
 * @property {'none' | 'negate' | 'omit' | 'reject' | 'drop' | 'empty' | 'remove'} kind
 * @property {Target[]} [targets] the proofs to negate, the steps whose element is removed, or else the title's action
 * @property {Target[]} [next] the action that ends the part of the test in which writes count as the title's action's
 * @property {Target[]} [echoes] assertions to skip once the fault is triggered
 * @property {Target[]} [optional] steps whose failure is then passed over
 * @property {Record<number, number>} [patience] by site, how many milliseconds a step may then take
 * @property {number} [timeout] for the whole test
 * @property {Record<string, Answer | null>} [answers] by the names of the requests to fault
 * @property {boolean} [awaitsWrite] whether the action is expected to send one
 * @property {number} [linger] how long the page may go on changing after a test that has passed
 * @property {boolean} [keepsWorker] whether the next test may use this worker although this one fails
 */

class Trial {
  /** @type {number[]} the sites that have begun and not ended */
  open = [];
  /** Whether a request that starts now counts as sent by the title's action. */
  isActing = false;
  isTriggered = false;
  hasWritten = false;
  hasThrown = false;
  /** @type {Promise<unknown>[]} */
  recordings = [];
  #onTrigger = () => {};
  /** @type {Promise<void>} */
  triggered = new Promise((resolve) => {
    this.#onTrigger = resolve;
  });

  /**
   * @param {TestInfo} test
   * @param {Fault} fault
   */
  constructor(test, fault) {
    this.test = test;
    this.fault = fault;
    if (fault.keepsWorker) keepWorker(test);
  }

  /**
   * @param {string} kind
   * @param {object} [data]
   */
  emit(kind, data) {
    emit(kind, { data }, this.test);
  }

  trigger() {
    if (!this.isTriggered) this.emit('triggered');
    this.isTriggered = true;
    this.#onTrigger();
  }

  /**
   * A helper may have other callers. Only the way that the plan names counts.
   * @param {number} site
   * @param {Target[]} [targets]
   */
  isAmong(site, targets = []) {
    return targets.some((target) => target.site === site && target.callers.every((caller) => this.open.includes(caller)));
  }
}

/** @type {WeakMap<TestInfo, Trial>} */
const trials = new WeakMap();

/** @returns {Trial | undefined} none outside a test, and in one that runs only for a later test's sake */
function currentTrial() {
  const test = currentTest();
  const fault = test && /** @type {Fault | undefined} */ (caseOf(test)?.plugin);
  if (!test || !fault) return undefined;
  if (!trials.has(test)) trials.set(test, new Trial(test, fault));
  return trials.get(test);
}

/** @typedef {Trial} RunningTrial */

module.exports = { currentTrial };
