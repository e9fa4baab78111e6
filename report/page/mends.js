// The ranked list of what to mend first.
import { button, el, number, page, paged, path, placeText, plural, severityTag, titleOf } from './base.js';
import { jumpTo } from './filters.js';

const firstMends = 10;

/**
 * @param {Mend} mend
 * @param {number} index
 */
function mendRow({ finding, places, tests, falseGreen }, index) {
  const { id, severity, file } = finding;
  const isBaselined = finding.status === 'baseline';
  const jump = () => jumpTo({ pattern: id, severity, show: isBaselined ? 'baseline' : '', ...(places === 1 ? { at: placeText(finding) } : { file }) });
  const reach = falseGreen || tests;
  return el(
    'li',
    button(
      'mend',
      jump,
      el('span.rank', String(index + 1)),
      severityTag(finding),
      el('span.what', el('span.title', titleOf(finding)), el('span.where', path(places === 1 ? finding : { file }), (places > 1 || tests > 1) && el('span.times', plural(places, 'place')))),
      isBaselined && el('span.tag', 'baseline'),
      reach && el('span.reach', el(`b.${falseGreen ? 'bad' : ''}`, number(reach)), falseGreen ? ' false-green' : ` test${reach === 1 ? '' : 's'}`),
    ),
  );
}

export function mends() {
  const these = page.mends.length > firstMends ? 'The first ten' : 'These';
  const gain = page.restored > 0 && el('p.quiet', `${these} restore ${number(page.restored)} of ${plural(page.summary.falseGreenTests, 'test')}`);
  const list = page.mends.length > 0 ? paged(el('ol.rows'), page.mends, mendRow, firstMends) : el('p.empty', page.diff ? 'This change adds no confirmed finding.' : 'No confirmed finding is counted.');
  return el('section.card.mends', el('div.heading', el('h2', 'Mend these first'), gain), list);
}
