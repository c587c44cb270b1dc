const NUMBER = new Intl.NumberFormat('en');

export const number = value => NUMBER.format(value);

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

/** Any JSON value as text. */
export const text = value => typeof value === 'string' ? value : JSON.stringify(value);

export const isObject = value => value?.constructor === Object;

export function duration(millis) {
  if (millis < 1000) return `${Math.round(millis)} ms`;
  if (millis < 9950) return `${(millis / 1000).toFixed(1)} s`;
  const seconds = Math.round(millis / 1000);
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return pair(seconds, 60, 'min', 's');
  return seconds < 86400 ? pair(Math.floor(seconds / 60), 60, 'h', 'min') : pair(Math.floor(seconds / 3600), 24, 'd', 'h');
}

const pair = (amount, size, large, small) => `${Math.floor(amount / size)} ${large}${amount % size ? ` ${amount % size} ${small}` : ''}`;

/** How long a job took, or has been running; null if it has not started, or is stalled. */
export function took(job) {
  if (!job.startedAt || job.status === 'PENDING' || job.stalled) return null;
  return Math.max(0, (job.endedAt ? Date.parse(job.endedAt) : Date.now()) - Date.parse(job.startedAt));
}

export function distance(instant) {
  const minutes = (Date.parse(instant) - Date.now()) / 60_000;
  const size = Math.abs(minutes);
  if (size < 1) return minutes > 0.05 ? 'in under a minute' : 'just now';
  const amount = size < 90 ? `${Math.round(size)} min` : size < 2880 ? `${Math.round(size / 60)} h` : `${Math.round(size / 1440)} days`;
  return minutes > 0 ? `in ${amount}` : `${amount} ago`;
}

export const clock = (instant, timeStyle = 'short') => new Date(instant).toLocaleTimeString('en-GB', {timeStyle});

/** "today 02:00", in the browser's zone. */
export function moment(instant) {
  const date = new Date(instant);
  const days = Math.round((new Date(date).setHours(0, 0, 0, 0) - new Date().setHours(0, 0, 0, 0)) / 86_400_000);
  const year = Math.abs(days) > 180 ? 'numeric' : undefined;
  const day = ['yesterday', 'today', 'tomorrow'][days + 1] ?? date.toLocaleDateString('en-GB', {day: 'numeric', month: 'short', year});
  return `${day} ${clock(instant)}`;
}
