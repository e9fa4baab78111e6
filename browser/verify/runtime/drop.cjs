// This function is sent to the page as text, so it must stand alone.

/** Answers a write without sending it, whenever the binding gives an answer. */
function dropWrites() {
  /** @type {(method: string, url: string, body: string | null) => Promise<import('./trial.cjs').Answer | null>} */
  const answerTo = (...request) => /** @type {any} */ (window).e2eReviewAnswerTo(...request);

  const { fetch } = window;
  window.fetch = async (input, options) => {
    const request = new Request(input, options);
    const answer = request.method !== 'GET' && (await answerTo(request.method, request.url, await request.clone().text()));
    if (!answer) return fetch(request);
    return new Response(answer.body || null, { status: answer.status, headers: { 'content-type': answer.type } });
  };

  /** @type {WeakMap<XMLHttpRequest, [method: string, url: string]>} */
  const opened = new WeakMap();
  const { open, send } = XMLHttpRequest.prototype;
  /** @param {any[]} args */
  XMLHttpRequest.prototype.open = function (...args) {
    const [method, url, isAsync = true] = args;
    opened.set(this, [isAsync ? method : 'GET', new URL(url, document.baseURI).href]);
    Reflect.apply(open, this, args);
  };
  XMLHttpRequest.prototype.send = function (body) {
    const [method, url] = opened.get(this) ?? ['GET', ''];
    if (method === 'GET') return send.call(this, body);
    void answerTo(method, url, typeof body === 'string' ? body : null).then((answer) => {
      if (answer) open.call(this, 'GET', `data:${answer.type},${encodeURIComponent(answer.body)}`, true);
      send.call(this, body);
    });
  };
}

module.exports = { dropWrites };
