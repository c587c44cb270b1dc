import {get, post, queryOf} from './api.js';
import {changeSection, firstChanges} from './changes.js';
import {flow, plots} from './charts.js';
import {el} from './dom.js';
import {clock, distance, duration, number, text, took} from './format.js';
import {badge, button, empty, heading, jobLink, jobTable, markStalled, progress, section, status, time, whyStalled} from './parts.js';
import {rejectionSection} from './rejections.js';

const PARTITIONS = 50;
const OUTPUTS = 20;
const NO_WORKER = 'No worker is running just now: it waits for the next run-pending, or for a worker to start.';

const GUARANTEES = {
  EXACTLY_ONCE: 'resumes, and writes each row exactly once',
  AT_LEAST_ONCE: 'resumes, and may send its last batch again',
  ALL_OR_NOTHING: 'starts again; its output is all or nothing',
  NEVER_RERUN: 'fails, and runs again only if someone retries it',
};

export async function jobPage(view, id) {
  const job = await get(`jobs/${id}`);
  const comparable = !job.dryRun && !job.replayOf && !job.undoOf && !job.parentId;
  const [log, earlier, partitions, rejections, workers, changed] = await Promise.all([
    get(`jobs/${id}/log`),
    comparable ? get(`jobs/${id}/history`) : [],
    get('jobs', {parentId: id, limit: PARTITIONS}),
    job.rejected > 0 && rejectionSection(job, view),
    job.status === 'PENDING' && get('workers'),
    job.endedAt && job.inserted !== null ? firstChanges(job) : {},
  ]);
  await markStalled([job, ...partitions]);
  const comparison = plots(job, earlier);
  return {
    title: `Job ${id}`,
    busy: !job.endedAt,
    content: [
      heading([job.label, ' ', el('span.muted', `#${id}`), ' ', status(job), job.dryRun && badge('idle', 'Dry run')], view.mayAct && actions(job, view, changed.changes)),
      el('div', job.error && el(`p.notice.${job.status === 'FAILED' ? 'bad' : 'warn'}`, job.status === 'PENDING' && 'Its last attempt ended so: ',
        job.status === 'HELD' && 'Nothing has been written. ', job.error),
        job.notices.length > 0 && el('ul.notice.idle.notices', {'aria-label': 'Notices'}, job.notices.map(notice => el('li', notice))),
        workers && workers.length === 0 && el('p.notice.idle', NO_WORKER),
        job.stalled ? el('p.notice.warn', whyStalled(job)) : job.status === 'RUNNING' && el('div.card.padded.running', progress(job)),
        job.startedAt && totals(job)),
      el('div', changeSection(job, changed)),
      el('div', job.progress?.parts.length > 0 && section('Dataflow', flow(job.progress.parts))),
      el('div', rejections),
      el('div', job.preview.length > 0 && section('Would write', el('pre.card.padded', job.preview.map(text).join('\n'))),
        partitions.length > 0 && section('Partitions', jobTable(partitions),
          partitions.length === PARTITIONS && el('div.pager', el('a.button', {href: `#/jobs?parentId=${id}`}, 'All partitions'))),
        comparison && section('Against earlier runs', comparison)),
      section('Log', log.length > 0 ? logLines(log) : empty('Nothing is logged.')),
      section('Details', details(job)),
    ],
  };
}

