// Node loads this before Playwright, in the runner, in each worker and in their module-loader threads.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const { isMainThread } = require('node:worker_threads');
const { requireOfRunner, settings } = require('./session.cjs');

// Changed files stay off the disk, where the app's own build would type-check or lint them.
function overlayFiles() {
  const { readFileSync } = fs;
  /** @type {(file: any, options?: any) => any} */
  const readOverlaid = (file, options) => {
    if (!Object.hasOwn(settings.overlay, file)) return readFileSync(file, options);
    return options ? settings.overlay[file] : Buffer.from(settings.overlay[file]);
  };
  fs.readFileSync = readOverlaid;
}

overlayFiles();
if (isMainThread) {
  Object.assign(globalThis, { e2eReviewConfig: require('./config.cjs').adapt });
  require('./secrets.cjs').reportSecrets();
  require('./processes.cjs').trackProcesses();
  require('./guard.cjs').guardNode();
  require('./browser.cjs').watchBrowsers(requireOfRunner('playwright-core'));
}
syncBuiltinESMExports();
