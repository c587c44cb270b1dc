const problem = document.getElementById('problem');

document.querySelector('form').addEventListener('submit', async event => {
  event.preventDefault();
  problem.textContent = await signIn(document.getElementById('token').value.trim());
});

/** Trades the token for a cookie, and returns what went wrong. */
async function signIn(token) {
  const wrong = 'That is not the token.';
  if (!/^[ -~]+$/.test(token)) return wrong;
  try {
    const response = await fetch('session', {method: 'POST', headers: {Authorization: `Bearer ${token}`}, redirect: 'manual'});
    if (response.status !== 204) return response.status >= 500 ? 'The application is not answering.' : wrong;
    if (!(await fetch('api/caller')).ok) return 'The token is right, but the browser did not keep the cookie.';
    location.reload();
    return '';
  } catch {
    return 'The application cannot be reached.';
  }
}
