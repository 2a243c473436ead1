// The controls with which a person picks a move. Each has an `element`, and `offer(question)` for a new turn.
// One that shows the seat's secrets also has `hear(report)` and `watch(snapshot)`.
// One that is `continuous` takes input between turns too, and answers each turn as soon as it is offered.
import { drawingOf, moveArt } from "/static/js/board.js";
import { el } from "/static/js/dom.js";
import { inWords, positionView } from "/static/js/position.js";
import { steered } from "./steering.js";

/** `moves` is empty in a game whose moves are not a list of words. */
export async function pickerFor(game, moves, choose) {
  const drawing = await drawingOf(game);
  if (drawing.steering) return steered(drawing.steering, choose);
  if (moves.length) return amongMoves(moves, await Promise.all(moves.map((move) => moveArt(game, move))), choose);
  return drawing.range ? withinRange(drawing.range, choose) : amongLegalMoves(drawing, choose);
}

/** A button for each legal move, under what only this seat may see. A question that lists none gets a text field. */
function amongLegalMoves({ art, label = inWords, slots }, choose) {
  const [secrets, controls] = [el("div.secrets"), el("div")];
  const fallback = typed(choose);
  let buttons = [];
  let position, frame;

  function showSecrets() {
    const own = Object.entries((frame && position) ?? {}).filter(([key, value]) => !(key in frame) && value !== null);
    secrets.replaceChildren(
      ...(own.length ? [el("small.muted", "Only you see"), positionView(Object.fromEntries(own))] : []),
    );
  }

  function hear(message) {
    position = message?.position;
    showSecrets();
  }

  function offer(question) {
    hear(question);
    if (!Array.isArray(question?.legal_moves)) {
      fallback.offer(question);
      if (!fallback.element.isConnected) controls.replaceChildren(fallback.element);
      return;
    }
    const legal = new Set(question.legal_moves.map((move) => JSON.stringify(move)));
    const moves = slots ?? question.legal_moves;
    const before = buttons;
    buttons = moves.map((move, index) => {
      const value = JSON.stringify(move);
      // A button that stays is kept, and with it the keyboard's focus.
      const button =
        before.find((each) => each.value === value) ?? el("button", { value, onclick: () => press(button, move) });
      button.replaceChildren(...(art ? [art(move), el("small", label(move))] : [label(move)]));
      return Object.assign(button, {
        disabled: !legal.has(value),
        ariaPressed: null,
        ariaKeyShortcuts: keyFor(move, index),
      });
    });
    if (buttons.length !== before.length || buttons.some((button, index) => button !== before[index])) {
      controls.replaceChildren(el(art || slots ? "div.throws" : "div.legal-moves", buttons));
    }
  }

  function press(button, move) {
    button.ariaPressed = "true";
    choose(move);
  }

  // A number key must not press a button that shows another number.
  const keyFor = (move, index) =>
    /^\d$/.test(label(move)) ? label(move) : art && index < 9 ? String(index + 1) : null;
  onKey((key) => buttons.find((button) => button.ariaKeyShortcuts === key)?.click());
  addEventListener("click", ({ target }) => {
    const offered = target.closest?.("[data-offers]")?.dataset.offers;
    buttons.find((button) => button.value === offered)?.click();
  });
  if (slots) offer({ legal_moves: [] });
  return {
    element: el("div", secrets, controls),
    offer,
    hear,
    watch({ recent }) {
      frame = recent.at(-1);
      showSecrets();
    },
  };
}

function onKey(act) {
  addEventListener(
    "keydown",
    ({ key, repeat, ctrlKey, metaKey, altKey }) => repeat || ctrlKey || metaKey || altKey || act(key),
  );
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
  onKey((key) => buttons[key - 1]?.click());
  return {
    element: el("div.throws", buttons),
    offer: () => buttons.forEach((button) => (button.ariaPressed = null)),
    markSpent(spent) {
      buttons.forEach((button, index) => {
        const [move, gone] = [moves[index], spent.includes(moves[index])];
        Object.assign(button, { disabled: gone, ariaLabel: `${move.toLowerCase()}${gone ? ": none left" : ""}` });
        button.classList.toggle("spent", gone);
        button.querySelector("small").textContent = gone ? "Spent" : move;
      });
    },
  };
}

function withinRange(range, choose) {
  const label = el("span");
  const number = el("input", {
    type: "number",
    inputmode: "numeric",
    required: true,
    oninput: () => (slider.value = number.value),
  });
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
    offer(question) {
      asked.textContent = JSON.stringify(question);
      if (question?.example_move !== undefined) input.value = JSON.stringify(question.example_move);
    },
  };
}

function moveForm(send, field, extra) {
  const onsubmit = (event) => {
    event.preventDefault();
    send();
  };
  return el("form.amount", { onsubmit }, field, el("button.primary", "Send"), extra);
}
