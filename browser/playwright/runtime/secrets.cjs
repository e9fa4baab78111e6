// Secrets are picked out here because only this process sees what the config loads from .env files.
const { emit } = require('./session.cjs');

const secretName = /secret|token|passw|passphrase|credential|cookie|(^|_)(pass|pw|auth|pat|dsn)(_|$)|_pwd|key(_|$)/i;
const tokenShape = /^(?=.*\d)(?=.*[a-z])[\w.+=-]{24,}$/i;
const passwordInURL = /:\/\/[^/:@]*:([^/]+)@/;
const harmless = /^(true|false|.{0,3})$/i;

/** @returns {string[]} the secret values in the environment, also as URLs and JSON spell them */
function secrets() {
  return Object.entries(process.env)
    .flatMap(([name, value = '']) => [
      ...(secretName.test(name) || tokenShape.test(value) ? [value, ...value.split('\n')] : []),
      passwordInURL.exec(value)?.[1] ?? '',
    ])
    .filter((value) => !harmless.test(value))
    .flatMap((value) => [...new Set([value, encodeURIComponent(value), JSON.stringify(value).slice(1, -1)])]);
}

function emitSecrets() {
  emit('secrets', { values: secrets() });
}

function reportSecrets() {
  emitSecrets();
  process.once('exit', emitSecrets);
}

module.exports = { emitSecrets, reportSecrets, secrets };
