// Secrets are picked out here because only this process sees what the config loads from .env files.
const { emit, settings } = require('./session.cjs');

const secretName = /secret|token|passw|passphrase|credential|cookie|(^|_)(pass|pw|auth|pat|dsn)(_|$)|_pwd|key(_|$)/i;
const tokenShape = /^(?=.*\d)(?=.*[a-z])[\w.+=-]{24,}$/i;
const passwordInURL = /:\/\/[^/:@]*:([^/]+)@/;
const harmless = /^(true|false|.{0,3})$/i;

/** @returns {string[]} the secret values in the environment, also as URLs, JSON and ARIA snapshots spell them */
function secrets() {
  return Object.entries(process.env)
    .flatMap(([name, value = '']) => [
      ...(secretName.test(name) || tokenShape.test(value) ? [value, ...value.split('\n')] : []),
      passwordInURL.exec(value)?.[1] ?? '',
    ])
    .filter((value) => !harmless.test(value))
    .concat((settings.secretVariables ?? []).flatMap((name) => process.env[name] || []))
    .flatMap(spellings);
}

/** @param {string} value */
function spellings(value) {
  const inForm = new URLSearchParams({ v: value }).toString().slice('v='.length);
  const shown = value.trim().replace(/\s+/g, ' ') || value;
  const quoted = [value, shown].flatMap((text) => [JSON.stringify(text).slice(1, -1), text.replaceAll("'", "''")]);
  return [...new Set([value, shown, encodeURIComponent(value), inForm, ...quoted])];
}

function emitSecrets() {
  emit('secrets', { values: secrets() });
}

function reportSecrets() {
  emitSecrets();
  process.once('exit', emitSecrets);
}

module.exports = { emitSecrets, reportSecrets, secrets };
