// How to join or to enter, beside those who have. The page holds the QR codes, since only it knows the address.
import { count } from "/static/js/board-parts.js";
import { el, morph } from "/static/js/dom.js";
import { emblem } from "/static/js/emblem.js";
import { fitList, Pages } from "./fitting.js";

const code = (name) =>
  [...document.querySelectorAll(`#codes [data-code=${name}] > *`)].map((part) => part.cloneNode(true));

function invitation(root, describe) {
  const [how, caption, list] = [el("div.invitation.rays"), el("h2"), el("ul.arrivals.plain")];
  root.append(how, el("div.part", caption, list));
  let pages;
  return {
    draw({ content }) {
      const [steps, words] = describe(content);
      morph(how, steps);
      caption.textContent = words;
      morph(
        list,
        content.bots.map(({ name, state }) =>
          el(
            state ? "li.away" : "li",
            { "data-key": name },
            emblem(name),
            el("span.name", name, state && el("small", ` ${state}`)),
          ),
        ),
      );
      fitList(list, content.bots, [1.4, 1.2, 1]);
      pages = new Pages(list);
    },
    tick(time, { content: { closes_in: seconds, open } }) {
      return {
        detail: pages.tick(time),
        badge: Number.isInteger(seconds) && [
          "gold",
          `${open ? "Sign-up closes" : "Play starts"} in ` +
            `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`,
        ],
      };
    },
  };
}

export const join = (root) =>
  invitation(root, ({ open, game, count: joined }) => [
    [
      game && el("h2", open ? `Write a bot for ${game}` : game),
      open ? code("join") : code("site"),
      el("p", open ? "Any language. It takes a minute." : "Follow along here."),
    ],
    joined || !open ? `${count(joined, "bot")} in the arena` : "No bots yet. Yours could be the first.",
  ]);

export const signUp = (root) =>
  invitation(root, ({ open, may_join: mayJoin, enters_by_itself: entersByItself, count: entered }) => {
    const joinFirst = mayJoin && el("p", "No bot yet? Press ", el("b", "Join"), " there first.");
    let steps = [code("tournament"), el("p", "Start your bot, and keep it running.")];
    if (open && entersByItself && mayJoin)
      steps = [code("join"), el("p", "Join, and your bot plays whenever it is ready.")];
    else if (open)
      steps = [code("tournament"), el("p", "To enter, open this and press ", el("b", "Sign up"), "."), joinFirst];
    return [steps, entered ? `${count(entered, "bot")} entered` : "Nobody has entered yet"];
  });
