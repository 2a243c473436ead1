// Fails if a style sheet or script in the given folders uses what Safari on iOS 16 lacks, going by MDN's tables.
// A script's types are not known, so a method counts as missing only if nothing that Safari has bears its name.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { parse } from "acorn";
import postcss from "postcss";

const { api, css, javascript } = createRequire(import.meta.url)("@mdn/browser-compat-data");
const OLDEST = 16.4;
// Without these a page looks a little plainer, and works.
const HARMLESS_PREFIXES = [
  "scrollbar-",
  "text-wrap",
  "text-size-adjust",
  "resize",
  "cursor",
  "accent-color",
  "overflow-anchor",
  "content-visibility",
  "outline",
  "contain-intrinsic",
  "selection",
  "user-invalid",
];
const HARMLESS = new RegExp(`^(${HARMLESS_PREFIXES.join("|")})`);

function isMissing(feature) {
  const support = feature?.__compat?.support.safari_ios;
  const works = (it) =>
    !it.prefix &&
    !it.alternative_name &&
    !it.flags &&
    !it.version_removed &&
    it.version_added &&
    parseFloat(it.version_added.replace("≤", "")) <= OLDEST;
  return Boolean(support) && ![support].flat().some(works);
}

/** The names, down to the given depth, that Safari lacks wherever they occur. */
function missingNames(roots, depth) {
  const missing = new Set(),
    present = new Set();
  const walk = (parent, left) =>
    Object.entries(parent).forEach(([key, feature]) => {
      if (key === "__compat") return;
      if (feature.__compat) (isMissing(feature) ? missing : present).add(key.replace(/_static$/, ""));
      if (left > 1) walk(feature, left - 1);
    });
  roots.forEach((root) => walk(root, depth));
  return new Set([...missing].filter((name) => !present.has(name)));
}

const functions = missingNames([css.types], 3);
const globals = missingNames([api, javascript.builtins], 1);
const methods = missingNames([api, javascript.builtins], 2);

function checkStyles(text, report) {
  postcss.parse(text).walk((node) => {
    const found = (what) => report(node.source.start.line, what);
    if (node.type === "atrule" && isMissing(css["at-rules"][node.name])) found(`@${node.name}`);
    if (node.type !== "decl" && node.type !== "comment" && node.parent.type === "rule") found("nesting");
    for (const [, name] of node.selector?.matchAll(/:([a-z][a-z-]+)/g) ?? []) {
      if (isMissing(css.selectors[name]) && !HARMLESS.test(name)) found(`:${name}`);
    }
    if (node.type !== "decl" || HARMLESS.test(node.prop)) return;
    const property = css.properties[node.prop];
    const prefixed = node.parent.some((it) => it.prop === `-webkit-${node.prop}`);
    if (isMissing(property) && !prefixed) found(node.prop);
    if (!isMissing(property) && isMissing(property?.[node.value])) found(`${node.prop}: ${node.value}`);
    if (/(?<!gradient)\(from /.test(node.value)) found("a relative colour");
    for (const [, name] of node.value.matchAll(/([a-z][a-z-]*)\(/g)) if (functions.has(name)) found(`${name}()`);
  });
}

function checkScript(text, report) {
  // Safari 16.4 reads all of ES2023, and nothing later.
  const tree = parse(text, { ecmaVersion: 2023, sourceType: "module", locations: true });
  (function walk(node) {
    if (node.type === "CallExpression" || node.type === "NewExpression") {
      const { name, object, property } = node.callee;
      const whole =
        javascript.builtins[object?.name]?.[property?.name] ?? api[object?.name]?.[`${property?.name}_static`];
      const lacked = name ? globals.has(name) || isMissing(api.Window[name]) : methods.has(property?.name);
      // `a.b?.()` is a test for it.
      if (!node.optional && (whole ? isMissing(whole) : lacked && !ownNames.has(name ?? property.name))) {
        report(node.loc.start.line, `${name ?? property.name}()`);
      }
    }
    Object.values(node)
      .flat()
      .forEach((child) => child?.type && walk(child));
  })(tree);
}

const paths = process.argv
  .slice(2)
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
  .filter((path) => /static\/.*\.(css|js)$/.test(path));
const texts = new Map(paths.map((path) => [path, readFileSync(path, "utf8")]));
// The site's own functions and methods may bear any name.
const ownNames = new Set(
  [...texts.values()].flatMap((text) =>
    [...text.matchAll(/(?:function |const |^\s+(?:async |static )?)(\w+)(?:\(.*\) \{| = |: )/gm)].map(
      (found) => found[1],
    ),
  ),
);

let faults = 0;
for (const [path, text] of texts) {
  const report = (line, what) => {
    faults += 1;
    console.log(`${path}:${line}: Safari ${OLDEST} lacks ${what}`);
  };
  try {
    (path.endsWith(".css") ? checkStyles : checkScript)(text, report);
  } catch (error) {
    report(error.loc?.line ?? error.line, `this syntax: ${error.message}`);
  }
}
console.log(`${paths.length} files, and ${faults} uses of what Safari ${OLDEST} lacks`);
process.exit(faults || !paths.length ? 1 : 0);
