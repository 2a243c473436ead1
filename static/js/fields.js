// Reads a form's fields as the JSON body that the API takes.

/**
 * Numbers and checkboxes get their types. A field marked `data-setting` or `data-option` goes under `settings` or
 * `options`, a number is multiplied by its `data-times`, and the fields named `players` make one list.
 * @param {HTMLFormElement} form
 */
export function bodyOf(form) {
  /** @type {Record<string, any>} */
  const body = {};
  /** @type {NodeListOf<HTMLInputElement>} */
  const fields = form.querySelectorAll(":is(input, select, textarea)[name]:enabled:not([type=radio]:not(:checked))");
  for (const field of fields) {
    const { name, type, value, checked, dataset } = field;
    if (name === "players") {
      const lines = type === "checkbox" && !checked ? [] : value.split("\n");
      body.players = [...(body.players ?? []), ...lines.filter((line) => line.trim())];
    } else if ("setting" in dataset || "option" in dataset) {
      const group = "setting" in dataset ? "settings" : "options";
      body[group] = { ...body[group], [name]: type === "checkbox" ? Number(checked) : typedValue(field) };
    } else {
      body[name] = typedValue(field);
    }
  }
  return body;
}

/** @param {HTMLInputElement} field */
function typedValue({ type, value, checked, dataset }) {
  if (type === "checkbox") return checked;
  if (type === "number") return value ? Number(value) * Number(dataset.times ?? 1) : null;
  // People type a time by their own clock, whose zone the server does not know.
  return type === "datetime-local" ? lastTimeItWas(value).toISOString() : value;
}

/** When summer time ends an hour comes twice, and `Date` takes the first. This takes the second once it has come. */
function lastTimeItWas(localTime) {
  const first = new Date(localTime);
  const setBack = new Date(+first + 3 * 3_600_000).getTimezoneOffset() - first.getTimezoneOffset();
  const second = new Date(+first + setBack * 60_000);
  const cameTwice = setBack > 0 && second.getTimezoneOffset() !== first.getTimezoneOffset();
  return cameTwice && +second <= Date.now() ? second : first;
}
