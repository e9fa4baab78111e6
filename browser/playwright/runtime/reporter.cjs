// Tells e2e-review which tests there are and how they ended.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { isAllowed } = require('./hosts.cjs');
const { emitSecrets } = require('./secrets.cjs');
const { emit, idOf } = require('./session.cjs');
const { framesOf } = require('./stack.cjs');

/** @import { FullConfig, Suite, TestCase, TestError, TestResult } from '@playwright/test/reporter' */

/** @param {TestError} error */
function describeError({ message, value, location, stack = '' }) {
  const frames = framesOf(stack);
  return { message: message ?? value, frames: location ? [location, ...frames] : frames };
}

/**
 * @param {Suite | undefined} suite
 * @returns {string} the titles of the outermost serial suite that it is or lies in; empty if there is none
 */
function serialSuite(suite) {
  if (!suite) return '';
  const isSerial = /** @type {any} */ (suite)._parallelMode === 'serial'; // no public property tells
  return serialSuite(suite.parent) || (isSerial ? JSON.stringify([...suite.titlePath(), suite.location?.line]) : '');
}

/** @param {TestCase} test */
function identify(test) {
  const [, project, ...titlePath] = test.titlePath();
  return idOf(project, titlePath);
}

/**
 * Says whether a test is there to prepare for other projects, or to clean up after them.
 * @param {TestCase} test
 * @param {FullConfig} config
 */
function isSetup(test, { projects }) {
  const [, name, file] = test.titlePath();
  const isDependency = projects.some(({ dependencies }) => dependencies.includes(name));
  return projects.some(({ teardown }) => teardown === name) || (isDependency && /setup|seed|auth|login/i.test(name + file));
}

/**
 * @param {TestCase} test
 * @param {FullConfig} config
 * @param {Set<string>} failedLast
 */
function describeTest(test, config, failedLast) {
  const [, project, , ...titles] = test.titlePath();
  const { baseURL, browserName, defaultBrowserType } = test.parent.project()?.use ?? {};
  const host = baseURL && URL.canParse(baseURL) ? new URL(baseURL).hostname : '';
  // A test that a helper declares is located in that helper, so name the file that Playwright loaded as well.
  let spec = test.parent;
  while (spec.type !== 'file' && spec.parent) spec = spec.parent;
  return {
    ...test.location,
    id: identify(test),
    spec: spec.location?.file,
    serial: serialSuite(test.parent),
    isSetup: isSetup(test, config),
    failedLast: failedLast.has(test.id),
    version: config.version,
    titles,
    project,
    browser: browserName ?? defaultBrowserType ?? 'chromium',
    host,
    admitted: isAllowed(host),
  };
}

/**
 * @param {string} outputDir
 * @returns {string[]} the IDs that Playwright has noted there for its own --last-failed
 */
function lastFailures(outputDir) {
  try {
    return JSON.parse(readFileSync(join(outputDir, '.last-run.json'), 'utf8')).failedTests ?? [];
  } catch {
    return []; // it has not run yet
  }
}

module.exports = class {
  printsToStdio() {
    return false;
  }

  /**
   * @param {FullConfig} config
   * @param {Suite} suite
   */
  onBegin(config, suite) {
    emitSecrets();
    for (const test of suite.allTests()) test.retries = 0; // describe.configure beats --retries
    const failedLast = new Set(config.projects.flatMap(({ outputDir }) => lastFailures(outputDir)));
    emit('listed', { tests: suite.allTests().map((test) => describeTest(test, config, failedLast)) });
  }

  /**
   * @param {TestCase} test
   * @param {TestResult} result
   */
  onTestEnd(test, { status, duration, errors, stdout, stderr }) {
    emit('ended', {
      test: identify(test),
      status,
      expected: test.expectedStatus,
      milliseconds: Math.round(duration),
      errors: errors.map(describeError),
      output: [...stdout, ...stderr].join(''),
    });
  }

  /** @param {TestError} error */
  onError(error) {
    emit('error', { errors: [describeError(error)] });
  }
};
