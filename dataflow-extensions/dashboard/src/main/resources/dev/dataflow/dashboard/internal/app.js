// Shows the page that the address names, and keeps it current.

import {get, Refused, signOut} from './api.js';
import {el, patch} from './dom.js';
import {jobPage} from './job.js';
import {jobsPage} from './jobs.js';
import {overviewPage} from './overview.js';
import {empty, heading} from './parts.js';
import {runPage} from './run.js';
import {schedulesPage} from './schedules.js';

const PAGES = [[/^\/?$/, overviewPage], [/^\/schedules$/, schedulesPage], [/^\/jobs$/, jobsPage], [/^\/jobs\/(\d+)$/, jobPage], [/^\/run$/, runPage]];
const BUSY_MILLIS = 1000;
const IDLE_MILLIS = 5000;

const main = document.querySelector('main');
const byId = id => document.getElementById(id);

let caller;
let shown;
let timer;
let latestRequest = 0;
let acting = false;

async function refresh() {
  clearTimeout(timer);
  const request = ++latestRequest;
  const address = location.hash.slice(1);
  const page = await load(address).catch(error => ({error}));
  if (request !== latestRequest) return;
  const keep = page.error && shown?.address === address && !shown.failed;
  byId('stale').hidden = !keep;
  if (keep) byId('stale').textContent = `${page.error.message} This page is out of date.`;
  else show(address, page.error ? errorPage(page.error) : page);
  if (!page.still) timer = setTimeout(refreshIfVisible, page.busy ? BUSY_MILLIS : IDLE_MILLIS);
}

function refreshIfVisible() {
  if (!document.hidden && !shown?.still) refresh();
}

async function load(address) {
  caller ??= await introduce();
  const {pathname, searchParams} = new URL(address, location.origin);
  const [pattern, page] = PAGES.find(([candidate]) => candidate.test(pathname)) ?? [];
  if (!page) throw new Refused('There is no such page.');
  return page({mayAct: caller.mayAct, query: Object.fromEntries(searchParams), action, showJob}, pathname.match(pattern)[1]);
}

async function introduce() {
  const found = await get('caller');
  byId('run-link').hidden = !found.mayAct;
  byId('read-only').hidden = found.mayAct;
  byId('sign-out').hidden = found.proof !== 'COOKIE';
  return found;
}

const errorPage = error => ({title: 'Not shown', failed: true, content: [heading('This page cannot be shown'), empty(error.message)]});

function show(address, {title, content, still, failed}) {
  const wanted = el('div', content);
  const [path] = address.split('?');
  if (shown?.address === address && !shown.failed) {
    patch(main, wanted);
  } else {
    const focused = document.activeElement?.id;
    main.replaceChildren(...wanted.childNodes);
    if (shown?.address !== address) say(null);
    if (shown && (shown.path !== path || !focused)) scrollTo(0, 0);
    if (shown) (shown.path === path && byId(focused) || main).focus({preventScroll: true});
  }
  shown = {address, path, still, failed};
  document.title = `${title} · Dataflow`;
  for (const link of document.querySelectorAll('nav a')) {
    link.ariaCurrent = link.hash.split('/')[1] === (path.split('/')[1] ?? '') ? 'page' : null;
  }
}

function say(message, tone) {
  byId('notice').className = message ? `notice ${tone}` : '';
  byId('notice').textContent = message ?? '';
}

/** An event handler that does the work, one at a time, and then shows what came of it. */
const action = work => async event => {
  event.preventDefault();
  if (acting) return;
  acting = true;
  say(null);
  const slow = setTimeout(() => say('Working…', 'busy'), 400);
  try {
    await work(event);
    say(null);
  } catch (error) {
    say(error.message, 'bad');
  } finally {
    clearTimeout(slow);
    acting = false;
  }
  refreshIfVisible();
};

function showJob(job) {
  location.hash = `#/jobs/${job.id}`;
}

byId('sign-out').onclick = action(() => signOut().then(() => location.reload()));
addEventListener('hashchange', () => {
  // A long upload must not keep other pages from acting.
  acting = false;
  refresh();
});
document.addEventListener('visibilitychange', refreshIfVisible);
refresh();
