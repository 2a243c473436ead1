// Keyboard shortcuts that keep out of the way of typing and of the focused control's own keys.

/** `actions` maps a key's lower-case name to a function of the event. */
export function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key?.toLowerCase()];
    const { target } = event;
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    if (
      target.matches("input:not([type=range]), select, textarea") ||
      (event.key === " " && target.matches("button, summary"))
    )
      return;
    event.preventDefault();
    action(event);
  });
}
