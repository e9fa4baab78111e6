// The faults that a test was run against in a browser.
import { button, el, page, path, prose, set } from './base.js';

/** @type {Record<string, string>} */
const outcomeWords = { unnoticed: 'missed', 'not-applicable': 'does not apply' };

/** @type {Record<string, string>} */
const resultWords = { passed: 'the test stayed green', failed: 'the test turned red', timedOut: 'the test timed out' };

/**
 * @param {number | undefined} index from 1
 * @param {string} caption
 */
export function screenshot(index, caption) {
  const picture = index && page.runtime?.screenshots[index - 1];
  if (!picture) return false;
  const image = set(el('img'), { src: `data:image/png;base64,${picture}`, alt: `Screenshot. ${caption}` });
  const zoom = button('zoom', () => set(zoom, { 'aria-pressed': String(figure.classList.toggle('large')) }), image);
  const figure = el('figure', set(zoom, { 'aria-pressed': 'false' }), el('figcaption', prose(caption)));
  return figure;
}

/** @param {Check} check */
function checkRow(check) {
  const pictures = check.runs.map((run) => screenshot(run.screenshot, `${run.fault}: ${resultWords[run.result] ?? run.result}`)).filter(Boolean);
  return el(
    'li.fault',
    el(`span.tag.${check.outcome}`, outcomeWords[check.outcome] ?? check.outcome),
    el('div', el('p', prose(check.message)), check.file && path(check), pictures.length > 0 && el('div.shots', pictures)),
  );
}

/**
 * @param {Verification} verification
 * @param {Entry} entry
 */
export function faults({ title, remarks, checks, screenshot: first }, entry) {
  const unfaulted = screenshot(first, 'Without a fault');
  return el(
    'section.faults',
    el('h4', 'In the browser', title !== entry.title && el('span.quiet', title)),
    remarks.map((remark) => el('p', prose(remark))),
    el('ul', checks.map(checkRow), unfaulted && el('li.fault', el('span.tag', 'first run'), el('div.shots', unfaulted))),
  );
}
