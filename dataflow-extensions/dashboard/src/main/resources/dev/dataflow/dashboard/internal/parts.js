// What several pages show.

import {get, serverNow} from './api.js';
import {el} from './dom.js';
import {count, distance, duration, moment, number, text, took} from './format.js';

const STATES = {
  PENDING: ['idle', 'Queued'],
  RUNNING: ['busy', 'Running'],
  COMPLETED: ['good', 'Completed'],
  FAILED: ['bad', 'Failed'],
  HELD: ['warn', 'Held'],
  CANCELLED: ['idle', 'Cancelled'],
};

export const STATUSES = Object.entries(STATES).map(([status, [, label]]) => [status, label]);

const SILENT_MILLIS = 120_000;

/** Sets `stalled` on each running job whose worker has died, and that no other has come to take over. */
export async function markStalled(jobs) {
  const silent = jobs.filter(job => job.status === 'RUNNING' && job.worker && serverNow() - Date.parse(job.heartbeatAt) > SILENT_MILLIS);
  const workers = silent.length > 0 ? await get('workers') : [];
  silent.forEach(job => job.stalled = !workers.some(worker => worker.name === job.worker));
}

export const whyStalled = job => `Its worker, ${job.worker}, is gone. The next run-pending or worker will ${
  job.guarantee === 'NEVER_RERUN' ? 'mark it as failed, since running it again is not safe' : 'take it over'}.`;

export function stateOf(job) {
  if (job.stalled) return {tone: 'warn', label: 'Stalled'};
  const [tone, label] = job.status === 'COMPLETED' && job.rejected > 0 ? ['warn', 'Rows rejected'] : STATES[job.status];
  return {tone, label};
}

export const badge = (tone, label) => el(`span.badge.${tone}`, label);

export const status = job => badge(stateOf(job).tone, stateOf(job).label);

export const jobLink = (id, label = `job ${id}`) => el('a', {href: `#/jobs/${id}`}, label);

export const time = (instant, label = moment(instant)) =>
  el('time', {datetime: instant, title: `${new Date(instant).toString()}, ${distance(instant)}`}, label);

export const heading = (title, ...actions) => el('div.heading', el('h1', title), el('div.actions', actions));

export const section = (title, ...content) => el('section', {'aria-label': title}, el('h2', title), content);

export const empty = (...content) => el('p.card.empty', content);

export const button = (label, onclick, kind = 'plain') => el(`button.${kind}`, {type: 'button', onclick}, label);

export const field = (label, input, hint) => el('label.field', el('span', label), input, hint && el('small', hint));

export const select = (attributes, options, chosen) =>
  el('select', attributes, options.map(([value, label]) => el('option', {value, selected: value === chosen}, label)));

/** Each column is [title, cell of a row, class]. On a phone, each row becomes a block of labelled cells. */
export function table(columns, rows, keyOf = () => null) {
  const tag = (name, kind) => kind ? `${name}.${kind}` : name;
  return el('div.card.scroll', el('table',
    el('thead', el('tr', columns.map(([title, , kind]) => el(tag('th', kind), {scope: 'col'}, title)))),
    el('tbody', rows.map(row => el('tr', {'data-key': keyOf(row)},
      columns.map(([title, cell, kind]) => el(tag('td', kind), {'data-label': title}, cell(row))))))));
}

export function progress(job) {
  const share = job.progress?.share == null ? null : Number(text(job.progress.share));
  const seconds = took(job) / 1000;
  // A resumed job's counts include what earlier attempts read.
  const paced = job.attempt === 1 && seconds >= 1 && job.read > 0;
  const notes = [
    share !== null && `${Math.floor(share * 100)}%`,
    `${count(job.read, 'row')} read`,
    paced && `${number(Math.round(job.read / seconds))} a second`,
    paced && share > 0.01 && share < 1 && `about ${duration(1000 * seconds * (1 - share) / share)} left`,
  ];
  return el('div.progress', el('progress', {value: share, 'aria-label': 'Progress'}), el('small', notes.filter(Boolean).join(' · ')));
}

function remark(job) {
  if (job.status === 'RUNNING') return !job.stalled && progress(job);
  return job.error && el('small.one-line', {title: job.error}, job.error);
}

function origin(job) {
  const notes = [`#${job.id}`, job.label !== job.type && job.type, job.dryRun && 'dry run', job.replayOf && `replay of #${job.replayOf}`,
    job.parentId && `part of #${job.parentId}`, job.notices.length > 0 && count(job.notices.length, 'notice')];
  return el('small.inline', notes.filter(Boolean).join(' · '));
}

export function jobTable(jobs) {
  const counted = name => job => job.startedAt && number(job[name]);
  return table([
    ['Job', job => [jobLink(job.id, job.label), ' ', origin(job), remark(job)], 'lead'],
    ['Status', status, 'bare'],
    ['Started', job => job.status === 'PENDING' ? time(job.runAt, `due ${moment(job.runAt)}`) : job.startedAt && time(job.startedAt), 'bare'],
    ['Took', job => took(job) !== null && duration(took(job)), 'number'],
    ['Read', counted('read'), 'number'],
    ['Written', counted('written'), 'number'],
    ['Rejected', job => job.rejected > 0 && el('span.warn.ink', number(job.rejected)), 'number'],
  ], jobs, job => job.id);
}