function actions(job, view, changes) {
  const act = (path, question) => view.action(async () => (!question || confirm(question)) && post(`jobs/${job.id}/${path}`));
  if (!job.endedAt) return button('Cancel', act('cancel', `Cancel job ${job.id}? Rows that it has committed stay.`));
  if (job.status === 'HELD') {
    return [
      button('Approve', act(`approve?attempt=${job.attempt}`,
        `Apply job ${job.id}: ${number(job.inserted)} new, ${number(job.updated)} changed, ${number(job.removed)} removed?`), 'primary'),
      button('Cancel', act('cancel', `Cancel job ${job.id}? Its changes are discarded.`)),
    ];
  }
  const undo = changes?.length > 0 && !job.dryRun && button('Undo', view.action(async () =>
    confirm(`Undo job ${job.id}? Rows that have changed since stay as they are.`) && view.showJob(await post(`jobs/${job.id}/undo`))));
  const again = !job.parentId && !job.undoOf && el('a.button', {href: `#/run${queryOf({type: job.type, like: job.id})}`}, 'Run again');
  if (job.status === 'COMPLETED') return [undo, again];
  return [
    button('Retry', act('retry'), 'primary'),
    button('Retry from start', act('retry?fromStart=true',
      `Run job ${job.id} from its first row? Its rejections are forgotten, and rows that it wrote may be written again.`)),
    undo,
    again,
  ];
}

function totals(job) {
  const tile = (label, value, tag = 'dd') => el('div', el('dt', label), el(tag, value));
  const rows = (label, value) => tile(job.status === 'HELD' || job.dryRun ? `Would be ${label.toLowerCase()}` : label, number(value));
  return el('dl.card.totals',
    tile('Started', time(job.startedAt)),
    took(job) !== null && tile('Took', duration(took(job))),
    tile('Read', number(job.read)),
    job.added > 0 && tile('Added', number(job.added)),
    tile('Written', number(job.written)),
    job.inserted !== null && [rows('New', job.inserted), rows('Changed', job.updated), rows('Unchanged', job.unchanged), rows('Removed', job.removed)],
    tile('Filtered', number(job.filtered)),
    tile('Rejected', number(job.rejected), job.rejected > 0 ? 'dd.warn.ink' : 'dd'));
}

function logLines(log) {
  const tags = {ERROR: 'span.bad.ink', WARN: 'span.warn.ink'};
  return el('div.card.log', {tabindex: 0, role: 'group', 'aria-label': 'Log lines'}, log.map(line =>
    el('div', time(line.at, clock(line.at, 'medium')), el(tags[line.level] ?? 'span.muted', line.level), el('span', line.message))));
}

function details(job) {
  const when = instant => instant && [time(instant), ' ', el('small.inline', distance(instant))];
  const link = id => id && jobLink(id);
  const running = job.status === 'RUNNING';
  const options = Object.entries(job.options);
  const facts = [
    ['Type', el('a', {href: `#/jobs${queryOf({type: job.type})}`}, job.type)],
    ['Options', options.length > 0 && el('code', options.map(([name, value]) => `${name}: ${text(value)}`).join('\n'))],
    ['Schedule', job.scheduleId && el('a', {href: `#/jobs?scheduleId=${job.scheduleId}`}, `schedule ${job.scheduleId}`)],
    ['Slot', when(job.scheduledFor)],
    ['Replay of', link(job.replayOf)],
    ['Undo of', link(job.undoOf)],
    ['Part of', link(job.parentId)],
    ['After', link(job.afterId)],
    ['Due', job.status === 'PENDING' && when(job.runAt)],
    [job.status === 'HELD' ? 'Held' : 'Ended', when(job.endedAt)],
    ['Attempt', job.attempt > 1 && job.attempt],
    ['Priority', job.priority],
    ['Worker', job.worker],
    ['Last heartbeat', running && when(job.heartbeatAt)],
    ['Last progress', running && when(job.progressAt)],
    ['On a crash', GUARANTEES[job.guarantee]],
    ['Wrote', job.outputs.length > 0 && outputs(job.outputs)],
  ];
  return el('dl.card.padded.facts', facts.filter(([, value]) => value).map(([name, value]) => [el('dt', name), el('dd', value)]));
}

function outputs(all) {
  const rest = all.length > OUTPUTS ? [`… and ${number(all.length - OUTPUTS)} more`] : [];
  return el('code', [...all.slice(0, OUTPUTS), ...rest].join('\n'));
}
