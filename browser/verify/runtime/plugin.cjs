// Gives the patched test its `e2eReview` global, and records or faults the writes of the title's action.
const { emit } = require('../../playwright/runtime/session.cjs');
const { nameWrite } = require('../../playwright/runtime/writes.cjs');
const faults = require('./faults.cjs');
const { dropWrites } = require('./page.cjs');

/** @import { Request } from 'playwright-core' */

const { fault, isActing, triggersFault } = faults;
Object.assign(globalThis, { e2eReview: faults });

/** @param {Request} request */
const nameOf = (request) => nameWrite(request.method(), request.url(), request.postData());

/**
 * Records a write of the title's action, and its answer. Replayed, that keeps the app from telling that nothing was sent.
 * @param {Request} request
 */
async function recordWrite(request) {
  const write = !fault.kind && isActing() && nameOf(request);
  if (!write) return;
  emit('write', { write, type: request.resourceType(), host: new URL(request.url()).hostname });
  const response = await request.response();
  if (!response) return;
  const body = response.status() === 204 ? '' : await response.text();
  emit('answered', { write, answer: { status: response.status(), type: response.headers()['content-type'] ?? '', body } });
}

/** @type {import('../../playwright/runtime/browser.cjs').Plugin} */
const plugin = {
  async onContext(context) {
    context.on('request', (request) => recordWrite(request).catch(() => {})); // the test may end before the answer
    if (fault.kind !== 'drop') return;
    /** @type {(method: string, url: string, body: string | null) => boolean} */
    const drops = (method, url, body) => triggersFault('drop', nameWrite(method, url, body));
    await context.exposeFunction('e2eReviewDrops', drops);
    await context.addInitScript(dropWrites, fault.answer ?? { status: 200, type: 'application/json', body: '{}' });
  },

  onRoute(route, request) {
    if (!triggersFault('reject', nameOf(request))) return undefined;
    return route.fulfill({ status: 500, json: { error: 'injected fault' } });
  },
};

module.exports = plugin;
