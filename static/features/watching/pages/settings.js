// The fields of setting.html.

export const settingsOf = (form) =>
  Object.fromEntries([...form.querySelectorAll("[data-setting]")].map(({ name, value }) => [name, value]));

/** Keeps the form from being sent while a target is higher than its rounds can reach. */
export function checkTargets(form) {
  const check = () => {
    for (const target of form.querySelectorAll("[data-limited-by]")) {
      const limit = form.elements[target.dataset.limitedBy];
      const why = `Nobody can reach ${target.value} in ${limit.value} rounds. Lower it, or allow more rounds.`;
      target.setCustomValidity(target.valueAsNumber > limit.valueAsNumber ? why : "");
    }
  };
  form.addEventListener("input", check);
  // Going back to a page restores its fields with no input event.
  addEventListener("pageshow", check);
}
