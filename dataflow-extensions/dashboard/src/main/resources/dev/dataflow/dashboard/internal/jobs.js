import {get, queryOf} from './api.js';
import {el} from './dom.js';
import {empty, field, heading, jobTable, markStalled, select, STATUSES} from './parts.js';

const PAGE = 50;

export async function jobsPage({query}) {
  const [found, types, schedules] = await Promise.all([get('jobs', {...query, limit: PAGE + 1}), get('types'), get('schedules')]);
  const jobs = found.slice(0, PAGE);
  await markStalled(jobs);
  const address = changes => `#/jobs${queryOf({...query, beforeId: null, ...changes})}`;
  const filter = (label, name, options) => {
    // The jobs of a type or a schedule that is gone can still be listed.
    const gone = query[name] && !options.some(([value]) => value === query[name]) ? [[query[name], query[name]]] : [];
    const onchange = event => location.hash = address({[name]: event.target.value});
    return field(label, select({id: `filter-${name}`, onchange}, [['', 'Any'], ...options, ...gone], query[name]));
  };
  return {
    title: 'Jobs',
    busy: jobs.some(job => !job.endedAt),
    content: [
      heading(query.parentId ? `Partitions of job ${query.parentId}` : 'Jobs'),
      el('div.filters',
        filter('Status', 'status', STATUSES),
        filter('Type', 'type', types.map(type => [type.name, type.name])),
        filter('Schedule', 'scheduleId', schedules.map(schedule => [String(schedule.id), schedule.label]))),
      jobs.length > 0 ? jobTable(jobs) : empty(Object.keys(query).length > 0 ? 'No job matches.' : 'No job has been queued yet.'),
      el('div.pager',
        query.beforeId && el('a.button', {href: address({})}, 'Newest'),
        found.length > PAGE && el('a.button', {href: address({beforeId: jobs.at(-1).id})}, 'Older')),
    ],
  };
}
