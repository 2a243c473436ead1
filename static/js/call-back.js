// Offers somebody the way back to their lobby or match, from any other page.
import { nameList } from "./board-parts.js";
import { el } from "./dom.js";
import { follow } from "./socket.js";

const SLOT = "arena.party";
const DISMISSED = "arena.party.dismissed";
const REMEMBERED_MILLISECONDS = 30 * 60 * 1000;

/** `person` is their id in the party, or null for its host, and `match` the last one that they saw. */
export function rememberParty(code, person, match) {
  localStorage.setItem(SLOT, JSON.stringify({ code, person, match, at: Date.now() }));
  sessionStorage.removeItem(DISMISSED);
}

const { code, person, match, at } = JSON.parse(localStorage.getItem(SLOT)) ?? {};

/** What waits for them and the words of the link to it, if anything does. */
function callFor({ game, people, match: latest, playing }) {
  const me = person ? people.find(({ id }) => id === person) : people[0];
  if (!me) return null;
  const others = people.filter((other) => other !== me).map(({ name }) => name);
  if (!latest && others.length) return [`You have a seat at ${game}, with ${nameList(others)}.`, "Back to the lobby"];
  if (!latest) return [`You have a seat at ${game}.`, "Back to the lobby"];
  if (!playing || me.seat === null) return null;
  if (latest === match) return [`Your match of ${game} is still on.`, "Back to the match"];
  return [`${people[0].name} has started a match, and is waiting for you.`, "Take your seat"];
}

if (
  Date.now() - at < REMEMBERED_MILLISECONDS &&
  !location.pathname.endsWith(`/${code}`) &&
  document.querySelector(".masthead")
) {
  const notice = el("p.notice.info.row.small", { role: "alert" });
  let shown = sessionStorage.getItem(DISMISSED);
  const dismiss = () => {
    sessionStorage.setItem(DISMISSED, shown);
    notice.remove();
  };
  follow(
    `/ws/people/${code}`,
    (party) => {
      const call = callFor(party);
      // One that was dismissed stays away until there is something else to say.
      if (String(call) === shown) return;
      shown = String(call);
      if (!call) return notice.remove();
      notice.replaceChildren(
        el("span", call[0]),
        el("a.button.primary.small", { href: `/people/${code}` }, call[1]),
        el("button.quiet.small", { onclick: dismiss }, "Not now"),
      );
      document.querySelector(".toasts").append(notice);
    },
    () => notice.remove(),
  );
}
