// Takes charge of every browser context, however the project creates it.
const { forbids, guardSockets } = require('./guard.cjs');
const { takeScreenshot } = require('./screenshot.cjs');
const { emit, settings } = require('./session.cjs');

/** @import { BrowserContext, BrowserType, Page, Request, Route } from 'playwright-core' */
/** @typedef {(route: Route, request: Request) => unknown} Handler */

/**
 * @typedef {object} Plugin
 * @property {(context: BrowserContext) => Promise<void>} [onContext] is given each new context
 * @property {(route: Route, request: Request) => Promise<void> | undefined} [onRoute] comes ahead of every route
 *   handler, and returns a promise if it answers the request itself
 */

/** @type {Plugin} */
const plugin = settings.pluginScript ? require(settings.pluginScript) : {};

/** @type {WeakMap<Handler, Handler>} so that unroute finds the handler that route was given */
const supervised = new WeakMap();

/**
 * Puts the plugin ahead of a route handler, and the guard behind it.
 * @param {Handler} handler
 */
function supervise(handler) {
  /** @type {Handler} */
  const wrapper = (route, request) => {
    const answered = plugin.onRoute?.(route, request);
    if (answered) return answered;
    const proceed = Object.getPrototypeOf(route).continue.bind(route);
    route.continue = async (overrides) =>
      (await forbids(request, overrides)) ? route.abort('blockedbyclient') : proceed(overrides);
    return handler(route, request);
  };
  if (!supervised.has(handler)) supervised.set(handler, wrapper);
  return supervised.get(handler) ?? wrapper;
}

/** @param {BrowserContext | Page} owner */
function superviseRoutes(owner) {
  const [route, unroute] = [owner.route.bind(owner), owner.unroute.bind(owner)];
  owner.route = (url, handler, options) => route(url, supervise(handler), options);
  owner.unroute = (url, handler) => unroute(url, handler && supervise(handler));
}

/** @param {BrowserContext} context */
async function watchContext(context) {
  [context, ...context.pages()].forEach(superviseRoutes);
  context.on('page', superviseRoutes);

  // The first route is asked last, so it sees what no mock has answered. It fails only when the page has gone.
  const catchAll = () => context.route(() => true, (route) => route.continue().catch(() => {}));
  const unrouteAll = context.unrouteAll.bind(context);
  context.unrouteAll = async (options) => void (await Promise.all([unrouteAll(options), catchAll()]));
  await Promise.all([catchAll(), guardSockets(context)]);
  await plugin.onContext?.(context);
}

/** @param {BrowserType} chromium */
function chooseChromium(chromium) {
  const launch = chromium.launch.bind(chromium);
  chromium.launch = async (options) => {
    if (settings.chromium) return launch({ ...options, executablePath: settings.chromium });
    return launch(options).catch((error) => {
      if (!settings.spareChromium || !/Executable doesn't exist/.test(error.message)) throw error;
      emit('spare-chromium');
      return launch({ ...options, executablePath: settings.spareChromium });
    });
  };
}

/** @param {typeof import('playwright-core')} playwright */
function watchBrowsers(playwright) {
  chooseChromium(playwright.chromium);
  // The one private API in use: Playwright's own test runner learns of new contexts the same way.
  /** @type {any} */ (playwright)._instrumentation.addListener({
    runAfterCreateBrowserContext: watchContext,
    runBeforeCloseBrowserContext: takeScreenshot,
  });
}

module.exports = { watchBrowsers };
