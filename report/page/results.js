// The filters, and the list of tests that pass them.
import { button, el, fill, page, paged, path, placeText, plural, set, severityTag, titleOf } from './base.js';
import { detail } from './detail.js';
import { filterNames, record, selectEntries, stateOf, unowned } from './filters.js';

/** @param {Entry} entry */
function keyOf(entry) {
  return `${placeText(entry)} ${entry.title}`.trim();
}

/** @param {Finding[]} findings the most urgent first */
function tallyTags(findings) {
  /** @type {Map<string, Finding[]>} */
  const grades = new Map();
  for (const finding of findings) {
    const grade = finding.severity + finding.candidate;
    grades.get(grade)?.push(finding) ?? grades.set(grade, [finding]);
  }
  return [...grades.values()].map((group) => severityTag(group[0], group.length > 1 ? ` ×${group.length}` : ''));
}

/** @param {{ entry: Entry, findings: Finding[] }} selected */
function entryRow({ entry, findings }) {
  const verdicts = [...new Set(entry.verified?.map(({ verdict }) => verdict))];
  const standing = entry.standing && ['', 'false-green', 'suspected', 'false-green'][entry.standing];
  const summary = el(
    'summary',
    el('span.what', el('span.title', entry.title || el('i', 'Hooks and helpers')), el('span.where', path(entry), findings[0] && el('span.why', titleOf(findings[0])))),
    el('span.tags', verdicts.map((verdict) => el(`span.tag.${verdict}`, verdict)), standing && el(`span.standing.${standing}`, standing), tallyTags(findings)),
  );
  const row = /** @type {HTMLDetailsElement} */ (el('details.entry', summary));
  const open = () => row.childElementCount === 1 && row.append(detail(entry, findings));
  row.addEventListener('toggle', () => {
    if (row.open) open();
    if (row.open || stateOf('test') === keyOf(entry)) record({ test: row.open ? keyOf(entry) : '' });
  });
  if (stateOf('test') === keyOf(entry)) {
    row.open = true;
    open();
  }
  return el('li', row);
}

/** @returns {[string, string][]} */
function showChoices() {
  const has = (/** @type {number} */ standing) => page.entries.some((entry) => entry.standing === standing);
  const choices = [has(3) && 'false-green', has(2) && 'suspected', ...Object.keys(page.runtime?.verdicts ?? {}), page.summary.baselined && 'baseline'];
  return choices.flatMap((value) => (value ? [[value, value === 'baseline' ? 'In the baseline' : `Only ${value}`]] : []));
}

/**
 * Makes the controls. Each reads its part of the state on `sync`, and calls back when the reader changes it.
 * @param {(changes: Filters) => void} change
 */
function controls(change) {
  /** @type {(() => void)[]} */
  const syncs = [];
  /**
   * @param {FilterName} name
   * @param {string} label
   * @param {HTMLElement} element
   */
  function field(name, label, element) {
    const input = /** @type {HTMLInputElement} */ (set(element, { name, 'aria-label': label }));
    input.addEventListener('input', () => change({ [name]: input.value }));
    syncs.push(() => Object.assign(input, input.value !== stateOf(name) && { value: stateOf(name) }));
    return input;
  }
  /** @type {(name: FilterName, label: string, all: string, choices: [string, string][]) => Child} */
  const select = (name, label, all, choices) =>
    choices.length > 0 && field(name, label, el('select', [['', all], ...choices].map(([value, text]) => new Option(text, value))));
  /** @param {string} severity */
  function toggle(severity) {
    const chosen = () => stateOf('severity').split(',').filter(Boolean);
    const flipped = () => (chosen().includes(severity) ? chosen().filter((other) => other !== severity) : [...chosen(), severity]);
    const element = button('tab', () => change({ severity: flipped().join(',') }), severity === 'candidate' ? 'Candidates' : severity);
    syncs.push(() => set(element, { 'aria-pressed': String(chosen().includes(severity)) }));
    return element;
  }
  const numberOf = (/** @type {Finding} */ { id }) => id.replace(/\d+/, (digits) => digits.padStart(2, '0'));
  const patterns = [...new Map(page.findings.map((f) => [f.id, f])).values()].sort((a, b) => (numberOf(a) < numberOf(b) ? -1 : 1));
  const owners = page.files.some((file) => file.owners) ? [...new Set(page.files.flatMap((file) => file.owners ?? [unowned]))].sort() : [];
  const form = el(
    'div.filters',
    field('q', 'Search', set(el('input'), { type: 'search', placeholder: 'Search titles and code  ( / )' })),
    set(el('div.tabs', ['P0', 'P1', 'P2', 'candidate'].map(toggle)), { role: 'group', 'aria-label': 'Severity' }),
    select('pattern', 'Pattern', 'All patterns', patterns.map((f) => [f.id, `${f.id} ${titleOf(f)}`])),
    field('file', 'File', set(el('input'), { type: 'search', placeholder: 'File or folder' })),
    select('owner', 'Owner', 'All owners', owners.map((owner) => [owner, owner])),
    select('show', 'Show', 'All tests', showChoices()),
  );
  return { form: set(form, { role: 'search' }), syncs };
}

export function results() {
  const firstEntries = 50;
  const [count, body] = [set(el('p.quiet'), { role: 'status' }), el('div')];
  const heading = set(el('h2', 'Test by test'), { tabindex: '-1' });
  /** @param {Filters} changes */
  const change = (changes) => {
    record({ ...changes, test: '' });
    drawResults();
  };
  const { form, syncs } = controls(change);
  const clear = button('link.clear', () => {
    change(Object.fromEntries(filterNames.map((name) => [name, ''])));
    heading.focus();
  }, 'Clear filters');

  function drawResults() {
    for (const sync of syncs) sync();
    const selected = selectEntries();
    const tests = selected.filter(({ entry }) => entry.line > 0).length;
    const findings = new Set(selected.flatMap((each) => each.findings)).size;
    fill(count, `${plural(tests, 'test')}, ${plural(findings, 'finding')}`, stateOf('at') && [' at ', el('code', stateOf('at'))]);
    clear.hidden = !filterNames.some(stateOf);
    const opened = selected.findIndex(({ entry }) => keyOf(entry) === stateOf('test'));
    const hidden = page.summary.baselined && button('link.accent', () => change({ show: 'baseline' }), `Show the ${plural(page.summary.baselined, 'finding')} in the baseline.`);
    const nothing = clear.hidden ? ['No finding is counted. That does not show that each test can fail. ', hidden] : 'Nothing passes these filters.';
    fill(body, selected.length > 0 ? paged(el('ol.rows'), selected, entryRow, Math.max(firstEntries, opened + 1)) : el('p.empty', nothing));
  }
  drawResults();

  const section = el('section.card.results', el('div.heading', heading, count, clear), form, body);
  addEventListener('popstate', drawResults);
  addEventListener('jump', () => {
    drawResults();
    heading.focus({ preventScroll: true });
    section.scrollIntoView();
  });
  return section;
}
