// These functions are sent to the page as text, so each must stand alone.

/**
 * @param {Element} root
 * @returns {Element[]} in document order, with those of open shadow roots
 */
function listElements(root) {
  const most = 5000;
  /** @type {Element[]} */
  const all = [];
  /** @param {Element} element */
  const visit = (element) => {
    if (all.length === most || element.matches('head, script, style, template, noscript, svg *')) return;
    all.push(element);
    for (const child of [...(element.shadowRoot?.children ?? []), ...element.children]) visit(child);
  };
  visit(root);
  return all;
}

/**
 * Roles and names are close to Playwright's. Where they differ, the run of the repaired test shows it.
 * @param {Element[]} elements
 * @returns {object[]} the type Element in page.go
 */
function describeElements(elements) {
  /** @type {Record<string, string>} */
  const roles = {
    'a[href]': 'link', 'button, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])': 'button',
    'input[type=checkbox]': 'checkbox', 'input[type=radio]': 'radio', 'input[type=range]': 'slider', 'input[type=number]': 'spinbutton',
    'select[multiple]': 'listbox', 'select, input[list]': 'combobox', 'input[type=search]': 'searchbox', 'textarea, input:not([type=hidden])': 'textbox',
    'h1, h2, h3, h4, h5, h6': 'heading', 'ul, ol': 'list', li: 'listitem', table: 'table', tr: 'row', td: 'cell', th: 'columnheader',
    option: 'option', img: 'img', nav: 'navigation', main: 'main', dialog: 'dialog', article: 'article', aside: 'complementary',
    fieldset: 'group', output: 'status', progress: 'progressbar', p: 'paragraph', 'form:is([aria-label], [aria-labelledby])': 'form',
    'section:is([aria-label], [aria-labelledby])': 'region', 'header:not(:is(main, section, article, aside, nav) *)': 'banner',
    'footer:not(:is(main, section, article, aside, nav) *)': 'contentinfo',
  };
  const namedByContent = /^(button|link|heading|tab|menuitem\w*|option|cell|columnheader|row|checkbox|radio|switch|treeitem)$/;
  /** @param {string | null | undefined} text */
  const tidy = (text) => (text ?? '').replace(/\s+/g, ' ').trim().slice(0, 300);
  /** @type {(node: Node) => string} */
  const spoken = (node) => {
    if (!(node instanceof Element)) return node.nodeType === Node.TEXT_NODE ? (node.textContent ?? '') : '';
    const { display } = getComputedStyle(node);
    if (display === 'none' || node.matches('[aria-hidden=true], select, textarea')) return '';
    const text = node.getAttribute('aria-label') ?? node.getAttribute('alt') ?? [...node.childNodes].map(spoken).join('');
    return display === 'inline' ? text : ` ${text} `;
  };
  /** @param {any} element */
  const labelOf = (element) => {
    const named = (element.getAttribute('aria-labelledby') ?? '').split(' ').map((/** @type {string} */ id) => element.getRootNode().getElementById(id));
    const joined = (/** @type {Element[]} */ labels) => tidy(labels.filter(Boolean).map(spoken).join(' '));
    return joined(named) || tidy(element.getAttribute('aria-label')) || joined([...(element.labels ?? [])]);
  };
  const places = new Map(elements.map((element, index) => [element, index]));

  return elements.map((/** @type {any} */ element) => {
    const tagRole = Object.entries(roles).find(([selector]) => element.matches(selector))?.[1] ?? '';
    const role = element.getAttribute('role') ?? tagRole;
    const label = labelOf(element);
    const caption = element.matches('input:is([type=button], [type=submit], [type=reset])') ? element.value : '';
    const content = namedByContent.test(role) ? tidy(spoken(element)) : '';
    const { width, height } = element.getBoundingClientRect();
    const attributes = [...element.attributes].filter(({ name }) => name !== 'style' && (name !== 'value' || element.type !== 'password'));
    return {
      parent: places.get(element.parentElement ?? element.getRootNode().host) ?? -1,
      tag: element.localName,
      role,
      tagRole,
      label,
      name: label || tidy(caption || content || ['alt', 'title', 'placeholder'].map((name) => element.getAttribute(name)).find(Boolean)),
      text: tidy(caption || element.textContent),
      value: element.matches('input:not([type=password]), textarea, select') ? element.value : '',
      hasOwnText: Boolean(caption) || [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.textContent.trim()),
      attributes: Object.fromEntries(attributes.map(({ name, value }) => [name, tidy(value)])),
      isVisible: width > 0 && height > 0 && getComputedStyle(element).visibility === 'visible',
      isDisabled: element.matches(':disabled, [aria-disabled=true]'),
      isChecked: element.checked === true,
    };
  });
}

module.exports = { describeElements, listElements };
