// Repairs, as diffs.
import { el, page, paged, path } from './base.js';

/** @param {string[]} lines that start with -, + or a space */
export function diffBlock(lines) {
  const indent = lines.reduce((least, line) => (line.slice(1).trim() ? Math.min(least, line.slice(1).search(/\S/)) : least), Infinity);
  return el('pre.diff', lines.map((line) => el({ '-': 'del', '+': 'ins' }[line[0]] ?? 'span', `${line[0] ?? ''} ${line.slice(1 + indent)}`)));
}

/** @param {Hunk} hunk */
export function hunkBlock(hunk) {
  return el('div.hunk', hunk.file && path(hunk), diffBlock(hunk.lines));
}

/**
 * Gives the hunks of `heal` that change a test's own lines, or one of its steps.
 * @param {Entry} entry
 */
export function repairsOf(entry) {
  const steps = entry.listing?.parts.flatMap((part) => part.steps) ?? [];
  const endLine = entry.listing?.endLine ?? entry.line;
  return (page.runtime?.repairs ?? []).filter((hunk) => {
    const oldLines = hunk.lines.filter((line) => line[0] !== '+');
    const before = hunk.lines.findIndex((line) => line[0] !== ' ');
    const after = hunk.lines.length - 1 - hunk.lines.findLastIndex((line) => line[0] !== ' ');
    const [first, last] = [hunk.line + before, hunk.line + Math.max(oldLines.length - after - 1, before)];
    const isInTest = hunk.file === entry.file && first <= endLine && entry.line <= last;
    return isInTest || steps.some(({ file, line }) => file === hunk.file && first <= line && line <= last);
  });
}

/** All that `heal` changes. */
export function repairs() {
  const firstHunks = 5;
  const { repairs: hunks = [], written } = page.runtime ?? {};
  const heading = el('div.heading', el('h2', 'Repairs'), el('p.quiet', written ? 'written to the files' : 'not written to the files'));
  return hunks.length > 0 && el('section.card.notes', heading, paged(el('ul.rows'), hunks, (hunk) => el('li', hunkBlock(hunk)), firstHunks));
}
