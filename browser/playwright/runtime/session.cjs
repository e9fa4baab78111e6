// The link between e2e-review and one Playwright run: settings come in as JSON, events go out as JSON lines.
const { appendFileSync, readFileSync } = require('node:fs');
const { join } = require('node:path');

/**
 * @typedef {object} Settings
 * @property {Record<string, string>} overlay text to load in place of a file's own, by real path
 * @property {string} pluginScript empty if there is no plugin
 * @property {unknown} plugin its settings; null while tests are only listed
 * @property {boolean} allowRemote
 * @property {string[] | null} hosts other machines that may receive writes
 * @property {string} chromium the browser to use whatever the project says
 * @property {string} spareChromium the browser to use when Playwright's own is not installed
 */

const folder = process.env.E2E_REVIEW_RUN ?? '';

/** @type {Settings} */
const settings = JSON.parse(readFileSync(join(folder, 'settings.json'), 'utf8'));

/**
 * @param {string} kind
 * @param {object} [details]
 */
function emit(kind, details) {
  appendFileSync(join(folder, 'events.jsonl'), `${JSON.stringify({ kind, ...details })}\n`);
}

module.exports = { emit, folder, settings };
