import {get, Refused} from './api.js';
import {el} from './dom.js';
import {count, number, text} from './format.js';
import {empty, section, table} from './parts.js';

const SHOWN = 20;
const KINDS = {INSERT: 'New', UPDATE: 'Changed', REMOVE: 'Removed'};

/** Gives {changes}, or {refusal} for a job that has none to show. */
export const firstChanges = job => get(`jobs/${job.id}/changes`, {limit: SHOWN}).then(changes => ({changes}), error => {
  if (error instanceof Refused) return {refusal: error.message};
  throw error;
});

export function changeSection(job, {changes, refusal}) {
  const title = job.status === 'HELD' || job.dryRun ? 'Would change' : 'Changes';
  if (!changes?.length) return job.status === 'HELD' && section(title, empty(refusal ?? 'No row.'));
  const all = job.inserted + job.updated + job.removed;
  return section(title,
    table([
      ['Change', change => [KINDS[change.kind], el('small', change.table, change.line && `, line ${number(change.line)}`)], 'wide'],
      ['Key', change => values(Object.keys(change.key).length > 0 ? change.key : change.id), 'lead.half'],
      ['Values', ({before, after}) => after ? values(after, before) : values(before), 'lead.half'],
    ], changes),
    all > changes.length && el('div.pager', el('small', `The first ${changes.length} of ${count(all, 'change')}; job:changes ${job.id} lists them all.`)));
}

const shown = value => value === null || value === undefined ? el('i.muted', 'null') : text(value);

/** With the row as it was before, only what differs. */
const values = (row, before) => el('code.item', Object.entries(row)
  .filter(([name, value]) => !before || JSON.stringify(value) !== JSON.stringify(before[name]))
  .map(([name, value]) => [el('span', el('span.muted', `${name}: `), before && [shown(before[name]), ' → '], shown(value)), ' ']));
