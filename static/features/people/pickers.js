// The controls with which a person picks a move. Each has an `element`, and `offer(question)` for a new turn.
import { drawingOf, moveArt } from "/static/js/board.js";
import { el } from "/static/js/dom.js";

/** `moves` is empty in a game whose moves are not a list of words. */
export async function pickerFor(game, moves, choose) {
  if (moves.length) return amongMoves(moves, await Promise.all(moves.map((move) => moveArt(game, move))), choose);
  const { range } = await drawingOf(game);
  return range ? withinRange(range, choose) : typed(choose);
}

function amongMoves(moves, pictures, choose) {
  const buttons = moves.map((move, index) => {
    const onclick = () => {
      buttons[index].ariaPressed = "true";
      choose(move);
    };
    const attributes = { onclick, "aria-label": move.toLowerCase(), "aria-keyshortcuts": index + 1 };
    return el("button", attributes, pictures[index], el("small", move), el("kbd", String(index + 1)));
  });
  addEventListener("keydown", ({ key, repeat, ctrlKey, metaKey, altKey }) => {
    if (!(repeat || ctrlKey || metaKey || altKey)) buttons[key - 1]?.click();
  });
  return { element: el("div.throws", buttons), offer: () => buttons.forEach((button) => (button.ariaPressed = null)) };
}

function withinRange(range, choose) {
  const label = el("span");
  const number = el("input", { type: "number", inputmode: "numeric", required: true, oninput: () => (slider.value = number.value) });
  const slider = el("input", { type: "range", oninput: () => (number.value = slider.value) });
  return {
    element: moveForm(() => choose(number.valueAsNumber), el("label.field", label, number), slider),
    offer(question) {
      const { label: words, least, most } = range(question);
      label.textContent = `${words}, ${least} to ${most}`;
      slider.ariaLabel = words;
      const value = Math.max(least, Math.min(Number(number.value), most));
      for (const input of [number, slider]) Object.assign(input, { min: least, max: most, value });
    },
  };
}

function typed(choose) {
  const asked = el("code");
  const input = el("input", { required: true, autocapitalize: "off" });
  const read = () => {
    try {
      return JSON.parse(input.value);
    } catch {
      return input.value.trim();
    }
  };
  return {
    element: moveForm(() => choose(read()), el("label.field", el("span", "Your move"), input), asked),
    offer: (question) => (asked.textContent = JSON.stringify(question)),
  };
}

function moveForm(send, field, extra) {
  const onsubmit = (event) => {
    event.preventDefault();
    send();
  };
  return el("form.amount", { onsubmit }, field, el("button.primary", "Send"), extra);
}
