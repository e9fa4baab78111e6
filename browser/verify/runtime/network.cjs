// Records the page's requests in a run without a fault, and faults them in the others.
const { setTimeout: sleep } = require('node:timers/promises');
const { nameRequest, nameWrite } = require('../../playwright/runtime/requests.cjs');
const { roundTrip } = require('./pages.cjs');

/** @import { Request, Route } from 'playwright-core' */
/** @import { Answer, RunningTrial as Trial } from './trial.cjs' */

const failure = { status: 500, type: 'application/json', body: '{"error":"injected fault"}' };
const success = { status: 200, type: 'application/json', body: '{}' };

/** @type {(request: Request) => [method: string, url: string, body: string | null]} */
const partsOf = (request) => [request.method(), request.url(), request.postData()];

/** @param {Request} request */
const isScripted = (request) => ['fetch', 'xhr'].includes(request.resourceType());

/**
 * @param {Request} request
 * @returns {Promise<Answer | undefined>}
 */
async function answerOf(request) {
  const response = await request.response();
  if (!response) return undefined;
  const status = response.status();
  const hasBody = isScripted(request) && status !== 204 && (status < 300 || status >= 400);
  return { status, type: response.headers()['content-type'] ?? '', body: hasBody ? await response.text() : '' };
}

/**
 * Records a write and, if the title's action sent it, its answer. Replayed, that keeps the app from telling that
 * nothing was sent.
 * @param {Trial} trial
 * @param {Request} request
 * @param {string} name
 */
async function recordWrite(trial, request, name) {
  const byAction = trial.isActing;
  trial.hasWritten ||= byAction;
  trial.emit('write', { name, byAction, type: request.resourceType(), host: new URL(request.url()).hostname });
  if (byAction) trial.emit('answered', { name, answer: await answerOf(request) });
}

/**
 * Records a read of JSON, with what its answer would be if every list in it were empty.
 * @param {Trial} trial
 * @param {Request} request
 */
async function recordRead(trial, request) {
  const response = await request.response();
  const type = response?.headers()['content-type'] ?? '';
  if (!response?.ok() || !type.includes('json')) return;
  const data = await response.json();
  const body = JSON.stringify(data, (_, value) => (Array.isArray(value) ? [] : value));
  const hasItems = body !== JSON.stringify(data);
  trial.emit('read', { name: nameRequest(...partsOf(request)), answer: hasItems ? { status: response.status(), type, body } : null });
}

/**
 * @param {Trial} trial
 * @param {Request} request
 */
function record(trial, request) {
  const write = nameWrite(...partsOf(request));
  const unanswered = () => {}; // the test may end first
  if (write) trial.recordings.push(recordWrite(trial, request, write).catch(unanswered));
  else if (isScripted(request)) recordRead(trial, request).catch(unanswered);
}

/**
 * Waits for a write that the action may just have sent, since a request is announced a moment after it has left.
 * @param {Trial} trial
 */
async function awaitWrites(trial) {
  const [announcement, longestAnswer] = [100, 2000];
  if (!trial.isActing || !trial.fault.awaitsWrite) return;
  for (let tries = 0; tries < 2 && !trial.hasWritten && !trial.isTriggered; tries++) await sleep(announcement / 2 + (await roundTrip()));
  await Promise.race([Promise.all(trial.recordings), sleep(longestAnswer, undefined, { ref: false })]);
}

/**
 * Triggers the fault if it is about a request.
 * @param {Trial} trial
 * @param {string} name
 * @param {Answer} otherwise for a request that has no answer on record
 */
function faultedAnswer(trial, name, otherwise) {
  const { answers = {} } = trial.fault;
  if (!Object.hasOwn(answers, name)) return null;
  trial.trigger();
  return answers[name] ?? otherwise;
}

/**
 * @param {Trial | undefined} trial
 * @param {Parameters<typeof nameWrite>} request
 * @returns {Answer | null} for a write that must not be sent
 */
function answerDropped(trial, ...request) {
  return trial?.fault.kind === 'drop' && trial.isActing ? faultedAnswer(trial, nameWrite(...request), success) : null;
}

/**
 * @param {Trial} trial
 * @param {Route} route
 * @param {Request} request
 */
function faultRoute(trial, route, request) {
  const { kind } = trial.fault;
  const isCandidate = kind === 'reject' ? trial.isActing : kind === 'empty' && isScripted(request);
  const answer = isCandidate && faultedAnswer(trial, nameRequest(...partsOf(request)), failure);
  if (!answer) return undefined;
  return route.fulfill({ status: answer.status, contentType: answer.type, body: answer.body }).catch(() => {}); // the page has gone
}

module.exports = { answerDropped, awaitWrites, faultRoute, record };
