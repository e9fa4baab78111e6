// The page's state, which lives in the URL's fragment, and the entries that it selects.
import { page, placeText } from './base.js';

/** @type {FilterName[]} */
export const filterNames = ['q', 'severity', 'pattern', 'file', 'owner', 'show', 'at'];

export const unowned = 'No owner';

const ownersByFile = new Map(page.files.map(({ file, owners }) => [file, owners ?? [unowned]]));

/** @param {string} name */
export function stateOf(name) {
  return new URLSearchParams(location.hash.slice(1)).get(name) ?? '';
}

/**
 * Records part of the state. An empty value removes its name.
 * @param {Record<string, string | undefined>} changes
 * @param {boolean} [isJump] whether the back button should undo it
 */
export function record(changes, isJump = false) {
  const state = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(changes)) {
    if (value) state.set(name, value);
    else state.delete(name);
  }
  if (isJump) history.pushState(null, '', `#${state}`);
  else history.replaceState(null, '', `#${state}`);
}

/**
 * Replaces all filters, and takes the reader to the list.
 * @param {Filters} filters
 */
export function jumpTo(filters) {
  record({ ...Object.fromEntries(filterNames.map((name) => [name, ''])), test: '', ...filters }, true);
  dispatchEvent(new Event('jump'));
}

/** @type {WeakMap<object, string>} */
const searchTexts = new WeakMap();

/**
 * @param {object} item
 * @param {() => (string | undefined)[]} parts
 */
function searchText(item, parts) {
  const text = searchTexts.get(item) ?? parts().join('\n').toLowerCase();
  searchTexts.set(item, text);
  return text;
}

/**
 * @param {Finding} finding
 * @param {string} severity a level for its confirmed findings, or "candidate"
 */
function hasSeverity(finding, severity) {
  return severity === (finding.candidate ? 'candidate' : finding.severity);
}

/**
 * @param {Entry} entry
 * @param {string} show
 */
function isShown(entry, show) {
  if (show === 'false-green') return entry.standing === 3;
  if (show === 'suspected') return entry.standing === 2;
  return ['', 'baseline'].includes(show) || (entry.verified ?? []).some(({ verdict }) => verdict === show);
}

/** Gives the entries that pass the filters, each with those of its findings that do. */
export function selectEntries() {
  const [q, severity, pattern, file, owner, show, at] = filterNames.map(stateOf);
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  const severities = severity.split(',').filter(Boolean);
  const asksForFindings = Boolean(severity || pattern || at || show === 'baseline');

  /** @param {Finding} finding */
  const isOfKind = (finding) =>
    (finding.status === 'baseline') === (show === 'baseline') &&
    (!pattern || finding.id === pattern) &&
    (!at || placeText(finding) === at) &&
    (!severity || severities.some((one) => hasSeverity(finding, one)));

  /**
   * @param {Entry} entry
   * @param {Finding} [finding]
   */
  const isInPlace = (entry, finding) => entry.file.includes(file) || finding?.file.includes(file);

  /**
   * @param {Entry} entry
   * @param {Finding} [f]
   */
  const hasWords = (entry, f) =>
    words.every(
      (word) =>
        searchText(entry, () => [entry.title, placeText(entry)]).includes(word) ||
        (f && searchText(f, () => [f.id, page.titles[f.id], f.message, f.source.join(''), placeText(f)]).includes(word)),
    );

  return page.entries.flatMap((entry) => {
    if (!isShown(entry, show) || (owner && !ownersByFile.get(entry.file)?.includes(owner))) return [];
    const findings = entry.findings.map((i) => page.findings[i]).filter((f) => isOfKind(f) && isInPlace(entry, f) && hasWords(entry, f));
    const passesAlone = entry.verified && !asksForFindings && isInPlace(entry) && hasWords(entry);
    return findings.length > 0 || passesAlone ? [{ entry, findings }] : [];
  });
}
