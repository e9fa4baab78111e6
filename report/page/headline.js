// The top of the page: how the suite stands.
import { bar, button, el, number, page, placeText, plural, prose, severityMeanings } from './base.js';
import { jumpTo } from './filters.js';

/** @typedef {[kind: string, count: number, label: string, filters?: Filters]} Share */

/** @returns {{ claim: Child[], shares: Share[] }} */
function scanState() {
  const s = page.summary;
  const known = s.falseGreenTests + s.falseGreenCandidateTests + s.falseGreenBaselinedTests + s.falseGreenPreExistingTests;
  const hasOlder = s.falseGreenBaselinedTests + s.falseGreenPreExistingTests > 0;
  /** @type {Child[]} */
  let claim = [el('strong.bad', `${number(s.falseGreenTests)} of ${plural(s.tests, 'test')}`), ' can pass while their feature is broken'];
  if (s.incomplete && s.falseGreenTests === 0) claim = [el('strong.bad', 'This review is incomplete')];
  else if (s.tests === 0) claim = [page.diff ? 'This change touches no E2E test' : 'No test is in scope'];
  else if (s.falseGreenTests === 0) claim = [`No ${hasOlder ? 'new ' : ''}false green is confirmed in `, el('strong', plural(s.tests, 'test'))];
  return {
    claim,
    shares: [
      ['false-green', s.falseGreenTests, 'false-green', { show: 'false-green' }],
      ['suspect', s.falseGreenCandidateTests, 'suspected', { show: 'suspected' }],
      ['left-out', s.falseGreenBaselinedTests, 'false-green in the baseline', { show: 'baseline', severity: 'P0' }],
      ['left-out', s.falseGreenPreExistingTests, 'false-green before this change'],
      ['rest', s.tests - known, 'not shown to be false-green'],
    ],
  };
}

/**
 * @param {Runtime} runtime
 * @returns {{ claim: Child[], shares: Share[] }}
 */
function verifyState({ tried, noticed, verdicts }) {
  const { failed = 0, unproven = 0, blocked = 0, passed = 0 } = verdicts;
  const score = el('strong', `${number(noticed)} of ${plural(tried, 'test')}`);
  return {
    claim: tried ? [score, ' tried noticed that their feature broke'] : ['No test was tried against a fault'],
    shares: [
      ['false-green', failed, 'failed: missed a fault or flaked', { show: 'failed' }],
      ['suspect', unproven, 'unproven', { show: 'unproven' }],
      ['left-out', blocked, 'blocked: could not be tried', { show: 'blocked' }],
      ['sound', passed, 'passed', { show: 'passed' }],
    ],
  };
}

/**
 * @param {Runtime} runtime
 * @returns {{ claim: Child[], shares: Share[] }}
 */
function healState({ verdicts, written }) {
  const { regression = 0, unhealed = 0, blocked = 0, healed = 0, healthy = 0 } = verdicts;
  const tried = plural(regression + unhealed + blocked + healed + healthy, 'test');
  const bugs = regression > 0 && ['; ', el('strong.bad', plural(regression, 'regression')), ' in the app'];
  return {
    claim: [el('strong', `${number(healed)} of ${tried}`), healed && !written ? ' can be healed' : ' healed', bugs],
    shares: [
      ['false-green', regression, 'red because the app is broken', { show: 'regression' }],
      ['suspect', unhealed, 'unhealed', { show: 'unhealed' }],
      ['left-out', blocked, 'blocked: could not be tried', { show: 'blocked' }],
      ['sound', healed, 'healed', { show: 'healed' }],
      ['rest', healthy, 'healthy', { show: 'healthy' }],
    ],
  };
}

/** @param {Share} share */
function legendItem([kind, count, label, filters]) {
  const content = [el(`span.swatch.${kind}`), el('b', number(count)), ` ${label}`];
  return count > 0 && el('li', filters ? button('link', () => jumpTo(filters), content) : content);
}

/**
 * @param {string} kind
 * @param {number} count
 * @param {string} label
 * @param {string} meaning
 * @param {() => void} act
 */
function figure(kind, count, label, meaning, act) {
  return Object.assign(button(`figure.${count ? kind : 'none'}`, act, el('b', number(count)), el('span', label)), { title: meaning });
}

function figures() {
  const s = page.summary;
  const showMended = () => document.getElementById('mended')?.focus();
  return el(
    'div.figures',
    figure('P0', s.p0, 'P0 critical', severityMeanings.P0, () => jumpTo({ severity: 'P0' })),
    figure('P1', s.p1, 'P1 unreliable', severityMeanings.P1, () => jumpTo({ severity: 'P1' })),
    figure('P2', s.p2, 'P2 upkeep', severityMeanings.P2, () => jumpTo({ severity: 'P2' })),
    figure('', s.candidates, 'candidates', 'one question is left to settle', () => jumpTo({ severity: 'candidate' })),
    s.baselined && figure('', s.baselined, 'in baseline', 'accepted for now, and not counted', () => jumpTo({ show: 'baseline' })),
    page.mended.length && figure('good', page.mended.length, 'mended', 'gone since the baseline was written', showMended),
  );
}

function gaps() {
  const shown = 3;
  const unread = page.limitations.filter(({ incomplete }) => incomplete);
  const items = unread.slice(0, shown).map((gap) => el('li', gap.file && [el('code', placeText(gap)), ': '], prose(gap.message)));
  const more = unread.length > shown && el('li', `and ${unread.length - shown} more, under Limitations`);
  return unread.length > 0 && el('div.alert', el('b', 'Not reviewed, so these figures may be too low:'), el('ul', items, more));
}

export function headline() {
  const { claim, shares } = page.runtime ? (page.runtime.healing ? healState : verifyState)(page.runtime) : scanState();
  const scope = [page.diff, page.summary.files && plural(page.summary.files, 'E2E file')].filter(Boolean).join(' · ');
  return el(
    'header',
    el('p.masthead', el('b', 'e2e-review'), page.project && el('span', page.project), el('span.quiet', scope)),
    el('div.state', el('div.claim', el('h1', claim), bar(shares), el('ul.legend', shares.map(legendItem))), !page.runtime?.healing && figures()),
    gaps(),
  );
}
