// Waits for the element of an action, and takes away that of a check.

/** @import { Locator } from 'playwright-core' */
/** @import { RunningTrial as Trial } from './trial.cjs' */

const worksWhenHidden = ['dispatchEvent', 'press', 'pressSequentially', 'setInputFiles', 'type'];

/**
 * @param {any} receiver
 * @param {any[]} args
 * @returns {Locator | undefined} none for the keyboard, the mouse, a handle or a whole page
 */
function elementOf(receiver, [selector]) {
  if (typeof receiver?.evaluateAll === 'function') return receiver;
  return typeof receiver?.locator === 'function' && typeof selector === 'string' ? receiver.locator(selector) : undefined;
}

/**
 * Waits as an action would, since the steps after it rely on that wait too.
 * @param {unknown} receiver
 * @param {string} method
 * @param {any[]} args
 */
async function awaitElement(receiver, method, args) {
  const { force, timeout } = args.at(-1) ?? {};
  const element = elementOf(receiver, args)?.first();
  const isHiddenAllowed = force || worksWhenHidden.includes(method);
  await element?.waitFor({ state: isHiddenAllowed ? 'attached' : 'visible', timeout });
  if (element && !isHiddenAllowed && !(await element.isEnabled({ timeout }))) await element.click({ trial: true, timeout });
}

/**
 * Removes whatever a locator finds, also the matches that move up to the place of a removed one.
 * @param {Locator} locator
 * @returns {Promise<boolean>} whether there was any
 */
async function removeAll(locator) {
  const mostRounds = 100;
  /** @param {Element[]} elements */
  const remove = (elements) => {
    const content = elements.flatMap((element) => (element.contains(document.body) ? [...document.body.childNodes] : [element]));
    for (const node of content) node.remove();
    return content.length;
  };
  let rounds = 0;
  while (rounds < mostRounds && (await locator.evaluateAll(remove)) > 0) rounds++;
  return rounds > 0;
}

/**
 * Lets a step see its element arrive, removes that, and makes the step again.
 * @param {Trial} trial
 * @param {() => unknown} call
 * @param {any} receiver
 * @param {string} method
 * @param {any[]} args
 */
async function takeAway(trial, call, receiver, method, args) {
  if (method !== 'toHaveScreenshot') await call(); // a second screenshot would be compared with another file
  const element = elementOf(receiver, args) ?? receiver.locator(/title/i.test(method) ? 'head > title' : 'body > *');
  if (await removeAll(element)) trial.trigger();
  const result = await call();
  if (await removeAll(element)) trial.emit('came-back');
  return result;
}

module.exports = { awaitElement, takeAway };
