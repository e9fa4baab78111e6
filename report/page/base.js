// The page's data, and the small elements that every part uses. Text only ever becomes text nodes.

/** @type {Page} */
export const page = JSON.parse(document.getElementById('data')?.textContent ?? '');

/**
 * Makes an element from a tag with classes, as in `span.tag.P0`.
 * @param {string} name
 * @param {Child[]} children
 */
export function el(name, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  return fill(element, children);
}

/**
 * Replaces what an element holds.
 * @template {HTMLElement} T
 * @param {T} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  /** @param {Child} child */
  const add = (child) => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child) element.append(child);
  };
  element.replaceChildren();
  add(children);
  return element;
}

/**
 * @template {HTMLElement} T
 * @param {T} element
 * @param {Record<string, string>} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/**
 * @param {string} classes
 * @param {() => void} act
 * @param {Child[]} children
 */
export function button(classes, act, ...children) {
  const element = set(el(`button.${classes}`, children), { type: 'button' });
  element.addEventListener('click', act);
  return element;
}

/**
 * Shows the start of a long list, with a button that adds more and hands the focus to the first of them.
 * @template T
 * @param {HTMLElement} list
 * @param {T[]} items
 * @param {(item: T, index: number) => HTMLElement} render
 * @param {number} first how many to show at once
 */
export function paged(list, items, render, first) {
  const step = 50;
  const more = button('more', () => {
    const added = show(step);
    /** @type {HTMLElement | null} */ (added.querySelector('button, summary'))?.focus();
  });
  /** @param {number} count */
  function show(count) {
    const start = list.childElementCount;
    const rows = items.slice(start, start + count).map((item, i) => render(item, start + i));
    list.append(...rows);
    const left = items.length - list.childElementCount;
    more.hidden = left === 0;
    more.textContent = left > step ? `Show ${step} more of ${number(left)}` : `Show ${left} more`;
    return rows[0];
  }
  show(first);
  return [list, more];
}

/** @param {number} count */
export function number(count) {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function plural(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * Sets what a sentence has between backticks as code.
 * @param {string} [sentence]
 */
export function prose(sentence = '') {
  return sentence.split(/`([^`]*)`/).map((part, i) => (i % 2 ? el('code', part) : part));
}

/** @param {Finding} finding */
export function titleOf({ id }) {
  return page.titles[id].replaceAll('`', '');
}

/** @param {{ file?: string, line?: number }} place */
export function placeText({ file = '', line }) {
  return line ? `${file}:${line}` : file;
}

/**
 * Shows a path so that its folder is cut before its name is.
 * @param {{ file?: string, line?: number }} place
 */
export function path(place) {
  const text = placeText(place);
  const cut = text.lastIndexOf('/', text.length - 2) + 1;
  return set(el('span.path', el('span.folder', text.slice(0, cut)), el('span.name', text.slice(cut))), { title: text });
}

export const severityMeanings = {
  P0: 'can stay green while the feature is broken',
  P1: 'flaky, misleading or hard to diagnose',
  P2: 'upkeep',
};

/**
 * @param {Finding} finding
 * @param {string} [after]
 */
export function severityTag({ severity, candidate }, after = '') {
  const title = `${severity}${candidate ? ' candidate, not confirmed' : ''}: ${severityMeanings[severity]}`;
  return set(el(`span.tag.${severity}.${candidate ? 'candidate' : ''}`, severity, candidate && '?', after), { title });
}

/**
 * Draws parts of a whole side by side.
 * @param {[kind: string, count: number, ...unknown[]][]} parts
 */
export function bar(parts) {
  const segments = parts
    .filter(([, count]) => count > 0)
    .map(([kind, count]) => {
      const segment = el(`span.${kind}`);
      segment.style.flexGrow = String(count);
      return segment;
    });
  return set(el('span.bar', segments), { 'aria-hidden': 'true' });
}
