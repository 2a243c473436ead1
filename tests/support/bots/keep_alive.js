// node keep_alive.js HOST PORT DELAY_MS JITTER_MS MOVE...     A move that is a number is an Attrition wager.
const http = require("node:http");

const [host, port, delay, jitter, ...moves] = process.argv.slice(2);
const wagers = !Number.isNaN(Number(moves[0]));
const firstSeed = [...moves.join()].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 1000003, 1) + 1;
let seed = firstSeed;

function pick() {
  seed = (seed * 48271) % 2147483647;
  return moves[seed % moves.length];
}

function answer({ method, url }) {
  if (url === "/ping") return JSON.stringify({ name: `node-${server.address().port}` });
  if (url === "/start") seed = firstSeed;
  // How kaggle-environments asks, which the benchmarks compare against.
  if (url === "/") return `{"action": ${moves.indexOf(pick())}}`;
  if (wagers) return `{"soldiers": ${pick()}}`;
  return method === "GET" ? `"${pick()}"` : "";
}

const server = http.createServer((request, response) => {
  request.resume().on("end", () => {
    const wait = Number(delay) + Number(jitter) * (2 * Math.random() - 1);
    if (wait > 0) setTimeout(() => response.end(answer(request)), wait);
    else response.end(answer(request));
  });
});
server.listen(Number(port), host, () => console.log(`http://${host}:${server.address().port}`));
