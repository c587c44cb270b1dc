import {get} from './api.js';
import {el} from './dom.js';
import {count, distance, duration, number} from './format.js';
import {badge, empty, jobLink, jobTable, markStalled, section, status, table, time, whyStalled} from './parts.js';
import {scheduleTable} from './schedules.js';

// The overview's lists of jobs end at this length.
const LIST_LIMIT = 20;
const NOBODY = 'Nothing has picked it up, and no worker is running. Check that cron calls run-pending, or start a worker.';

export async function overviewPage(view) {
  const overview = await get('overview');
  const {failed, held, rejected, latest, schedules, workers, figures} = overview;
  await markStalled(overview.running);
  const stalled = overview.running.filter(job => job.stalled);
  const running = overview.running.filter(job => !job.stalled);
  const late = [
    ...schedules.filter(entry => entry.late).map(entry => lateSchedule(entry, workers)),
    ...overview.late.map(job => lateJob(job, workers)),
  ];
  const others = latest.filter(job => job.status !== 'RUNNING');
  const concerns = [...failed.map(failure), ...held.map(hold), ...stalled.map(stall), ...late, ...rejected.map(rejection)];
  return {
    title: 'Overview',
    busy: running.length > 0,
    content: [
      verdict({...overview, running, stalled, late}),
      concerns.length > 0 && section('Needs attention', el('ul.card.concerns', concerns)),
      running.length > 0 && section('Running', jobTable(running)),
      schedules.length > 0 && section('Schedules', scheduleTable(schedules)),
      others.length > 0 && section('Latest jobs', jobTable(others)),
      latest.length === 0 && section('Latest jobs',
        empty('Jobs appear here once they are queued. ', view.mayAct && el('a', {href: '#/run'}, 'Run one now.'))),
      figures.map(figureTable),
      section('Workers', workerTable(workers)),
    ],
  };
}

const jobs = ({length}) => `${length >= LIST_LIMIT ? 'at least ' : ''}${count(length, 'job')}`;

const capitalised = text => text[0].toUpperCase() + text.slice(1);

function verdict({failed, held, stalled, late, rejected, running, latest, figures}) {
  const troubled = figures.filter(({measures, lines}) =>
    !lines || lines.some(line => line.values.some((value, i) => value > 0 && measures[i].trouble)));
  const findings = [
    failed.length > 0 && `${jobs(failed)} failed`,
    held.length > 0 && `${jobs(held)} held`,
    stalled.length > 0 && `${jobs(stalled)} stalled`,
    late.length > 0 && `${jobs(late)} late`,
    rejected.length > 0 && `${jobs(rejected)} rejected rows`,
    ...troubled.map(table => `check ${table.label.toLowerCase()}`),
  ].filter(Boolean);
  const [tone, calm] = latest.length > 0 ? ['good', 'All is well'] : ['idle', 'Nothing has run yet'];
  return el(`div.verdict.${failed.length > 0 ? 'bad' : findings.length > 0 ? 'warn' : tone}`,
    el('h1', capitalised(findings.join(', ') || calm)),
    el('p.muted', running.length > 0 ? capitalised(`${jobs(running)} running.`) : 'No job is running.'));
}

const concern = (key, mark, link, when, why) => el('li', {'data-key': key}, mark, el('div', link, ' ', el('small.inline', when), el('p', why)));

const ended = job => [`#${job.id} · `, time(job.endedAt), `, ${distance(job.endedAt)}`];

const failure = job => concern(job.id, badge('bad', 'Failed'), jobLink(job.id, job.label), ended(job), job.error);

const hold = job => concern(job.id, status(job), jobLink(job.id, job.label), ended(job), job.error);

const rejection = job => concern(job.id, badge('warn', 'Rows rejected'), jobLink(job.id, job.label), ended(job),
  `${number(job.rejected)} of ${count(job.read, 'row')} rejected; ${number(job.written)} written.`);

const stall = job => concern(job.id, status(job), jobLink(job.id, job.label),
  [`#${job.id} · last heard of `, time(job.heartbeatAt), `, ${distance(job.heartbeatAt)}`], whyStalled(job));

const due = instant => ['was due ', time(instant), `, ${distance(instant)}`];

function lateSchedule({schedule, runs}, workers) {
  const active = runs.find(run => !run.endedAt);
  const why = active ? ['Its earlier run, ', jobLink(active.id), ', has not ended.']
    : workers.length === 0 ? NOBODY
      : `No worker has picked it up. Check that one of them has the type ${schedule.type}.`;
  return concern(`schedule-${schedule.id}`, badge('warn', 'Late'),
    el('a', {href: `#/jobs?scheduleId=${schedule.id}`}, schedule.label), due(schedule.nextRun), why);
}

function lateJob(job, workers) {
  const why = workers.length === 0 ? NOBODY
    : job.afterId ? ['It starts only after ', jobLink(job.afterId), ' has completed.']
      : `It is queued. The workers are busy, or none has the type ${job.type}.`;
  return concern(job.id, badge('warn', 'Late'), jobLink(job.id, job.label), [`#${job.id} · `, due(job.runAt)], why);
}

function workerTable(workers) {
  if (workers.length === 0) return empty('None just now. One that cron starts shows only while it runs.');
  return table([
    ['Worker', worker => worker.name, 'lead'],
    ['Jobs at once', worker => worker.concurrency, 'number'],
    ['Started', worker => time(worker.startedAt)],
    ['Last seen', worker => time(worker.heartbeatAt, distance(worker.heartbeatAt))],
  ], workers);
}

function figureTable({label, subject, measures, lines}) {
  if (!lines?.length) return section(label, empty(lines ? 'Nothing to show.' : 'These could not be read. The application\'s log says why.'));
  const cell = ({unit, trouble}, value) =>
    el(trouble && value > 0 ? 'span.bad.ink' : 'span', unit === 'SECONDS' ? (value ? duration(value * 1000) : '0 s') : number(value));
  return section(label, table([
    [capitalised(subject), line => line.name, 'lead'],
    ...measures.map((measure, i) => [measure.label, line => cell(measure, line.values[i]), 'number']),
  ], lines));
}
