// Says which requests are writes, and gives each request a name that holds from one run to the next.

/** @param {string} method */
function isWrite(method) {
  return !['GET', 'HEAD', 'OPTIONS'].includes(method.toUpperCase());
}

/**
 * @param {string | null} body
 * @returns {{ query?: unknown, operationName?: unknown }}
 */
function graphQL(body) {
  try {
    return [JSON.parse(body ?? '')].flat()[0] ?? {};
  } catch {
    return {};
  }
}

/**
 * Names a request, such as "PATCH /api/tasks/*". Ports and identifiers are left out, since they vary.
 * @param {string} method
 * @param {string} url
 * @param {string | null} body
 */
function nameRequest(method, url, body) {
  const { operationName } = graphQL(body);
  const segments = new URL(url).pathname.split('/').map((part) => (/^(?!v\d+$).*\d/.test(part) ? '*' : part));
  const operation = typeof operationName === 'string' ? ` (${operationName})` : '';
  return `${method.toUpperCase()} ${segments.join('/')}${operation}`;
}

/**
 * @param {string} method
 * @param {string} url
 * @param {string | null} body
 * @returns {string} the request's name; empty for a read, which includes a GraphQL query
 */
function nameWrite(method, url, body) {
  const { query } = graphQL(body);
  const isQuery = typeof query === 'string' && /^\s*(\{|(query|fragment)\b[\s\S]*\{)/.test(query) && !/\bmutation\b/.test(query);
  return isWrite(method) && !isQuery ? nameRequest(method, url, body) : '';
}

module.exports = { isWrite, nameRequest, nameWrite };
