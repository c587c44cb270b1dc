/** A request that the application answered with an error. */
export class Refused extends Error {}

export const get = (path, query = {}) => request(`${path}${queryOf(query)}`, {});

export const post = (path, body, headers = {}) => request(path, {method: 'POST', body, headers});

export const signOut = () => request('../session', {method: 'DELETE'});

/** How far the application's clock is ahead of the browser's. */
let skew = 0;

export const serverNow = () => Date.now() + skew;

export function queryOf(values) {
  const given = Object.entries(values).filter(([, value]) => value !== null && value !== undefined && value !== '');
  return given.length ? `?${new URLSearchParams(given)}` : '';
}

async function request(path, init) {
  const response = await fetch(`api/${path}`, {
    ...init,
    headers: {...init.headers, 'X-Requested-With': 'XMLHttpRequest'},
    redirect: 'manual',
    signal: init.method ? null : AbortSignal.timeout(20_000),
  }).catch(() => {
    throw new Error('The application cannot be reached.');
  });
  skew = Date.parse(response.headers.get('Date')) - Date.now() || 0;
  if (response.status === 204) return null;
  if (response.status === 401 || response.type === 'opaqueredirect') {
    throw new Refused('You are no longer signed in. Reload the page.');
  }
  if (!response.headers.get('Content-Type')?.includes('json')) {
    throw new Error(`The application answered with status ${response.status}.`);
  }
  const value = JSON.parse(await response.text(), keepDigits);
  if (!response.ok) throw new Refused(value.error);
  return value;
}

/** A row's 9007199254740993 or 1.10 must be shown as it is, not as the nearest double. */
function keepDigits(name, value, context) {
  const bent = typeof value === 'number' && context?.source && context.source !== String(value);
  return bent ? JSON.rawJSON(context.source) : value;
}
