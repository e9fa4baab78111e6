// Stands in for `expect`, to run an assertion in another way or to follow it with its negation.

/** @import { RunningTrial as Trial } from './trial.cjs' */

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
 * @typedef {object} Assertion
 * @property {() => unknown} call runs it as it is written
 * @property {() => unknown} callNegated
 * @property {unknown} actual what `expect` was given
 * @property {string} matcher
 */

/**
 * Records the chain up to the matcher, and then lets `around` decide what runs.
 * @param {any} expect
 * @param {(assertion: Assertion) => unknown} around
 * @param {Link[]} chain
 * @returns {unknown}
 */
function interceptMatcher(expect, around, chain = []) {
  return new Proxy(() => {}, {
    get: (_, name) => interceptMatcher(expect, around, [...chain, String(name)]),
    apply(_, __, args) {
      const [subject, matcher] = [chain.slice(0, -1), chain.at(-1)];
      const isMatcher = typeof matcher === 'string' && !['soft', 'poll', 'configure', 'extend'].includes(matcher);
      if (!isMatcher) return interceptMatcher(expect, around, [...chain, args]);
      return around({
        call: () => replay(expect, [...chain, args]),
        callNegated: () => replay(expect, negate(subject, matcher, args)),
        actual: subject.filter((link) => Array.isArray(link)).at(-1)?.[0],
        matcher,
      });
    },
  });
}

/**
 * Runs `negation` once `result` has been fulfilled, without making a synchronous assertion asynchronous.
 * @param {Trial} trial
 * @param {unknown} result
 * @param {() => unknown} negation
 */
function follow(trial, result, negation) {
  const held = () => trial.emit('negation-held');
  const run = () => {
    trial.trigger();
    const outcome = negation();
    return outcome instanceof Promise ? outcome.then(held) : held();
  };
  return result instanceof Promise ? result.then(run) : run();
}

/**
 * @param {Trial} trial
 * @param {unknown} expect
 */
function followByNegation(trial, expect) {
  return interceptMatcher(expect, ({ call, callNegated }) => follow(trial, call(), callNegated));
}

/**
 * @param {Trial} trial
 * @param {unknown} result of a wait or an outside assertion, which has no `.not`
 */
function refute(trial, result) {
  const error = new Error('e2e-review made this proof fail'); // here, its stack still has the proof
  return follow(trial, result, () => {
    throw error;
  });
}

module.exports = { followByNegation, interceptMatcher, refute };
