// Each snake's colour: the one that its bot asks for, unless the room could not tell it from another's.
const PALETTE = ["#4aa8ff", "#ffc53d", "#3cd48b", "#ec74dc", "#ff8a3d", "#a58bff", "#f4efe2", "#2fd5dd", "#b9e04a"];
// What the starter projects send when their author has chosen nothing.
const UNCHOSEN = "#888888";
const LEAST_DISTANCE = 70;

const channels = (colour) => [1, 3, 5].map((start) => Number.parseInt(colour.slice(start, start + 2), 16));
const distance = (one, other) => Math.hypot(...channels(one).map((value, index) => value - channels(other)[index]));

/** `wanted` is by seat, and empty where a bot named no colour. */
export function snakeColours(wanted) {
  const given = [];
  const gap = (colour) => Math.min(...given.filter(Boolean).map((other) => distance(colour, other)));
  wanted.forEach((colour, seat) => {
    if (colour && colour !== UNCHOSEN && gap(colour) >= LEAST_DISTANCE) given[seat] = colour;
  });
  for (const seat of wanted.keys()) {
    const choices = [PALETTE[seat], ...PALETTE];
    given[seat] ??=
      choices.find((colour) => gap(colour) >= LEAST_DISTANCE) ?? choices.sort((a, b) => gap(b) - gap(a))[0];
  }
  return given;
}
