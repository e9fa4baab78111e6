// A test's steps beside its source.
import { button, el, fill, page, path, placeText, prose, set } from './base.js';

const tokens = /(\/\/.*|^\s*\/?\*.*)|('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`)|\b(async|await|const|let|if|else|for|of|while|return|try|catch|function|throw|new)\b/;

/** @param {string} line */
function highlighted(line) {
  return line.split(tokens).map((text, i) => text && (i % 4 ? el(`span.${['', 'comment', 'string', 'keyword'][i % 4]}`, text) : text));
}

/**
 * Gives the test's own lines if a place is among them, and otherwise those that the page has around it.
 * @param {Entry} entry
 * @param {Listing} listing
 * @param {Place} place
 */
function linesAround(entry, { endLine }, { file, line }) {
  if (file === entry.file && entry.line <= line && line <= endLine) return [entry.line, endLine];
  const reach = 12;
  const has = (/** @type {number} */ other) => page.code[file]?.[other] !== undefined && Math.abs(other - line) <= reach;
  let [first, last] = [line, line];
  while (has(first - 1)) first--;
  while (has(last + 1)) last++;
  return [first, last];
}

/**
 * @param {string} file
 * @param {number[]} range its first and last line
 * @param {(line: number) => string} classesOf
 */
function codeLines(file, [first, last], classesOf) {
  const texts = Array.from({ length: last - first + 1 }, (_, i) => page.code[file]?.[first + i] ?? '');
  const indent = texts.reduce((least, text) => (text.trim() ? Math.min(least, text.search(/\S/)) : least), Infinity);
  return texts.map((text, i) => el(`div.line.${classesOf(first + i)}`, el('span.number', String(first + i)), el('span.text', highlighted(text.slice(indent)))));
}

/**
 * @param {Step} step
 * @param {Entry} entry
 * @param {() => void} choose
 */
function stepRow(step, entry, choose) {
  const remarks = [...(step.notes ?? []), step.note, step.skipped && step.kind === 'check' && 'skipped'];
  const code = el('span.text', el('code', step.code), remarks.map((remark) => remark && el('span.remark', prose(remark))));
  code.style.paddingLeft = `${Math.min(step.depth ?? 0, 8)}em`;
  const where = step.file === entry.file ? String(step.line) : placeText(step).replace(/.*\//, '');
  const classes = `step.${step.kind}.${step.flaw ?? ''}.${step.skipped ? 'skipped' : ''}`;
  return el('li', button(classes, choose, el('span.kind', step.kind === 'other' ? '' : step.kind), code, el('span.number', where)));
}

/**
 * @param {Entry} entry
 * @param {Listing} listing
 * @param {Finding[]} findings
 */
export function stepsBesideSource(entry, listing, findings) {
  const [caption, code] = [el('h4'), set(el('div.code'), { tabindex: '0', role: 'region', 'aria-label': 'Source' })];
  const skipped = listing.parts.flatMap(({ steps }) => steps.filter((step) => step.skipped));

  /** @param {Place} place */
  function showSource(place) {
    /** @param {number} line */
    const classesOf = (line) => {
      const isHere = (/** @type {Place} */ other) => other.file === place.file && other.line === line;
      return [findings.filter(isHere).map(({ severity }) => severity).sort()[0], skipped.some(isHere) && 'skipped', line === place.line && 'chosen'].filter(Boolean).join('.');
    };
    fill(caption, 'Source', path({ file: place.file }));
    fill(code, codeLines(place.file, linesAround(entry, listing, place), classesOf));
    requestAnimationFrame(() => centre(code, '.chosen'));
  }

  const parts = listing.parts.map(({ title, steps, more }) => {
    const rows = el('ol', steps.map((step) => stepRow(step, entry, () => showSource(step))), more && el('li.empty', `and ${more} more steps`));
    const isOpen = title === 'Test' || steps.some(({ flaw }) => flaw);
    return Object.assign(el('details.part', el('summary', `${title} `, el('span.quiet', `(${steps.length + (more ?? 0)})`)), rows), { open: isOpen });
  });
  const steps = el('div.steps', listing.remark && el('p.empty', listing.remark), parts, parts.length === 0 && el('p.empty', 'It neither acts nor checks.'));
  showSource(findings.find(({ file, line }) => page.code[file]?.[line] !== undefined) ?? entry);
  requestAnimationFrame(() => centre(steps, '.step.P0'));

  const key = entry.standing && el('span.key', el('span.rail'), 'the path that stays green');
  return el(`div.beside.${entry.standing ? 'stays-green' : ''}`, el('div.pane', el('h4', 'Steps', key), steps), el('div.pane', caption, code));
}

/**
 * Scrolls a pane, and not the page, to one of its lines.
 * @param {HTMLElement} pane
 * @param {string} selector
 */
function centre(pane, selector) {
  const line = pane.querySelector(selector);
  if (line) pane.scrollTop += line.getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 2;
}
