// Calls somebody back to their party, from any other page, when its host starts another match.
import { el } from "./dom.js";
import { follow } from "./socket.js";

const SLOT = "arena.party";
const REMEMBERED_MILLISECONDS = 30 * 60 * 1000;

/** `match` is the last one that they saw. */
export const rememberParty = (code, match) =>
  localStorage.setItem(SLOT, JSON.stringify({ code, match, at: Date.now() }));
export const forgetParty = () => localStorage.removeItem(SLOT);

const { code, match, at } = JSON.parse(localStorage.getItem(SLOT)) ?? {};

if (
  Date.now() - at < REMEMBERED_MILLISECONDS &&
  !location.pathname.endsWith(`/${code}`) &&
  document.querySelector(".masthead")
) {
  let call;
  follow(
    `/ws/people/${code}`,
    ({ people: [host], match: latest, playing }) => {
      call?.remove();
      if (!playing || latest === match) return;
      const link = el("a", { href: `/people/${code}` }, "Take your seat");
      call = el(
        "p.notice.toast.info",
        { role: "alert" },
        `${host} has started another match, and is waiting for you. `,
        link,
      );
      document.querySelector(".toasts").append(call);
    },
    forgetParty,
  );
}
