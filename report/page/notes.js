// The end of the page: what has been mended, what concerns the whole suite, and what the review could not see.
import { el, number, page, paged, path, prose, set, severityMeanings, severityTag, titleOf } from './base.js';
import { evidenceList } from './detail.js';

/**
 * @template T
 * @param {string} id
 * @param {string} title
 * @param {T[]} items
 * @param {(item: T) => Child} render
 */
function noteCard(id, title, items, render) {
  const firstNotes = 5;
  const heading = el('div.heading', set(el('h2', title), { id, tabindex: '-1' }), el('p.quiet', number(items.length)));
  return items.length > 0 && el('section.card.notes', heading, paged(el('ul.rows'), items, (item) => el('li', render(item)), firstNotes));
}

export function notes() {
  return [
    noteCard('mended', 'Mended since the baseline', page.mended, (gone) => el('p.gone', severityTag(gone), el('span', titleOf(gone)), path(gone))),
    noteCard('systemic', 'Across the suite', page.systemic, (issue) => [el('p', el('b', prose(issue.title))), el('p', prose(issue.message)), evidenceList(issue.evidence)]),
    noteCard('limitations', 'Limitations', page.limitations, (gap) => [gap.file && path(gap), el('p', gap.incomplete && el('b.bad', 'Not reviewed: '), prose(gap.message))]),
  ];
}

export function footer() {
  const severities = Object.entries(severityMeanings).map(([severity, meaning]) => `${severity}: ${meaning}.`);
  return el(
    'footer',
    page.notes.map((note) => el('p', prose(note))),
    el('p', `${severities.join(' ')} A candidate, marked ?, has one question left to settle.`),
    el('p', 'A false-green test can pass while its feature is broken. A review finds only some of them.'),
    el('p', prose(`Keys: \`/\` searches, \`j\` and \`k\` move between tests, \`Enter\` opens one. \`e2e-review explain ID\` describes a pattern. Version ${page.version}.`)),
  );
}
