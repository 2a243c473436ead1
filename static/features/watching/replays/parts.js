// The data of a replay: from the arena, or from the page itself if it was saved as a file.
import { get } from "/static/js/api.js";

/** By name, each as gzipped JSON in base64. */
const saved = JSON.parse(document.getElementById("saved")?.textContent ?? "null");

export const isSaved = saved !== null;

/** `name` follows the match's route in the API, as in "replay/0". */
export function readPart(match, name) {
  if (!isSaved) return get(`/api/matches/${match}/${name}`);
  const bytes = Uint8Array.from(atob(saved[name]), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
