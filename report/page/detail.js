// What a test opens to.
import { el, page, paged, path, placeText, plural, prose, severityTag, titleOf } from './base.js';
import { diffBlock } from './diffs.js';
import { faults } from './faults.js';
import { stepsBesideSource } from './listing.js';

/** @param {Place[]} [evidence] */
export function evidenceList(evidence = []) {
  return evidence.length > 0 && el('ul.evidence', evidence.map((place) => el('li', path(place), el('span', prose(place.note)))));
}

/**
 * @param {string} label
 * @param {string} [text]
 */
function labelled(label, text) {
  return text && el('p', el('b', `${label} `), prose(text));
}

/**
 * @param {Finding} finding
 * @param {Entry} entry
 */
function findingCard(finding, entry) {
  // The calls that lead to a helper may be another test's, and the steps show this one's.
  const evidence = finding.evidence?.filter(({ note }) => !(entry.listing && note?.startsWith('calls `')));
  const [before, span, after] = finding.source;
  const status = finding.status === 'baseline' ? 'in the baseline' : finding.status;
  return el(
    `article.finding.${finding.severity}`,
    el('h3', severityTag(finding), el('span', titleOf(finding)), el('span.quiet', finding.id), status && el('span.tag', status), path(finding)),
    !finding.repair && (before || span) && el('pre', before, el('mark', span), after),
    el('p', prose(finding.message), finding.affects && ` It affects ${plural(finding.affects, 'test')}.`),
    evidenceList(evidence),
    labelled('To settle:', finding.question),
    labelled('Model:', finding.model),
    labelled('Justified:', finding.justification),
    labelled('Fix:', finding.fix),
    finding.repair && [diffBlock(finding.repair), el('p.quiet', prose(finding.safeRepair ? '`e2e-review scan --fix` makes this edit.' : 'A suggestion: check that it is what the test means.'))],
  );
}

/**
 * @param {Entry} entry
 * @param {Finding[]} selected those of its findings that pass the filters
 */
export function detail(entry, selected) {
  const firstCards = 20;
  const all = entry.findings.map((i) => page.findings[i]);
  const chosen = new Set(selected);
  const others = all.filter((finding) => !chosen.has(finding));
  // Lesser findings come after the steps, so that the gravest and its path are seen together.
  const gravest = selected.filter(({ severity }) => severity === selected[0].severity);
  const cards = (/** @type {Finding[]} */ findings) => findings.length > 0 && paged(el('div.findings'), findings, (finding) => findingCard(finding, entry), firstCards);
  const unlisted = entry.line > 0 && el('p.quiet', 'The page holds no steps for this test. To print them: ', el('code', `e2e-review steps ${placeText(entry)}`));
  return el(
    'div.detail',
    entry.listing?.suites.length && el('p.quiet', entry.listing.suites.join(' › ')),
    cards(gravest),
    entry.verified?.map((verification) => faults(verification, entry)),
    entry.listing ? stepsBesideSource(entry, entry.listing, [...selected, ...others]) : unlisted,
    cards([...selected.filter(({ severity }) => severity !== selected[0].severity), ...others]),
  );
}
