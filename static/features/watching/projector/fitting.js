// Text on the wall is never cut off or shrunk below 1rem. What does not fit is shown a page at a time.

const SECONDS_A_PAGE = 6;
const FEWEST_SECONDS_A_PAGE = 2.5;

export const overflows = (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;

/**
 * Gives `box` the first of the font sizes, in rem, at which it `fits`, or else the last. Says whether one did.
 * Only the last may break a name in the middle of a word.
 */
export function largestSize(box, sizes, fits = () => !overflows(box)) {
  const breaksAWord = () => {
    box.classList.add("unbroken");
    const sticksOut = [...box.querySelectorAll(".name")].some((name) => name.scrollWidth > name.clientWidth + 1);
    box.classList.remove("unbroken");
    return sticksOut;
  };
  return sizes.some((size) => {
    box.style.fontSize = `${size}rem`;
    return fits() && (size === sizes.at(-1) || !breaksAWord());
  });
}

/** The children of a box of fixed height, split into pages. The first `pinned` of them are on every page. */
export class Pages {
  constructor(box, pinned = 0) {
    const items = [...box.children];
    items.forEach((item) => (item.hidden = false));
    const spans = items.map((item) => [item.offsetTop, item.offsetTop + item.offsetHeight]);
    const heightOf = (count) => (spans[count]?.[0] ?? 0) - (spans[0]?.[0] ?? 0);
    while (pinned && heightOf(pinned) > box.clientHeight / 2) pinned--;
    const split = (room) => {
      const pages = [];
      let top = -Infinity;
      for (let index = pinned; index < items.length; index++) {
        if (spans[index][1] - top > room && spans[index][0] !== top) {
          top = spans[index][0];
          pages.push([]);
        }
        pages.at(-1).push(items[index]);
      }
      return pages;
    };
    // As few pages as there must be, and those about equally full.
    const room = box.clientHeight - heightOf(pinned) + 1;
    const { length } = split(room);
    this.pages = [0.6, 0.7, 0.8, 0.9, 1].map((share) => split(share * room)).find((pages) => pages.length === length);
    this.turnTo(0);
  }

  turnTo(number) {
    if (number === this.number) return;
    this.number = number;
    this.pages.forEach((page, index) => page.forEach((item) => (item.hidden = index !== number)));
  }

  /** Gets through all pages in the scene's `seconds` if it can, and then goes round again. Returns "2 of 3". */
  tick(time, seconds) {
    const { length } = this.pages;
    if (length < 2) return undefined;
    const each = seconds ? Math.max(seconds / length, FEWEST_SECONDS_A_PAGE) : SECONDS_A_PAGE;
    // The next scene comes a moment after the time is up, and the first page must not flash by before it.
    const overdue = seconds && time >= each * length ? Math.max(each * length - 0.01, time - 2) : time;
    this.turnTo(Math.floor(overdue / each) % length);
    return `Part ${this.number + 1} of ${length}`;
  }
}

/** Sizes a list of these names to its box, in several columns if one does not fit. */
export function fitList(list, named, sizes) {
  list.style.setProperty("--longest", Math.max(0, ...named.map(({ name }) => name.length)));
  list.classList.remove("crowded");
  if (largestSize(list, sizes)) return;
  list.classList.add("crowded");
  largestSize(list, sizes);
}
