// Records the pages' requests and errors, and knows when the network is quiet.
const { nameWrite } = require('../../playwright/runtime/requests.cjs');
const { emit } = require('../../playwright/runtime/session.cjs');

/** @import { BrowserContext, Request } from 'playwright-core' */

const recordedTypes = ['document', 'fetch', 'xhr', 'script'];

/** @type {Map<Request, BrowserContext>} those that have no answer yet */
const pending = new Map();
let lastActivity = 0;

/** @type {object[]} those that have ended, for a plugin that cannot wait for the events */
const ended = [];

/**
 * @param {Request} request
 * @param {{ status?: number, failure?: string }} outcome
 */
function record(request, outcome) {
  if (!pending.delete(request)) return;
  lastActivity = Date.now();
  const [method, url] = [request.method(), request.url()];
  const data = { method, url, type: request.resourceType(), write: nameWrite(method, url, request.postData()), ...outcome };
  ended.push(data);
  emit('request', { data });
}

/** @param {BrowserContext} context */
function watchNetwork(context) {
  context.on('request', (request) => recordedTypes.includes(request.resourceType()) && pending.set(request, context));
  context.on('response', (response) => record(response.request(), { status: response.status() }));
  context.on('requestfailed', (request) => record(request, { failure: request.failure()?.errorText }));
  context.on('close', () => {
    for (const [request, owner] of pending) if (owner === context) record(request, { failure: 'no answer' });
  });
  context.on('console', (message) => emit('console', { data: { type: message.type(), text: message.text().slice(0, 500) } }));
  context.on('weberror', (error) => emit('console', { data: { type: 'uncaught', text: String(error.error()).slice(0, 500) } }));
}

/** @param {number} milliseconds */
const isQuietFor = (milliseconds) => pending.size === 0 && Date.now() - lastActivity >= milliseconds;

module.exports = { ended, isQuietFor, pending, watchNetwork };
