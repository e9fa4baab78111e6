// Tells e2e-review which tests there are and how they ended.
const { fileURLToPath } = require('node:url');
const { isAllowed } = require('./hosts.cjs');
const { emitSecrets } = require('./secrets.cjs');
const { emit } = require('./session.cjs');

/** @import { FullConfig, Suite, TestCase, TestError, TestResult } from '@playwright/test/reporter' */

const stackFrame = /^\s+at .*?((?:file:\/\/\/|\/|[A-Za-z]:\\).*):(\d+):\d+\)?$/gm;

/** @param {TestError} error */
function describeError({ message, value, location, stack = '' }) {
  const frames = [...stack.matchAll(stackFrame)].map(([, place, line]) => ({
    file: place.startsWith('file:') ? fileURLToPath(place) : place,
    line: Number(line),
  }));
  return { message: message ?? value, frames: location ? [location, ...frames] : frames };
}

/** @param {TestCase} test */
function describeTest(test) {
  const [, project, , ...titles] = test.titlePath();
  const { baseURL, browserName, defaultBrowserType } = test.parent.project()?.use ?? {};
  const host = baseURL && URL.canParse(baseURL) ? new URL(baseURL).hostname : '';
  // A test that a helper declares is located in that helper, so name the file that Playwright loaded as well.
  let spec = test.parent;
  while (spec.type !== 'file' && spec.parent) spec = spec.parent;
  return {
    ...test.location,
    spec: spec.location?.file,
    titles,
    project,
    browser: browserName ?? defaultBrowserType ?? 'chromium',
    host,
    admitted: isAllowed(host),
  };
}

module.exports = class {
  printsToStdio() {
    return false;
  }

  /**
   * @param {FullConfig} config
   * @param {Suite} suite
   */
  onBegin({ version }, suite) {
    emitSecrets();
    emit('listed', { version, tests: suite.allTests().map(describeTest) });
  }

  /**
   * @param {TestCase} test
   * @param {TestResult} result
   */
  onTestEnd(test, { status, retry, workerIndex, errors }) {
    test.retries = 0; // describe.configure beats --retries, and a second attempt would only cost time
    emit('ended', {
      test: describeTest(test),
      status,
      expected: test.expectedStatus,
      retry,
      worker: workerIndex,
      errors: errors.map(describeError),
    });
  }

  /** @param {TestError} error */
  onError(error) {
    emit('error', { errors: [describeError(error)] });
  }
};
