// A party's page: it follows the party into each new match, and the host's page starts the first.
import { post } from "/static/js/api.js";
import "/static/js/board.js";
import "/static/js/forms.js";
import { rememberParty } from "/static/js/call-back.js";
import { follow } from "/static/js/socket.js";
import { takeSeat } from "./hand.js";

const MILLISECONDS_BETWEEN_HEARTBEATS = 3000;

const { code, match, startsWith, person } = document.getElementById("party").dataset;

if (person) {
  const heartbeat = () => {
    if (document.hidden) return;
    rememberParty(code, Number(person), Number(match));
    // The page already says when the arena cannot be reached.
    post(`/api/parties/${code}/heartbeat`).catch(console.debug);
  };
  heartbeat();
  setInterval(heartbeat, MILLISECONDS_BETWEEN_HEARTBEATS);
  document.addEventListener("visibilitychange", heartbeat);
}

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
