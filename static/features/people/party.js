// A party's page: it follows the party into each new match, and the host's page starts the first.
import { post } from "/static/js/api.js";
import "/static/js/board.js";
import { follow } from "/static/js/socket.js";
import { takeSeat } from "./hand.js";

const { code, match, startsWith } = document.getElementById("party").dataset;

follow(`/ws/people/${code}`, (party) => {
  if (party.match > Number(match)) location.reload();
  else if (!party.match && party.people.length === Number(startsWith)) post(`/api/parties/${code}/start`);
});

const hand = document.getElementById("hand");
if (hand) takeSeat(hand, match);
