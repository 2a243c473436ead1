// Builds and updates elements. Strings only ever become text, so a bot's name cannot become markup.

/** el("a.button.small", {href: "/", onclick: go}, "text", child, [more]). The attributes may be left out. */
export function el(tag, ...rest) {
  return build((name) => document.createElement(name), tag, rest);
}

/** The same for SVG elements. */
export function svg(tag, ...rest) {
  return build((name) => document.createElementNS("http://www.w3.org/2000/svg", name), tag, rest);
}

function build(create, tag, children) {
  const [name, ...classes] = tag.split(".");
  const node = create(name);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key === "style") {
      for (const [property, setting] of Object.entries(value)) node.style.setProperty(property, setting);
    } else if (key.startsWith("on")) {
      node.addEventListener(key.slice(2), value);
    } else if (isGiven(value)) {
      node.setAttribute(key, value === true ? "" : value);
    }
  }
  if (classes.length) node.classList.add(...classes);
  node.append(...children.flat(Infinity).filter(isGiven));
  return node;
}

const isGiven = (value) => value !== null && value !== undefined && value !== false;

/** A symbol of img/icons.svg. */
export function icon(name) {
  return svg("svg.icon", { "aria-hidden": "true" }, svg("use", { href: `/static/img/icons.svg#${name}` }));
}

const stylesheets = new Map();

/** Links a stylesheet once, and resolves when it applies. */
export function loadStyles(url) {
  const href = String(url);
  if (!stylesheets.has(href)) {
    const link = (done) => el("link", { rel: "stylesheet", href, onload: done, onerror: done });
    stylesheets.set(href, new Promise((done) => document.head.append(link(done))));
  }
  return stylesheets.get(href);
}

/**
 * Gives `parent` the children `wanted` by changing only what differs, so that focus, typed text and transitions
 * survive. A child is kept when its tag and its `id` or `data-key` agree. Listeners of kept elements stay as they
 * were. An element with `data-keep` is left alone, and so are the children of a custom element that `drawsItself`.
 */
export function morph(parent, ...wanted) {
  const chosen = parent instanceof HTMLSelectElement && parent.selectedOptions[0];
  const spare = new Map();
  for (const child of parent.childNodes) {
    if (!spare.has(keyOf(child))) spare.set(keyOf(child), []);
    spare.get(keyOf(child)).push(child);
  }
  const children = wanted
    .flat(Infinity)
    .filter(isGiven)
    .map((item) => {
      const fresh = item instanceof Node ? item : new Text(item);
      const kept = spare.get(keyOf(fresh))?.shift();
      if (kept) update(kept, fresh);
      return kept ?? fresh;
    });
  for (const unused of spare.values()) unused.forEach((child) => child.remove());
  let next = parent.firstChild;
  for (const child of children) {
    // An element that is moved loses the focus, so text is moved round it.
    while (child instanceof Element && next && !(next instanceof Element)) next = next.nextSibling;
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
  if (chosen) chosen.selected = true;
}

function keyOf(node) {
  return `${node.nodeName} ${node.getAttribute?.("id") ?? node.getAttribute?.("data-key") ?? ""}`;
}

function update(node, fresh) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.nodeValue !== fresh.nodeValue) node.nodeValue = fresh.nodeValue;
    return;
  }
  if (node.hasAttribute("data-keep") || node.isEqualNode(fresh)) return;
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    // What is open or selected is the visitor's choice.
    if (name === "open" || name === "selected" || value === node.getAttribute(name)) continue;
    if (value === null) node.removeAttribute(name);
    // The content security policy refuses the attribute but allows the property.
    else if (name === "style") node.style.cssText = value;
    else node.setAttribute(name, value);
  }
  if (!node.drawsItself) morph(node, [...fresh.childNodes]);
}
