// Building and updating elements. Nothing here parses HTML, so a string is only ever text.

const SVG_TAGS = new Set(["svg", "g", "path", "polyline", "line", "circle", "text"]);
const HANDLERS = /** @type {const} */ (["onclick", "oninput", "onchange", "onsubmit"]);

/**
 * Make an element: `h("button.primary", { onclick }, "Play")`. The attributes are optional.
 * @template {string} Selector
 * @param {Selector} selector A tag, and any classes.
 * @param {Attributes | Child} [first]
 * @param {Child[]} children
 * @returns {ElementOf<Selector>}
 */
export function h(selector, first, ...children) {
  const [tag = "div", ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  if (isAttributes(first)) setAttributes(element, first);
  else if (arguments.length > 1) children.unshift(first);
  element.append(...nodes(children));
  return /** @type {ElementOf<Selector>} */ (element);
}

/**
 * Make an element's content equal to `children`, changing only what differs. So a view can be a
 * plain function of the game, and focus, clicks and transitions still survive each redraw.
 * An element whose `data-key` changes is replaced.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function render(parent, ...children) {
  const wanted = nodes(children);
  const present = [...parent.childNodes];
  for (const extra of present.slice(wanted.length)) extra.remove();
  wanted.forEach((node, index) => {
    const old = present[index];
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName || keyOf(old) !== keyOf(node)) old.replaceWith(node);
    else if (isElement(old) && isElement(node)) update(old, node);
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
  });
}

/** @param {string} name @param {Blob} content Has the browser save it as a file. */
export function saveAs(name, content) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} id One of the elements in index.html. */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {HTMLElement | SVGElement} old
 * @param {HTMLElement | SVGElement} model
 */
function update(old, model) {
  for (const name of old.getAttributeNames()) {
    if (!model.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The content security policy forbids the style attribute, but not the style object.
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  for (const name of HANDLERS) Object.assign(old, { [name]: model[name] });
  render(old, ...model.childNodes);
}

/**
 * @param {HTMLElement | SVGElement} element
 * @param {Attributes} attributes
 */
function setAttributes(element, { class: classes = [], vars = {}, ...rest }) {
  for (const name of classes) if (name) element.classList.add(name);
  for (const [name, value] of Object.entries(vars)) {
    element.style.setProperty(`--${name}`, String(value));
  }
  for (const [name, value] of Object.entries(rest)) {
    if (value === null || value === undefined) continue;
    if (name.startsWith("on")) Object.assign(element, { [name]: value });
    else if (typeof value !== "boolean" || name.startsWith("aria-")) {
      element.setAttribute(name, String(value));
    } else element.toggleAttribute(name, value);
  }
}

/**
 * A child that draws nothing still takes a place, so that its neighbours keep theirs.
 * @param {Child} child
 * @returns {Node[]}
 */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  return [child instanceof Node ? child : new Text(child || child === 0 ? String(child) : "")];
}

/** @param {Attributes | Child} value @returns {value is Attributes} */
const isAttributes = (value) => value?.constructor === Object;

/** @param {Node} node */
const isElement = (node) => node instanceof HTMLElement || node instanceof SVGElement;

/** @param {Node} node */
const keyOf = (node) => (isElement(node) ? node.dataset.key : undefined);
