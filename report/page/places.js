// The picture of where the false-green tests lie: by file, folder and owner.
import { bar, button, el, fill, number, page, paged, path, plural, set } from './base.js';
import { jumpTo, record, stateOf, unowned } from './filters.js';

/** @typedef {Tally & { name: string }} Group */

/**
 * @param {(file: Page['files'][number]) => string[]} namesOf the groups that a file belongs to
 * @returns {Group[]} the worst first
 */
function groupBy(namesOf) {
  /** @type {Map<string, Group>} */
  const groups = new Map();
  for (const file of page.files) {
    for (const name of namesOf(file)) {
      const group = groups.get(name) ?? { name, tests: 0, falseGreen: 0, suspect: 0, leftOut: 0, findings: 0 };
      for (const count of /** @type {const} */ (['tests', 'falseGreen', 'suspect', 'leftOut', 'findings'])) group[count] += file[count];
      groups.set(name, group);
    }
  }
  return [...groups.values()].sort((a, b) => b.falseGreen - a.falseGreen || b.leftOut - a.leftOut || b.suspect - a.suspect || b.findings - a.findings);
}

/** @param {Tally} tally */
function hasFalseGreens({ falseGreen, suspect, leftOut }) {
  return falseGreen + suspect + leftOut > 0;
}

/** After `verify`, the picture is of its verdicts. */
const showsVerdicts = Boolean(page.runtime && !page.runtime.healing);

/** A suite without a confirmed false green gets a picture of its other findings, if it has any. */
const showsFalseGreens =
  showsVerdicts || page.files.some(({ falseGreen, leftOut }) => falseGreen + leftOut > 0) || page.files.every(({ findings }) => findings === 0);

const placeWords = showsVerdicts
  ? { heading: 'Where tests failed or are unproven', bad: 'failed', doubtful: 'unproven' }
  : { heading: showsFalseGreens ? 'Where the false greens lie' : 'Where the findings lie', bad: 'false-green', doubtful: 'suspected' };

/** @param {Tally} tally */
function sizeOf({ tests, findings }) {
  return showsFalseGreens ? tests : findings;
}

/** @param {{ file: string }} file */
function foldersAround({ file }) {
  return [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index + 1));
}

/** A folder counts all that is below it. One that holds only other folders would repeat them. */
function folders() {
  const withFiles = new Set(page.files.map((file) => foldersAround(file).at(-1)));
  return groupBy((file) => foldersAround(file).filter((folder) => withFiles.has(folder)));
}

const groupings = [
  { by: '', label: 'Files', filter: 'file', groups: () => groupBy(({ file }) => [file]) },
  { by: 'folder', label: 'Folders', filter: 'file', groups: folders },
  { by: 'owner', label: 'Owners', filter: 'owner', groups: () => groupBy(({ owners }) => owners ?? [unowned]) },
].filter(({ by }) => by !== 'owner' || page.files.some(({ owners }) => owners));

/**
 * @param {Group} group
 * @param {number} largest the size that fills a bar's room
 * @param {string} filter
 */
function placeRow(group, largest, filter) {
  const { name, tests, falseGreen, suspect, leftOut, findings } = group;
  const picture = showsFalseGreens
    ? bar([['false-green', falseGreen], ['suspect', suspect], ['left-out', leftOut], ['rest', tests - falseGreen - suspect - leftOut]])
    : bar([['lesser', findings]]);
  picture.style.width = `${(100 * sizeOf(group)) / largest}%`;
  const known = falseGreen || leftOut;
  const count = [el(`b.${falseGreen ? 'bad' : ''}`, known ? number(known) : `${number(suspect)}?`), ` of ${number(tests)}`];
  const isOnlyBaseline = suspect + falseGreen === 0 && leftOut > 0 && !page.diff;
  const jump = () => jumpTo({ [filter]: name, show: isOnlyBaseline ? 'baseline' : '' });
  const label = filter === 'file' ? path({ file: name }) : el('span.path', el('span.name', name));
  const row = button('place', jump, label, el('span.track', picture), el('span.count', showsFalseGreens ? count : el('b', number(findings))));
  const parts = [`${number(falseGreen)} of ${plural(tests, 'test')} ${placeWords.bad}`, suspect && `${suspect} ${placeWords.doubtful}`, leftOut && `${leftOut} known before`];
  const meaning = `${name}: ${[...parts, findings && plural(findings, 'confirmed finding')].filter(Boolean).join(', ')}`;
  return el('li', set(row, { 'aria-label': meaning, title: meaning }));
}

export function places() {
  const firstRows = 13;
  const body = el('div');
  const tabs = groupings.map(({ by, label }) =>
    button('tab', () => {
      record({ by });
      drawPlaces();
    }, label),
  );
  function drawPlaces() {
    const chosen = groupings.find(({ by }) => by === stateOf('by')) ?? groupings[0];
    for (const [i, tab] of tabs.entries()) set(tab, { 'aria-pressed': String(groupings[i] === chosen) });
    const all = chosen.groups().filter((group) => sizeOf(group) > 0);
    const groups = showsFalseGreens ? all.filter(hasFalseGreens) : all.sort((a, b) => b.findings - a.findings);
    const largest = groups.reduce((most, group) => Math.max(most, sizeOf(group)), 1);
    const others = all.length - groups.length;
    const rest = others > 0 && groups.length > 0 && groups.length < firstRows && el('p.empty', `None is known in ${plural(others, `other ${chosen.by || 'file'}`)}.`);
    const nothing = groups.length === 0 && el('p.empty', 'None is known.');
    fill(body, nothing || paged(el('ol.rows'), groups, (group) => placeRow(group, largest, chosen.filter), firstRows), rest);
  }
  drawPlaces();
  addEventListener('popstate', drawPlaces);
  const choice = set(el('div.tabs', tabs), { role: 'group', 'aria-label': 'Group by' });
  return el('section.card.places', el('div.heading', el('h2', placeWords.heading), choice), body);
}
