// node circling_snake.js     A keep-alive Battlesnake that answers at once, and circles until it starves.
const http = require("node:http");
const { json } = require("node:stream/consumers");

const MOVES = ["up", "right", "down", "left"];

const server = http.createServer(async (request, response) => {
  const reply = request.method === "GET" ? { apiversion: "1" } : { move: MOVES[(await json(request)).turn % 4] };
  response.end(JSON.stringify(reply));
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
