// Takes charge of every browser context, however the project creates it.
const { strikes, isActing } = require('./faults.cjs');
const { forbids, guardSockets } = require('./guard.cjs');
const { dropWrites } = require('./page.cjs');
const { takeScreenshot } = require('./screenshot.cjs');
const { emit, settings } = require('./session.cjs');
const { nameWrite } = require('./writes.cjs');

/** @import { BrowserContext, BrowserType, Page, Request, Route } from 'playwright-core' */
/** @typedef {(route: Route, request: Request) => unknown} Handler */

/** @param {Request} request */
const nameOf = (request) => nameWrite(request.method(), request.url(), request.postData());

/** @type {WeakMap<Handler, Handler>} so that unroute finds the handler that route was given */
const supervised = new WeakMap();

/**
 * Puts the fault ahead of a route handler, and the guard behind it.
 * @param {Handler} handler
 */
function supervise(handler) {
  /** @type {Handler} */
  const wrapper = (route, request) => {
    if (strikes('reject', nameOf(request))) return route.fulfill({ status: 500, json: { error: 'injected fault' } });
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

/**
 * Records a write of the title's action, and its answer. Replayed, that keeps the app from telling that nothing was sent.
 * @param {Request} request
 */
async function recordWrite(request) {
  const write = !settings.fault && isActing() && nameOf(request);
  if (!write) return;
  emit('write', { write, type: request.resourceType(), host: new URL(request.url()).hostname });
  const response = await request.response();
  if (!response) return;
  const body = response.status() === 204 ? '' : await response.text();
  emit('answered', { write, answer: { status: response.status(), type: response.headers()['content-type'] ?? '', body } });
}

/** @param {BrowserContext} context */
async function watchContext(context) {
  [context, ...context.pages()].forEach(superviseRoutes);
  context.on('page', superviseRoutes);
  context.on('request', (request) => recordWrite(request).catch(() => {})); // the test may end before the answer

  // The first route is asked last, so it sees what no mock has answered. It fails only when the page has gone.
  const catchAll = () => context.route(() => true, (route) => route.continue().catch(() => {}));
  const unrouteAll = context.unrouteAll.bind(context);
  context.unrouteAll = async (options) => void (await Promise.all([unrouteAll(options), catchAll()]));
  await Promise.all([catchAll(), guardSockets(context)]);

  if (settings.fault !== 'drop') return;
  /** @type {(method: string, url: string, body: string | null) => boolean} */
  const drops = (method, url, body) => strikes('drop', nameWrite(method, url, body));
  await context.exposeFunction('e2eReviewDrops', drops);
  await context.addInitScript(dropWrites, settings.answer ?? { status: 200, type: 'application/json', body: '{}' });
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
