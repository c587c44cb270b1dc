import {el} from './dom.js';
import {count, duration, moment, number, took} from './format.js';
import {stateOf} from './parts.js';

const BARS = 31;

const describe = run => `Job ${run.id}: ${stateOf(run).label}${run.startedAt ? `, ${moment(run.startedAt)}` : ''}`;

/** Recent results, oldest on the left. The keyboard reaches them through the schedule's list of jobs. */
export const strip = runs => el('div.strip', runs.toReversed().map(run =>
  el(`a.${stateOf(run).tone}`, {href: `#/jobs/${run.id}`, title: describe(run), 'aria-label': describe(run), tabindex: -1})));

/** One bar for each run, the last being the job on show. */
export function plot(title, runs, valueOf, format) {
  const most = Math.max(...runs.map(valueOf));
  const earlier = runs.slice(0, -1).filter(run => run.status === 'COMPLETED').map(valueOf).sort((a, b) => a - b);
  const usual = earlier[Math.floor(earlier.length / 2)];
  const heightOf = value => Math.max(2, 100 * value / (most || 1));
  const step = 100 / Math.max(runs.length, BARS / 2);
  const left = 100 - step * runs.length;
  const bars = runs.map((run, i) => {
    const height = heightOf(valueOf(run));
    return el(`rect.${stateOf(run).tone}.${i === runs.length - 1 ? 'current' : 'earlier'}`,
      {x: `${left + (i + 0.12) * step}%`, width: `${step * 0.76}%`, y: `${100 - height}%`, height: `${height}%`, rx: 2,
        onclick: () => location.hash = `#/jobs/${run.id}`},
      el('title', `${describe(run)}: ${format(valueOf(run))}`));
  });
  const level = usual !== undefined && `${100 - heightOf(usual)}%`;
  return el('figure.card.padded',
    el('figcaption', el('strong', title), el('span.muted', `${format(valueOf(runs.at(-1)))}${level ? `, usually ${format(usual)}` : ''}`)),
    el('svg.plot', {role: 'img', 'aria-label': `${title} of ${count(runs.length, 'run')}`},
      bars, level && el('line', {x1: 0, x2: '100%', y1: level, y2: level})),
    el('div.axis', el('small', `since ${moment(runs[0].startedAt)}`), el('small', 'this job')));
}

export function plots(job, earlier) {
  const runs = [...earlier.toReversed(), job].filter(run => took(run) !== null);
  return runs.length > 1 && runs.at(-1) === job
    && el('div.columns', plot('Duration', runs, took, duration), plot('Rows read', runs, run => run.read, number));
}

/** The reader, the steps and the writers, each with its rows and its share of the time. */
export function flow(parts) {
  const total = parts.reduce((sum, part) => sum + part.millis, 0);
  const box = part => el('div.card.stage',
    el('small.kind', part.kind.toLowerCase()),
    el('strong', part.name),
    el('span', count(part.items, 'row'), part.rejected > 0 && el('span.warn.ink', ` · ${number(part.rejected)} rejected`)),
    el('progress', {value: total ? part.millis / total : 0, 'aria-label': 'Share of the time'}),
    el('small', duration(part.millis)));
  const writers = parts.filter(part => part.kind === 'WRITER');
  return el('ol.flow', parts.filter(part => part.kind !== 'WRITER').map(part => el('li', box(part))),
    writers.length > 0 && el('li', writers.map(box)));
}
