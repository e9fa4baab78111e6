const { fileURLToPath } = require('node:url');

// A path starts the place, so Node's own modules, such as node:internal/timers, do not match.
const stackFrame = /^\s+at (?:.*? \(|async )?((?:file:\/\/\/|\/|[A-Za-z]:\\).*):(\d+):\d+\)?$/gm;

/**
 * @param {string} stack an error's
 * @returns {{ file: string, line: number }[]} innermost first
 */
function framesOf(stack) {
  return [...stack.matchAll(stackFrame)].map(([, place, line]) => ({
    file: place.startsWith('file:') ? fileURLToPath(place) : place,
    line: Number(line),
  }));
}

module.exports = { framesOf };
