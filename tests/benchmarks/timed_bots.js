// node timed_bots.js BOTS DELAY_MS JITTER_MS     Keep-alive Dynamite bots that add up the time their calls take.
// The one address printed lists them all, as [{url, seconds}].
const http = require("node:http");

const [count, delay, jitter] = process.argv.slice(2).map(Number);
const MOVES = ["ROCK", "PAPER", "SCISSORS", "DYNAMITE", "WATERBOMB"];

const listen = (handle) =>
  new Promise((done) => {
    const server = http
      .createServer(handle)
      .listen(0, "127.0.0.1", () => done(`http://127.0.0.1:${server.address().port}`));
  });

/** Each has its own share of a favourite move, so that some pairs settle a match much sooner than others. */
async function startBot(number) {
  const bot = { seconds: 0 };
  const pick = () => MOVES[Math.random() < number / count ? number % 5 : Math.floor(3 * Math.random())];
  bot.url = await listen((request, response) => {
    const began = performance.now();
    request.resume().on("end", () =>
      setTimeout(
        () => {
          response.end(request.method === "GET" ? `"${pick()}"` : "");
          bot.seconds += (performance.now() - began) / 1000;
        },
        delay + jitter * (2 * Math.random() - 1),
      ),
    );
  });
  return bot;
}

Promise.all(Array.from({ length: count }, (_, number) => startBot(number)))
  .then((bots) => listen((_, response) => response.end(JSON.stringify(bots))))
  .then(console.log);
