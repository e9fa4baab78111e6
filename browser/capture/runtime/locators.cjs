// Remembers how each locator was built, and where.
const { AsyncLocalStorage } = require('node:async_hooks');
const { join } = require('node:path');
const { framesOf } = require('../../playwright/runtime/stack.cjs');

/** @import { Page } from 'playwright-core' */

/**
 * @typedef {object} Link one call in a locator's chain
 * @property {string} method
 * @property {unknown[]} args
 * @property {{ file: string, line: number }[]} stack
 * @property {any} receiver
 * @property {any} result
 */

const builders = /^(locator|getBy\w+|filter|first|last|nth|and|or|visible|within|describe|frameLocator|contentFrame|owner)$/;

const ownScripts = ['capture', 'plugin'].map((name) => join(__dirname, '..', '..', name, 'runtime'));

/** @type {WeakMap<object, Link[]>} */
const chains = new WeakMap();

/** Set while Playwright, or this plugin, makes calls of its own. */
const untraced = new AsyncLocalStorage();

/** @returns {Link['stack']} the callers outside packages and this plugin, innermost first */
function callers() {
  return framesOf(new Error().stack ?? '').filter(({ file }) => !file.includes('node_modules') && !ownScripts.some((folder) => file.startsWith(folder)));
}

/**
 * Puts `around` in the place of some of a class's methods, for the calls that a test makes.
 * @param {object} instance
 * @param {RegExp} names
 * @param {(receiver: any, method: string, args: any[], call: () => any) => unknown} around
 */
function intercept(instance, names, around) {
  const prototype = Object.getPrototypeOf(instance);
  for (const method of Object.getOwnPropertyNames(prototype).filter((name) => names.test(name))) {
    const original = prototype[method];
    prototype[method] = function (/** @type {any[]} */ ...args) {
      const call = () => original.apply(this, args);
      return untraced.getStore() ? call() : around(this, method, args, () => untraced.run(true, call));
    };
  }
}

/** @param {object} locator */
const linksOf = (locator) => chains.get(locator) ?? [];

/** @param {Page} page any one, to find the classes by */
function traceLocators(page) {
  for (const instance of [page, page.mainFrame(), page.locator('a'), page.frameLocator('a')]) {
    intercept(instance, builders, (receiver, method, args, call) => {
      const result = call();
      chains.set(result, [...linksOf(receiver), { method, args, stack: callers(), receiver, result }]);
      return result;
    });
  }
}

/**
 * @param {any} value an argument
 * @returns {unknown} as much of it as JSON can hold
 */
function plain(value) {
  if (value instanceof RegExp) return { regexp: value.source, flags: value.flags };
  if (typeof value !== 'object' || value === null) return value;
  if (Object.getPrototypeOf(value) !== Object.prototype) return null;
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, plain(each)]));
}

/**
 * @param {Link} link
 * @returns {object} the type of the same name in heal/record.go
 */
function describeLink({ method, args, stack }) {
  const options = args.find((arg) => arg && Object.getPrototypeOf(arg) === Object.prototype);
  const { name, hasText, exact } = /** @type {Record<string, unknown>} */ (options ?? {});
  const isText = typeof args[0] === 'string' || args[0] instanceof RegExp;
  return { method, stack, first: isText ? plain(args[0]) : undefined, name: plain(name), hasText: plain(hasText), exact: exact === true };
}

module.exports = { callers, describeLink, intercept, linksOf, traceLocators, untraced };
