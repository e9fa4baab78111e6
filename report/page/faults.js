// What became of a test in a browser: the faults of `verify`, and the attempts of `heal`.
import { button, el, page, path, prose, set } from './base.js';
import { hunkBlock, repairsOf } from './diffs.js';

/** @type {Record<string, string>} */
const outcomeWords = { unnoticed: 'missed', 'not-applicable': 'does not apply' };

/** @type {Record<string, string>} */
const resultWords = { passed: 'the test stayed green', failed: 'the test turned red', timedOut: 'the test timed out' };

/**
 * @param {number | undefined} index from 1
 * @param {string} caption
 */
function screenshot(index, caption) {
  const picture = index && page.runtime?.screenshots[index - 1];
  if (!picture) return false;
  const image = set(el('img'), { src: `data:image/png;base64,${picture}`, alt: `Screenshot. ${caption}` });
  const zoom = button('zoom', () => set(zoom, { 'aria-pressed': String(figure.classList.toggle('large')) }), image);
  const figure = el('figure', set(zoom, { 'aria-pressed': 'false' }), el('figcaption', prose(caption)));
  return figure;
}

/** @param {Check} check */
function checkRow(check) {
  const lastRuns = new Map(check.runs.filter((run) => run.screenshot).map((run) => [run.fault + run.result, run]));
  const pictures = [...lastRuns.values()].map((run) => screenshot(run.screenshot, `${run.fault}: ${resultWords[run.result] ?? run.result}`));
  return el(
    'li.fault',
    el(`span.tag.${check.outcome}`, outcomeWords[check.outcome] ?? check.outcome),
    el('div', el('p', prose(check.message), el('span.quiet', ` (check ${check.id})`)), check.file && path(check), pictures.length > 0 && el('div.shots', pictures)),
  );
}

/**
 * @param {string} label
 * @param {Child[]} content
 */
function runRow(label, ...content) {
  return el('li.fault', el('span.tag', label), el('div', content));
}

/**
 * @param {Verification} verification
 * @param {Entry} entry
 */
export function faults({ title, verdict, remarks, checks, attempts = [], suggestions = [], screenshot: index }, entry) {
  const picture = screenshot(index, page.runtime?.healing ? 'The run that decided' : 'Without a fault');
  const repaired = verdict === 'healed' ? repairsOf(entry) : [];
  /** @type {Child[]} */
  const rows = [
    checks.map(checkRow),
    attempts.map((attempt, i) => runRow(`attempt ${i + 1}`, el('p', prose(attempt.text)), screenshot(attempt.screenshot, `After attempt ${i + 1}`))),
    repaired.length > 0 && runRow('repair', repaired.map(hunkBlock)),
    suggestions.map(({ message, hunks }) => runRow('suggestion', el('p', prose(message)), hunks.map(hunkBlock))),
    picture && runRow('the page', picture),
  ];
  return el(
    'section.faults',
    el('h4', 'In the browser', title !== entry.title && el('span.quiet', title)),
    remarks.map((remark) => el('p', prose(remark))),
    el('ul', rows),
  );
}
