// A party's page: it follows the party into each new match, and the host's page starts the first.
import { post } from "/static/js/api.js";
import "/static/js/board.js";
import "/static/js/forms.js";
import { forgetParty, rememberParty } from "/static/js/call-back.js";
import { follow } from "/static/js/socket.js";
import { takeSeat } from "./hand.js";

const { code, match, startsWith, guest } = document.getElementById("party").dataset;

if (guest === undefined) forgetParty();
else addEventListener("pagehide", () => rememberParty(code, Number(match)));

// The first frame may be older than the page, so a match has gone only if an earlier frame had it.
let hadMatch = false;
const stop = follow(`/ws/people/${code}`, (party) => {
  const changed = party.match ? party.match > Number(match) : hadMatch;
  hadMatch = Boolean(party.match);
  if (changed) {
    stop();
    location.reload();
  } else if (!party.match && party.people.length === Number(startsWith)) {
    post(`/api/parties/${code}/start`);
  }
});

const hand = document.getElementById("hand");
if (hand) takeSeat(hand, match, code);
