// Puts the page together. It runs last.
import { el, page } from './base.js';
import { repairs } from './diffs.js';
import { filterNames, stateOf } from './filters.js';
import { headline } from './headline.js';
import { mends } from './mends.js';
import { footer, notes } from './notes.js';
import { places } from './places.js';
import { results } from './results.js';

const list = results();
const hasOverview = page.findings.length > 0 || page.files.some(({ falseGreen, suspect }) => falseGreen + suspect > 0);
document.body.append(headline(), el('main', hasOverview && el('div.overview', places(), mends()), list, repairs(), notes()), footer());

if (stateOf('test') || filterNames.some(stateOf)) (list.querySelector('.entry[open]') ?? list).scrollIntoView();

/** @param {number} by */
function moveBetweenTests(by) {
  const rows = [...list.querySelectorAll('.entry')];
  const current = rows.findIndex((row) => row.contains(document.activeElement));
  rows[current < 0 ? 0 : current + by]?.querySelector('summary')?.focus();
}

/** @type {Record<string, () => void>} */
const shortcuts = { '/': () => list.querySelector('input')?.focus(), j: () => moveBetweenTests(1), k: () => moveBetweenTests(-1) };

addEventListener('keydown', (event) => {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (!shortcuts[event.key] || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  shortcuts[event.key]();
});
