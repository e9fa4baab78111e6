// Follows an assertion with its negation. e2e-review knows the negation's failure by this file in its stack.
const { emit } = require('../../playwright/runtime/session.cjs');

// The assertion has only just held. Waiting longer would merely let a passing state, such as a toast, go away.
const timeout = 100;

/** @typedef {string | unknown[]} Link a property that is read, or the arguments of a call */

/**
 * @param {any} value
 * @param {Link[]} chain
 */
function replay(value, chain) {
  let receiver;
  for (const link of chain) {
    [receiver, value] = [value, typeof link === 'string' ? value[link] : Reflect.apply(value, receiver, link)];
  }
  return value;
}

/**
 * @param {Link[]} subject such as ['soft', [locator], 'not']
 * @param {string} matcher
 * @param {any[]} args
 * @returns {Link[]}
 */
function negate(subject, matcher, args) {
  /** @param {Link} link */
  const hurried = (link) =>
    typeof link === 'string' ? link : link.map((arg) => (isOptions(arg) ? { ...arg, timeout } : arg));
  const opposite = subject.includes('not') ? subject.filter((link) => link !== 'not') : [...subject, 'not'];
  // Only Playwright's own waiting matchers take options: elsewhere an object with a timeout is the user's data.
  const waits = /^to(Be[A-Z]|Have(?!Property)|Contain(Text|Class)|MatchAria)/.test(matcher);
  const ending = matcher === 'toPass' ? [{ timeout }] : waits ? hurried(args) : args;
  return ['configure', [{ timeout }], ...(subject[0] === 'poll' ? opposite.map(hurried) : opposite), matcher, ending];
}

/**
 * @param {unknown} value
 * @returns {value is object}
 */
function isOptions(value) {
  return typeof value === 'object' && value !== null && 'timeout' in value;
}

/**
 * Runs `negation` once `result` has been fulfilled, without making a synchronous assertion asynchronous.
 * @param {unknown} result
 * @param {() => unknown} negation
 */
function follow(result, negation) {
  const held = () => emit('held');
  const run = () => {
    emit('triggered');
    const outcome = negation();
    return outcome instanceof Promise ? outcome.then(held) : held();
  };
  return result instanceof Promise ? result.then(run) : run();
}

/**
 * Stands in for `expect`: it records the chain up to the matcher, then runs it twice.
 * @param {any} expect
 * @param {Link[]} chain
 * @returns {unknown}
 */
function negating(expect, chain = []) {
  return new Proxy(() => {}, {
    get: (_, name) => negating(expect, [...chain, String(name)]),
    apply(_, __, args) {
      const [subject, matcher] = [chain.slice(0, -1), chain.at(-1)];
      const isMatcher = typeof matcher === 'string' && !['soft', 'poll', 'configure', 'extend'].includes(matcher);
      if (!isMatcher) return negating(expect, [...chain, args]);
      return follow(replay(expect, [...chain, args]), () => replay(expect, negate(subject, matcher, args)));
    },
  });
}

/** @param {unknown} result of a wait or an outside assertion, which has no `.not` */
function refuted(result) {
  return follow(result, () => {
    throw new Error('e2e-review made this proof fail');
  });
}

module.exports = { negating, refuted };
