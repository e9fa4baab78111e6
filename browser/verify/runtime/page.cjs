// This function is sent to the page as text, so it must stand alone.

/**
 * Answers a write without sending it, whenever the binding says so.
 * @param {import('./faults.cjs').Answer} answer
 */
function dropWrites({ status, type, body: answer }) {
  /** @type {(method: string, url: string, body: string | null) => Promise<boolean>} */
  const drops = (...request) => /** @type {any} */ (window).e2eReviewDrops(...request);

  const { fetch } = window;
  window.fetch = async (input, options) => {
    const request = new Request(input, options);
    const dropped = request.method !== 'GET' && (await drops(request.method, request.url, await request.clone().text()));
    return dropped ? new Response(answer || null, { status, headers: { 'content-type': type } }) : fetch(request);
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
    void drops(method, url, typeof body === 'string' ? body : null).then((dropped) => {
      if (dropped) open.call(this, 'GET', `data:${type},${encodeURIComponent(answer)}`, true);
      send.call(this, body);
    });
  };
}

module.exports = { dropWrites };
