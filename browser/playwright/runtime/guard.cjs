// Stops writes to other hosts, whether the browser or the test's own process sends them.
const http = require('node:http');
const https = require('node:https');
const { urlToHttpOptions } = require('node:url');
const { admitTarget, isAllowed, ruleForPage } = require('./hosts.cjs');
const { emit } = require('./session.cjs');
const { isWrite, nameWrite } = require('./requests.cjs');

/**
 * @param {string} method
 * @param {string} host
 * @param {string} [write] its name, if the page sent it
 */
function stops(method, host, write) {
  const stopped = isWrite(method) && !isAllowed(host);
  if (stopped) emit('stopped', { host, name: write });
  return stopped;
}

/** @param {string} host */
const refusal = (host) => new Error(`e2e-review stopped a write to ${host}`);

/** @param {typeof http | typeof https} client also carries Playwright's API requests and route.fetch() */
function guardClient(client) {
  const { request } = client;
  /** @param {any[]} args */
  client.request = (...args) => {
    const [first, second] = args;
    const hasURL = typeof first === 'string' || first instanceof URL;
    const options = hasURL ? { ...urlToHttpOptions(new URL(first)), ...second } : { ...first };
    const host = options.hostname ?? options.host ?? '';
    // CONNECT only opens a tunnel through a proxy, for a request that has been judged already.
    if (options.socketPath || options.method === 'CONNECT' || !stops(options.method ?? 'GET', host)) {
      return Reflect.apply(request, client, args);
    }
    /** @type {(options: unknown, done: Function) => any} */
    const createConnection = (_, done) => void done(refusal(host));
    return request({ method: options.method, createConnection });
  };
}

function guardNode() {
  guardClient(http);
  guardClient(https);
  const { fetch } = globalThis;
  globalThis.fetch = async (input, options) => {
    const { url, method } = input instanceof Request ? input : { url: input, method: 'GET' };
    const { hostname } = new URL(url);
    if (stops(options?.method ?? method, hostname)) throw refusal(hostname);
    return fetch(input, options);
  };
}

/** @param {import('playwright-core').Request} request */
async function opensTab(request) {
  if (!request.isNavigationRequest()) return false;
  try {
    const frame = request.frame();
    return !frame.parentFrame() && frame.url() === 'about:blank' && !(await frame.page().opener());
  } catch {
    return false; // a popup's first request has no frame yet
  }
}

/**
 * Says whether a browser request that no mock has answered must not leave.
 * @param {import('playwright-core').Request} request
 * @param {{ url?: string, method?: string }} [overrides]
 */
async function forbids(request, { url = request.url(), method = request.method() } = {}) {
  const { hostname } = new URL(url);
  if (!isAllowed(hostname) && (await opensTab(request)) && !admitTarget(hostname)) {
    emit('refused', { host: hostname });
    return true;
  }
  return stops(method, hostname, nameWrite(method, url, request.postData()));
}

/**
 * Keeps the page from sending messages over a socket to another host, since any of them may be a write.
 * It is sent to the page as text, so it must stand alone.
 * @param {{ loopback: RegExp, names: string[], ownHost: boolean }} allowed
 */
function muteSockets({ loopback, names, ownHost }) {
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (message) {
    const { hostname } = new URL(this.url);
    const host = hostname.replace(/^\[|\]$/g, '');
    if (loopback.test(host) || names.includes(host) || (ownHost && hostname === location.hostname)) send.call(this, message);
  };
}

/** @param {import('playwright-core').BrowserContext} context */
async function guardSockets(context) {
  context.on('page', (page) => page.on('websocket', (socket) => stops('SEND', new URL(socket.url()).hostname)));
  await context.addInitScript(`(${muteSockets})(${ruleForPage()})`);
}

module.exports = { forbids, guardNode, guardSockets };
