// Turns a point of a screenshot into a place in an element, which holds when the page is laid out a little differently.

/**
 * It is sent to the page as text, so it must stand alone.
 * @param {{ x: number, y: number }} point in the viewport
 * @returns {{ click: { css: string }, position: { x: number, y: number } }} a step of package steps
 */
function clickAt({ x, y }) {
  for (let element = document.elementFromPoint(x, y); element; element = element.parentElement) {
    const selectors = [...(element.id ? [`#${CSS.escape(element.id)}`] : []), CSS.escape(element.localName)];
    const css = selectors.find((selector) => document.querySelectorAll(selector).length === 1);
    if (!css) continue;
    const { left, top } = element.getBoundingClientRect();
    // Playwright measures from the padding box.
    return { click: { css }, position: { x: Math.round(x - left - element.clientLeft), y: Math.round(y - top - element.clientTop) } };
  }
  throw new Error('the point is outside the page');
}

module.exports = { clickAt };
