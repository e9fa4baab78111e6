// Keeps every page and frame from opening an origin that the task does not name. An empty answer leaves a page where it is.

/** @import { BrowserContext, CDPSession, Request, Route } from 'playwright-core' */

/**
 * @typedef {object} Bounds the type of the same name in link.go
 * @property {string[]} origins
 * @property {string[] | null} hosts whose every origin is within them
 */

/** @type {Bounds | null} */
let bounds = null;

/** @type {string[]} the origins that a tab, and not just a frame, was kept from since the bounds were set */
const keptFrom = [];

/** @type {WeakSet<object>} */
const guarded = new WeakSet();

/** @param {string} address */
function isOutside(address) {
  const { origin, hostname } = new URL(address);
  return bounds !== null && !bounds.origins.includes(origin) && !bounds.hosts?.includes(hostname);
}

/** @param {Request} request */
function isOfTab(request) {
  try {
    return !request.frame().parentFrame();
  } catch {
    return true; // a popup's first request has no frame yet
  }
}

/** @param {Route} route */
function guardRequest(route) {
  const request = route.request();
  if (!request.isNavigationRequest() || !isOutside(request.url())) return route.fallback();
  if (isOfTab(request)) keptFrom.push(new URL(request.url()).origin);
  return route.fulfill({ status: 204 });
}

/**
 * Playwright follows a redirect without asking any route. Chromium asks a session of the whole browser at every hop.
 * @param {CDPSession} session
 */
async function guardRedirects(session) {
  /** @param {{ requestId: string, frameId: string, request: { url: string } }} paused */
  const decide = async ({ requestId, frameId, request }) => {
    if (!isOutside(request.url)) return session.send('Fetch.continueRequest', { requestId });
    const { targetInfos } = await session.send('Target.getTargets');
    if (targetInfos.some(({ type, targetId }) => type === 'page' && targetId === frameId)) keptFrom.push(new URL(request.url).origin);
    return session.send('Fetch.fulfillRequest', { requestId, responseCode: 204, body: '' });
  };
  session.on('Fetch.requestPaused', (paused) => decide(paused).catch(() => {})); // it fails only when the page has gone
  await session.send('Fetch.enable', { patterns: [{ urlPattern: 'http*', resourceType: 'Document' }] });
}

/**
 * @param {BrowserContext} context
 * @param {Bounds | null} wanted null lets pages go anywhere again
 */
async function confine(context, wanted) {
  bounds = wanted && { ...wanted, origins: wanted.origins.map((origin) => new URL(origin).origin) };
  if (!wanted) keptFrom.length = 0;
  if (!wanted || guarded.has(context)) return;
  guarded.add(context);
  await context.route('**', guardRequest);
  const browser = context.browser();
  if (browser?.browserType().name() !== 'chromium' || guarded.has(browser)) return;
  guarded.add(browser);
  await guardRedirects(await browser.newBrowserCDPSession());
}

module.exports = { confine, keptFrom };
