import {get, post, queryOf} from './api.js';
import {el} from './dom.js';
import {isObject, text} from './format.js';
import {empty, field, heading, select} from './parts.js';

export async function runPage(view) {
  const {query} = view;
  const [types, like] = await Promise.all([get('types'), query.like && get(`jobs/${Number(query.like)}`)]);
  const page = (...content) => ({title: 'Run', still: true, content: [heading('Run a type'), content]});
  if (!view.mayAct) return page(empty('You may read here, but not run jobs.'));
  if (types.length === 0) return page(empty('This application has no types. Declare a bean that implements DataflowType.'));
  const type = types.find(candidate => candidate.name === query.type);
  if (query.type && !type) return page(empty(`This application has no type ${query.type}.`));
  const chosen = types.length === 1 ? types[0] : type;
  const onchange = event => location.hash = `#/run${queryOf({type: event.target.value})}`;
  const names = types.map(({name, label}) => [name, label === name ? name : `${name}: ${label}`]);
  const typeField = field('Type', select({id: 'type', onchange}, chosen ? names : [['', 'Choose a type…'], ...names], chosen?.name));
  return page(chosen ? form(chosen, like?.options ?? {}, view, typeField) : el('div.card.padded.run', typeField));
}

function form(type, given, view, typeField) {
  const options = type.options.length > 0 ? group(type.options, given) : freeOptions(given);
  const dryRun = el('input', {type: 'checkbox'});
  // Sending the same form again, after an answer was lost, must not queue a second job.
  const keys = new Map();
  const onsubmit = view.action(async () => {
    const body = JSON.stringify({type: type.name, options: options.read(), dryRun: dryRun.checked});
    if (!keys.has(body)) keys.set(body, crypto.getRandomValues(new Uint32Array(4)).join('-'));
    view.showJob(await post('jobs', body, {'Content-Type': 'application/json', 'Idempotency-Key': keys.get(body)}));
  });
  return el('form.card.padded.run', {onsubmit}, typeField, options.element,
    el('label.check', dryRun, 'Dry run: read and check, but write nothing'),
    el('button.primary', 'Queue the job'));
}

// Each control is {element, read}. Values go as typed: the application parses them, as it does on the command line.

function group(options, given, needed = true) {
  const controls = options.map(option => [option.name, control(option, given[option.name], needed)]);
  return {
    element: controls.map(([, {element}]) => element),
    read: () => Object.fromEntries(controls.map(([name, {read}]) => [name, read()]).filter(([, value]) => value !== undefined)),
  };
}

function control(option, value, needed) {
  const required = needed && option.required;
  if (option.kind === 'group') {
    const members = group(option.options, isObject(value) ? value : {}, required);
    const read = () => required || Object.keys(members.read()).length > 0 ? members.read() : undefined;
    return {element: el('details.group', {open: required || value !== undefined}, el('summary', option.name), members.element), read};
  }
  const typed = value === undefined ? '' : text(value);
  const choices = option.kind === 'boolean' ? ['true', 'false'] : option.kind === 'choice' && option.choices;
  // A one-line input would drop the line breaks of a query.
  const input = choices ? select({required}, [['', option.default ? `Default (${option.default})` : ''], ...choices.map(it => [it, it])], typed)
    : typed.includes('\n') ? el('textarea', {required, rows: 5}, typed)
      : el('input', {required, value: typed, placeholder: option.default, spellcheck: 'false', autocapitalize: 'off'});
  return {element: field(option.name, input, hint(option, required)), read: () => input.value || undefined};
}

function hint({kind, choices}, required) {
  const spelling = kind === 'secret' ? 'the name of a secret, not its value'
    : kind === 'duration' ? 'a duration such as 30s or 2h'
      : kind === 'path' ? 'a path on the server'
        : /map of|group/.test(kind) ? `${kind}, as JSON`
          : kind.startsWith('list') ? `${kind}, with commas between${choices.length > 0 ? `: ${choices.join(', ')}` : ''}`
            : !['text', 'boolean', 'choice'].includes(kind) && kind;
  return [required && 'required', spelling].filter(Boolean).join(' · ') || null;
}

function freeOptions(given) {
  const input = el('textarea', {rows: 4, spellcheck: 'false'}, JSON.stringify(given));
  const element = el('details', {open: Object.keys(given).length > 0},
    el('summary', 'This type declares no options'), field('Options', input, 'As JSON, for a type that takes a map of them'));
  return {element, read: () => input.value};
}
