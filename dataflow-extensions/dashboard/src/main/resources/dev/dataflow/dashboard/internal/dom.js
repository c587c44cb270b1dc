// The only code that makes elements. A string always becomes a text node, so nothing from a job can become markup.

const SVG_TAGS = new Set(['svg', 'rect', 'line', 'text', 'title']);
const HANDLERS = ['onclick', 'onchange', 'onsubmit'];

/** el('p.muted', {title: 'why'}, 'text', child). Attributes are optional; null and false are left out. */
export function el(selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  const element = SVG_TAGS.has(tag) ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) element[name] = value;
    else if (isShown(value)) element.setAttribute(name, value === true ? '' : value);
  }
  if (classes.length) element.classList.add(...classes);
  element.append(...rest.flat(Infinity).filter(isShown));
  return element;
}

const isShown = value => value !== null && value !== undefined && value !== false;

/** Makes the children of `shown` like those of `wanted`, touching only what differs, so focus and selection stay. */
export function patch(shown, wanted) {
  const before = [...shown.childNodes];
  const after = [...wanted.childNodes];
  after.forEach((node, i) => {
    if (!before[i]) shown.append(node);
    else if (before[i].nodeName !== node.nodeName || before[i].dataset?.key !== node.dataset?.key) before[i].replaceWith(node);
    else if (node.nodeType !== Node.TEXT_NODE) patchElement(before[i], node);
    else if (before[i].data !== node.data) before[i].data = node.data;
  });
  before.slice(after.length).forEach(node => node.remove());
}

function patchElement(shown, wanted) {
  for (const name of new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (name === 'open' || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  HANDLERS.forEach(name => shown[name] = wanted[name]);
  patch(shown, wanted);
}
