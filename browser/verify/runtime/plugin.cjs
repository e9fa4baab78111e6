// Gives the instrumented source its `e2eReview` global, and hands each request to the trial that is running.
const { settings } = require('../../playwright/runtime/session.cjs');
const { dropWrites } = require('./drop.cjs');
const { answerDropped, faultRoute, record } = require('./network.cjs');
const { trackContext } = require('./pages.cjs');
const { currentTrial } = require('./trial.cjs');

Object.assign(globalThis, { e2eReview: require('./steps.cjs') });

// A context may be made before the test that needs it, so every context of such a run is prepared.
const dropsWrites = Object.values(settings.cases).some(({ plugin }) => /** @type {import('./trial.cjs').Fault} */ (plugin).kind === 'drop');

/** @type {import('../../playwright/runtime/browser.cjs').Plugin} */
const plugin = {
  async onContext(context) {
    trackContext(context, currentTrial());
    context.on('request', (request) => {
      const trial = currentTrial();
      if (trial?.fault.kind === 'none') record(trial, request);
    });
    if (!dropsWrites) return;
    /** @type {(method: string, url: string, body: string | null) => unknown} */
    const answerTo = (...request) => answerDropped(currentTrial(), ...request);
    await context.exposeFunction('e2eReviewAnswerTo', answerTo);
    await context.addInitScript(dropWrites);
  },

  onRoute(route, request) {
    const trial = currentTrial();
    return trial && faultRoute(trial, route, request);
  },
};

module.exports = plugin;
