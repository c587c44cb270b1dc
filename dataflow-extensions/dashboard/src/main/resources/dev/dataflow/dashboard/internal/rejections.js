import {get, post, queryOf} from './api.js';
import {el} from './dom.js';
import {count, isObject, number, text} from './format.js';
import {button, jobLink, section, table} from './parts.js';

const PAGE = 10;
const REASONS = 5;

export async function rejectionSection(job, view) {
  const after = Number(view.query.after ?? 0);
  const [rejections, reasons] = await Promise.all([
    get(`jobs/${job.id}/rejections`, {after, limit: PAGE}),
    job.rejected > PAGE && get(`jobs/${job.id}/reasons`),
  ]);
  const page = (label, from) => el('a.button', {id: `page-${label}`, href: `#/jobs/${job.id}${queryOf({after: from || null})}`}, label);
  return section('Rejections',
    el('div.actions.toolbar',
      el('a.button', {href: `api/jobs/${job.id}/rejections.csv`, download: true}, 'Download CSV'),
      view.mayAct && job.endedAt && job.status !== 'HELD' && !job.dryRun && !job.undoOf && replayButtons(job, view)),
    el('div', reasons && el('div.toolbar', reasonTable(reasons))),
    table([
      ['Row', rejection => [number(rejection.position), rejection.line && el('small', `line ${number(rejection.line)}`)], 'wide'],
      ['Reason', rejection => [rejection.reason, el('small', `at ${rejection.stage}`,
        rejection.replayedBy && [' · replayed by ', jobLink(rejection.replayedBy)])], 'lead.half'],
      ['Input', rejection => input(rejection.item), 'lead.half'],
    ], rejections),
    job.rejected > PAGE && el('div.pager',
      el('small', `${number(after + 1)} to ${number(after + rejections.length)} of ${count(job.rejected, 'rejection')}`),
      after > 0 && page('Previous', Math.max(0, after - PAGE)),
      after + PAGE < job.rejected && page('Next', after + PAGE)));
}

function reasonTable({total, examined, groups}) {
  return table([
    ['Rows', group => `${examined < total ? 'about ' : ''}${number(group.count)}`, 'number'],
    [groups.length > REASONS ? 'Most frequent reasons' : 'By reason', group => [group.reason, ' ', el('small.inline', `at ${group.stage}`)], 'lead'],
  ], groups.slice(0, REASONS));
}

const input = item => el('code.item', isObject(item)
  ? Object.entries(item).map(([name, value]) => [el('span', el('span.muted', `${name}: `), value === null ? el('i.muted', 'null') : text(value)), ' '])
  : text(item));

function replayButtons(job, view) {
  const replay = async (...request) => view.showJob(await post(`jobs/${job.id}/replay`, ...request));
  const onchange = view.action(({target}) => {
    const [file] = target.files;
    target.value = '';
    return file && replay(file, {'Content-Type': 'text/csv'});
  });
  return [
    button('Replay', view.action(() => replay())),
    button('Replay a corrected CSV…', () => document.getElementById('corrected').click()),
    el('input', {id: 'corrected', type: 'file', accept: '.csv,text/csv', hidden: true, onchange}),
  ];
}
