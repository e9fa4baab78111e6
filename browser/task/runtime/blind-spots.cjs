// Says where an element may be without a locator finding it, so that not finding it proves nothing.

/** @import { Locator, Page } from 'playwright-core' */

/**
 * @typedef {object} Search the type of the same name in link.go. Its first three are expressions on `page`.
 * @property {string} target
 * @property {string} scope what the target is sought in
 * @property {string} document the root of the target's frame
 * @property {boolean} isByText
 * @property {boolean} wantsAbsence
 */

/** It is sent to the page as text, so it must stand alone. */
function markClosedRoots() {
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    if (options.mode === 'closed') Object.defineProperty(this, Symbol.for('e2e-review.closed'), { value: true, configurable: true });
    return attachShadow.call(this, options);
  };
}

/**
 * @param {string} expression from the printer of package steps
 * @param {unknown} page a page or a frame
 * @returns {Locator}
 */
const locate = (expression, page) => new Function('page', `return ${expression}`)(page);

/** @param {Element[]} roots it is sent to the page as text */
function whyNotLoaded([root]) {
  if (!root) return 'its frame is not there';
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  const isBlank = location.href === 'about:blank' && !document.body?.childElementCount;
  if (isBlank || location.protocol === 'chrome-error:') return 'no page has loaded';
  return navigation?.responseStatus >= 400 ? `the page was answered with ${navigation.responseStatus}` : '';
}

/**
 * It is sent to the page as text.
 * @param {Element[]} elements
 * @param {boolean} isByText
 */
function whyOpaque(elements, isByText) {
  const shown = elements.filter((element) => element.getClientRects().length > 0);
  if (shown.some((element) => Symbol.for('e2e-review.closed') in element)) return 'it may be in a closed shadow root; scope the locator with `within`';
  return isByText && shown.some(({ localName }) => localName === 'canvas') ? 'it may be drawn on a canvas; scope the locator with `within`' : '';
}

/**
 * @param {Page} page
 * @param {Search} search
 * @returns {Promise<string>} why the page cannot tell that the target is missing; empty if it can
 */
async function blindSpot(page, { target, scope, document, isByText, wantsAbsence }) {
  const around = locate(scope, page);
  const inFrames = page.frames().filter((frame) => frame.parentFrame() && frame.url());
  const reasons = await Promise.all([
    wantsAbsence ? locate(document, page).evaluateAll(whyNotLoaded) : '',
    around.evaluateAll(whyOpaque, isByText),
    around.locator('*').evaluateAll(whyOpaque, isByText),
    ...inFrames.map(async (frame) => ((await locate(target, frame).first().isVisible()) ? 'a frame shows it; name that with `frame`' : '')),
  ]);
  return reasons.find(Boolean) ?? '';
}

module.exports = { blindSpot, locate, markClosedRoots };
