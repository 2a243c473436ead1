// What the sandbox's worker does in either language.
// `serve` is sent there as text, so it can use nothing outside itself.

/**
 * Carries out the page's orders one after another. `startLanguage(host, setup)` gives `open(code, briefing)`, `prepare`
 * and `check`. An open match has `learn(move, report)`, `load()` and `move(question, retrace)`. Those two give
 * {json} or {error, line}.
 */
export function serve(startLanguage) {
  const MOST_LINES_A_CALL = 50;
  const LONGEST_LINE = 1000;
  const LONGEST_PRINTED = 2000;
  const SECONDS_BEFORE_A_WARNING = 5;
  const MILLISECONDS_BETWEEN_READS = 50;
  const matches = new Map();
  const queue = [];
  let port, language, failure, call;

  const host = {
    print(text) {
      const half = LONGEST_LINE / 2;
      const line = text.length > LONGEST_LINE ? `${text.slice(0, half)} … ${text.slice(-half)}` : text;
      if (call.match) call.match.printed = `${call.match.printed}${text}\n`.slice(-LONGEST_PRINTED);
      if (++call.lines <= MOST_LINES_A_CALL) port.postMessage({ log: line });
      else if (call.lines === MOST_LINES_A_CALL + 1)
        port.postMessage({ log: "(The rest of this call's output is left out.)" });
    },

    /** Running code asks this now and then. A call without a limit is never stopped, and only gets a warning. */
    mustStop(findLine) {
      if (call.stopped) return true;
      if (performance.now() - call.began < 1000 * (call.seconds ?? SECONDS_BEFORE_A_WARNING)) return false;
      if (call.seconds) call.stopped = { stopped: true, line: findLine() };
      else if (call.match && !call.warned) port.postMessage({ slow: SECONDS_BEFORE_A_WARNING, line: findLine() });
      call.warned = true;
      return Boolean(call.stopped);
    },
  };

  async function carryOut({ match, rounds, turn, prepare, check }) {
    if (failure) return { error: failure };
    if (!match) return check === undefined ? language.prepare(prepare) : language.check(check);
    if (match.ended) return { error: "The match has ended." };
    match.player ??= language.open(match.code, match.briefing);
    for (const [move, report] of rounds) match.player.learn(move, report);
    return turn ? match.player.move(turn.question, turn.retrace) : match.player.load();
  }

  async function work() {
    let lastRead = performance.now();
    for (; queue.length; queue.shift()) {
      const [order] = queue;
      call = { match: order.match, seconds: order.seconds, began: performance.now(), lines: 0, stopped: null };
      const outcome = await carryOut(order).catch((error) => ({ error: String(error?.args ?? error) }));
      const answer = call.stopped ?? outcome ?? {};
      // What it prints while it loads goes with its first move.
      if (order.match?.printed && (order.turn || answer.error || answer.stopped)) {
        answer.printed = order.match.printed;
        order.match.printed = "";
      }
      port.postMessage(answer);
      // Read the page's messages, which may say that the matches in the queue have ended.
      if (performance.now() - lastRead > MILLISECONDS_BETWEEN_READS) {
        await new Promise((done) => setTimeout(done));
        lastRead = performance.now();
      }
    }
  }

  function receive(orders) {
    const wasIdle = !queue.length;
    for (const order of orders) {
      if (order.opening) matches.set(order.key, { ...order.opening, printed: "" });
      if (order.forget) {
        matches.get(order.key).ended = true;
        matches.delete(order.key);
      } else queue.push({ ...order, match: matches.get(order.key) });
    }
    if (wasIdle) work();
  }

  addEventListener(
    "message",
    ({ ports }) => {
      postMessage("started");
      [port] = ports;
      port.onmessage = ({ data }) => {
        call = { began: performance.now(), seconds: Number.POSITIVE_INFINITY, lines: 0 };
        try {
          language = startLanguage(host, data);
        } catch (error) {
          failure = `This browser cannot run the language. ${error?.args ?? error}`;
        }
        port.onmessage = (event) => receive(event.data);
        port.postMessage({ ready: true, failure });
      };
    },
    { once: true },
  );
}
