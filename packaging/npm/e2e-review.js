#!/usr/bin/env node
// Starts the binary that the package manager chose for this platform.
'use strict';

const { spawn } = require('node:child_process');

/** Exit status 1 would mean findings. */
const NOT_DONE = 2;

/** @type {NodeJS.Signals[]} */
const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`e2e-review: ${message}`);
  process.exit(NOT_DONE);
}

/** @returns {string} */
function findBinary() {
  const platform = `${process.platform}-${process.arch}`;
  const name = `@e2e-review/${platform}`;
  try {
    return require.resolve(`${name}/e2e-review${process.platform === 'win32' ? '.exe' : ''}`);
  } catch {
    /** @type {{ optionalDependencies?: Record<string, string> }} */
    const manifest = require('./package.json');
    return fail(
      manifest.optionalDependencies?.[name]
        ? `${name}, which holds the binary, is not installed. Run \`npm install --include=optional\` on this machine.`
        : `this release has no binary for ${platform}. Build it from source with \`go install ./cmd/e2e-review\`.`,
    );
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: 'inherit' });

for (const signal of FORWARDED) {
  process.on(signal, () => {
    // Windows gives Ctrl+C to the child too, and kill() there would leave it no time to clean up.
    if (process.platform !== 'win32') child.kill(signal);
  });
}

child.on('error', (error) => fail(`cannot start the binary: ${error.message}`));

child.on('exit', (status, signal) => {
  process.exitCode = status ?? NOT_DONE;
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
