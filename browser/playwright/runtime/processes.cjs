// Playwright starts browsers and web servers in process groups of their own. e2e-review must know them to end them.
const { ChildProcess } = require('node:child_process');
const { emit } = require('./session.cjs');

/** @param {number} group */
function isEmpty(group) {
  try {
    return !process.kill(-group, 0);
  } catch {
    return true;
  }
}

function trackProcesses() {
  const prototype = /** @type {ChildProcess & { spawn(options: { detached?: boolean }): unknown }} */ (
    ChildProcess.prototype
  );
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    const result = spawn.call(this, options);
    const group = this.pid;
    if (options.detached && group) {
      emit('group-started', { group });
      this.once('exit', () => isEmpty(group) && emit('group-ended', { group }));
    }
    return result;
  };

  // If e2e-review is killed outright, the runner still has to shut down. Its workers follow it.
  if (process.send) return;
  const parent = process.ppid;
  const watch = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(watch);
    process.kill(process.pid, 'SIGINT');
  }, 500).unref();
}

module.exports = { trackProcesses };
