// The `e2eReview` global, which the patched test calls.
const { setTimeout: sleep } = require('node:timers/promises');
const { negating, refuted } = require('./negation.cjs');
const { emit, settings } = require('../../playwright/runtime/session.cjs');

/** @typedef {{ status: number, type: string, body: string }} Answer */

/**
 * @typedef {object} Fault
 * @property {'' | 'negate' | 'omit' | 'reject' | 'drop'} kind
 * @property {number} callers how many calls lead from the test to the faulted code
 * @property {string} write the name of the write to reject or drop
 * @property {Answer | null} answer what that write got in the first run
 */

const fault = /** @type {Fault} */ (settings.plugin ?? {});

// A request is announced a moment after the step that sent it has returned.
const requestLag = 100;
// How long a step that depends on the faulted action may look for its element.
const followUpTimeout = 3000;

/** @type {Set<number>} */
const enteredCallers = new Set();
let reached = false;
let triggered = false;
let acting = false;
let movingOn = false;

// A helper may have other callers. Only the way that the test takes to it is faulted.
function isTarget() {
  const onTheWay = enteredCallers.size === fault.callers;
  if (onTheWay && !reached) emit('reached');
  reached ||= onTheWay;
  return onTheWay;
}

function trigger() {
  triggered = true;
  emit('triggered');
}

/**
 * Lets `around` decide how the next method call on a receiver is made.
 * @param {any} receiver
 * @param {(call: () => unknown) => Promise<unknown>} around
 */
function intercept(receiver, around) {
  /** @type {(_: object, method: string) => (...args: unknown[]) => Promise<unknown>} */
  const get = (_, method) => (...args) => around(() => receiver[method](...args));
  return receiver && new Proxy({}, { get });
}

module.exports = {
  fault,

  /** @param {number} caller */
  enter(caller) {
    enteredCallers.add(caller);
    return caller;
  },

  /**
   * @param {number} caller
   * @param {unknown} result of the call
   */
  through(caller, result) {
    const leave = () => reached && enteredCallers.delete(caller);
    if (result instanceof Promise) return result.finally(leave);
    leave();
    return result;
  },

  /** @param {any} expect */
  thenNegated: (expect) => (isTarget() ? negating(expect) : expect),

  /** @param {unknown} result of a proof that has no negation */
  thenFailing: (result) => (isTarget() ? refuted(result) : result),

  /** @param {unknown} receiver of the title's action */
  leftOut: (receiver) => (isTarget() ? intercept(receiver, async () => trigger()) : receiver),

  /** @param {unknown} receiver of the title's action, whose writes are recorded or faulted */
  watched(receiver) {
    if (!isTarget()) return receiver;
    return intercept(receiver, async (call) => {
      await sleep(requestLag);
      acting = true;
      return await call();
    });
  },

  /**
   * A confirmation that never opens must not end the test before its proof has had a say.
   * @param {unknown} receiver of an action between the title's action and the primary assertion
   */
  optional(receiver) {
    return intercept(receiver, async (call) => {
      if (!reached) return await call();
      const done = Promise.resolve(call());
      await Promise.race([done.catch(() => {}), sleep(followUpTimeout, undefined, { ref: false })]);
      return triggered ? undefined : await done;
    });
  },

  /** Marks the call that leads to the first action after the primary assertion. */
  moveOn() {
    movingOn = true;
  },

  /** @param {unknown} receiver of that action, which a helper may share with earlier ones */
  unwatched(receiver) {
    if (!movingOn) return receiver;
    movingOn = false;
    return intercept(receiver, async (call) => {
      await sleep(requestLag);
      acting = false;
      return await call();
    });
  },

  /** Whether a request that starts now counts as sent by the title's action. */
  isActing: () => acting,

  /**
   * Whether this write is the one to fault. Asking triggers the fault.
   * @param {'reject' | 'drop'} kind
   * @param {string} write
   */
  triggersFault(kind, write) {
    const hit = acting && fault.kind === kind && fault.write === write;
    if (hit) trigger();
    return hit;
  },
};
