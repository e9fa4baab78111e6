// Decides which hosts may receive writes. It asks no name server: a name is local only if the hosts file says so.
const { existsSync, readFileSync } = require('node:fs');
const { hostname, networkInterfaces } = require('node:os');
const { settings } = require('./session.cjs');

const loopback = /^(127(\.\d+){3}|0\.0\.0\.0|::1?|(.+\.)?localhost\.?)$/;
const hostsFile = process.platform === 'win32' ? `${process.env.SystemRoot}/System32/drivers/etc/hosts` : '/etc/hosts';

function namesOfThisMachine() {
  const addresses = Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address));
  const lines = existsSync(hostsFile) ? readFileSync(hostsFile, 'utf8').split('\n') : [];
  const aliases = lines.flatMap((line) => {
    const [address, ...names] = line.replace(/#.*/, '').trim().split(/\s+/);
    return loopback.test(address) || addresses.includes(address) ? names : [];
  });
  return [hostname(), ...addresses, ...aliases];
}

/** @param {string} host */
const canonical = (host) => host.toLowerCase().replace(/^\[|\]$/g, '');

const allowed = new Set([...namesOfThisMachine(), ...(settings.hosts ?? [])].map(canonical));

/** @param {string} host */
function isAllowed(host) {
  return !host || loopback.test(canonical(host)) || allowed.has(canonical(host));
}

/**
 * Admits the host of the app under test, if it is local or remote targets are allowed.
 * @param {string} host
 */
function admitTarget(host) {
  if (settings.allowRemote) allowed.add(canonical(host));
  return isAllowed(host);
}

/** @returns {string} the same rule as an expression, for the page */
function ruleForPage() {
  return `{ loopback: ${loopback}, names: ${JSON.stringify([...allowed])}, ownHost: ${settings.allowRemote} }`;
}

module.exports = { admitTarget, isAllowed, ruleForPage };
