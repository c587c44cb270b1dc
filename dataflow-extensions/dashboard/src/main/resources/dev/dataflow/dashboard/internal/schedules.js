import {get, post} from './api.js';
import {strip} from './charts.js';
import {el} from './dom.js';
import {distance} from './format.js';
import {badge, button, empty, heading, jobLink, status, table, time} from './parts.js';

export async function schedulesPage(view) {
  const {schedules} = await get('overview');
  return {
    title: 'Schedules',
    content: [
      heading('Schedules'),
      schedules.length > 0 ? scheduleTable(schedules, view)
        : empty('There are no schedules. Add one with the command ', el('code', 'schedule:add'), ', or declare it in the application.'),
    ],
  };
}

/** With a view, it has the later runs and the actions too. */
export function scheduleTable(entries, view) {
  return table([
    ['Schedule', ({schedule}) => [el('a', {href: `#/jobs?scheduleId=${schedule.id}`}, schedule.label),
      el('small', `${schedule.type} · ${schedule.frequency} · ${schedule.zone}`)], 'lead'],
    ['Last run', ({runs: [last]}) => last ? jobLink(last.id, [status(last), last.startedAt && el('small', time(last.startedAt))])
      : el('span.muted', 'Never run'), 'bare.plain'],
    ['Recent results', ({runs}) => runs.length > 0 && strip(runs), 'bare.wide'],
    ['Next run', entry => next(entry, view), 'wide'],
    ...view?.mayAct ? [['Actions', ({schedule}) => actions(schedule, view), 'bare.wide']] : [],
  ], entries, entry => entry.schedule.id);
}

function next({schedule, late}, view) {
  if (!schedule.enabled) return badge('idle', 'Paused');
  return [
    time(schedule.nextRun), ' ', late ? badge('warn', 'Late') : el('small.inline', distance(schedule.nextRun)),
    view && el('details', el('summary', 'Later runs'), schedule.nextRuns.slice(1).map(slot => el('small', time(slot)))),
  ];
}

function actions({id, enabled}, view) {
  return el('div.actions.even',
    button(enabled ? 'Pause' : 'Resume', view.action(() => post(`schedules/${id}/${enabled ? 'pause' : 'resume'}`))),
    button('Run now', view.action(async () => view.showJob(await post(`schedules/${id}/run-now`)))));
}
