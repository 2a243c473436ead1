// Runs Python in the sandbox's worker, with Brython and host.py. The function is sent there as text, so it can use
// nothing outside itself.

export function startPython(host, { brython, repairs, hostSource, ...game }) {
  const LINES_BETWEEN_CHECKS = 1000;
  const FILE = "bot.py";
  const HOST = "editor_host";

  // Brython would work its path out from the worker's address, and has none to go by in a blob.
  const B = /** @type {any} */ ({ brython_path: "http://nowhere.invalid/" });
  Object.assign(globalThis, { __BRYTHON__: B });
  // It hands the browser's language to Intl as it loads, which throws on a system's locale name such as "C".
  Object.assign(navigator, { userLanguage: "en" });
  // biome-ignore lint: An indirect eval, so that Brython's variables are global.
  (0, eval)(brython);
  // Otherwise it would ask the network for any module that its library lacks.
  B.protocol = "file";

  // Brython compares two strings through their class, which makes `moves.count("ROCK")` ten times slower than this.
  const { is_or_equals: areEqual, set_lineno: setLine } = B;
  B.is_or_equals = (one, other) =>
    typeof one === "string" && typeof other === "string" ? one === other : areEqual(one, other);

  // Its `slice(3)` loses the 3, and so `islice` would never stop.
  const { slice } = B.builtins;
  const makeSlice = slice.$factory;
  slice.$factory = (...values) => (values.length === 1 ? makeSlice(B.builtins.None, ...values) : makeSlice(...values));

  // `Counter` would run a loop in Python over all the moves of a match, in every round.
  function tally(values) {
    const counts = new Map();
    for (const value of B.make_js_iterator(values)) {
      if (typeof value !== "string") return B.builtins.None;
      counts.set(value, (counts.get(value) ?? 0) + 1);
    }
    return B.$list([...counts].map((pair) => B.fast_tuple(pair)));
  }
  B.module_setattr(B.runPythonSource(repairs, "editor_repairs"), "tally", tally);
  B.VFS.collections[1] += "\nfrom editor_repairs import count_elements as _count_elements\n";

  const module = B.runPythonSource(hostSource, HOST);
  const call = (name, ...values) => B.$call(B.$getattr(module, name), ...values);
  const stop = B.$getattr(module, "Stopped");

  function ownLine() {
    let place = B.frame_obj;
    while (place && place.frame.__file__ !== FILE) place = place.prev;
    return place?.frame.$lineno;
  }
  // Compiled Python calls this before each statement, so it can stop an endless loop, even one with `except:` in it.
  let lines = 0;
  B.set_lineno = (frame, ...rest) => {
    setLine(frame, ...rest);
    if (--lines > 0 || frame[2] === HOST) return true;
    if (host.mustStop(ownLine)) throw B.$call(stop);
    lines = LINES_BETWEEN_CHECKS;
    return true;
  };

  // Brython's `exec` would translate the program again for each match, and fails on a compiled class.
  function translate(code) {
    B.file_cache[FILE] = code;
    B.url2name[FILE] = "your_bot";
    return new Function(B.py2js({ src: code, filename: FILE }).to_js());
  }

  call("set_up", JSON.stringify(game), B.jsobj2pyobj(host.print), translate);
  const ask = (name, ...values) => JSON.parse(call(name, ...values));

  /** A base class holds on to its subclasses, and so would keep the variables of every finished match. */
  function releaseClasses(base) {
    base.tp_subclasses = base.tp_subclasses?.filter((each) => B.get_dict(each)?.__module__ !== "your_bot");
    base.tp_subclasses?.forEach(releaseClasses);
  }

  function open(code, briefing) {
    releaseClasses(B.builtins.object);
    const match = call("Match", code, JSON.stringify(briefing));
    const unlearnt = [];
    return {
      learn: (move, report) => report === null || unlearnt.push([move, report]),
      load: () => ask("answer", match, "null"),
      move: (question, retrace) => ask("answer", match, JSON.stringify([unlearnt.splice(0), question, retrace])),
    };
  }

  return { open, prepare: (code) => ask("prepare", code), check: (code) => ask("check", code) };
}
