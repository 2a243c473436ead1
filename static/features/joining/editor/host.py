"""Calls an author's Python function as the game's kit would. It runs in Brython, in the editor's sandbox.

python.js calls `set_up`, `Match`, `answer`, `prepare` and `check`, and values cross as JSON.
"""

# Importing `json`, `re` or `traceback` would double the time to start.
import _json
import random
import sys
import time
from types import ModuleType

FILE = "bot.py"
TAKES_ANY_NUMBER = 4  # The flag of a function with *args.
MEMORY = {}
NO_PACKAGES = "The editor has only Python's standard library: to use more, download a kit."
game = {}
compiled = {}
programs = {}


class Stopped(BaseException):
    """The call has run out of time."""


class Output:
    def __init__(self, print_line):
        self.print_line, self.unfinished = print_line, ""

    def write(self, text):
        *lines, self.unfinished = (self.unfinished + text).split("\n")
        for line in lines:
            self.print_line(line)
        return len(text)

    def flush(self):
        pass

    def finish(self):
        if self.unfinished:
            self.write("\n")


def set_up(described, print_line, translate):
    """`translate(source)` gives a function that runs it in the module `your_bot`."""
    game.update(_json.loads(described), translate=translate)
    # The starter shows how this game's kit calls the function.
    name, _, rest = game["starter"].split("\ndef ")[1].partition("(")
    names = [each.strip() for each in rest.partition(")")[0].split(",")]
    game.update(function=name, arguments=[each for each in names if each != "position"])
    game["output"] = sys.stdout = sys.stderr = Output(print_line)


def run_once(name):
    """The globals of the game's `rules` or `adapter`."""
    if name not in programs:
        # Brython runs a class from its source, but not once it is compiled.
        namespace = {"__name__": name, "compile": lambda source, *rest: source}
        exec(game[name], namespace)
        programs[name] = namespace
    return programs[name]


def own_random():
    """A `random` module with a generator of its own, so that a seed in one match changes no other."""
    module, generator = ModuleType("random"), random.Random()
    for name in random.__all__:
        setattr(module, name, getattr(generator, name, None) or getattr(random, name))
    return module


class Match:
    def __init__(self, code, briefing):
        self.code, self.briefing = code, _json.loads(briefing)
        self.mine, self.theirs = [], []
        self.module, self.random = ModuleType("your_bot"), own_random()
        self.function = self.ahead = None

    def load(self):
        if self.code not in compiled:
            compiled[self.code] = game["translate"](self.code)
        code = vars(self.module)
        code.update(MEMORY=MEMORY, MOVES=game["moves"][:], random=self.random)
        compiled[self.code]()
        if game["function"] not in code and game["adapter"]:
            run_once("adapter")["adapt"](code)
        if game["function"] not in code:
            raise NameError(f"The program has no function named {game['function']}.")
        function = code[game["function"]]
        signature = getattr(function, "__wrapped__", function).__code__
        names = signature.co_varnames[: signature.co_argcount + signature.co_kwonlyargcount]
        if "position" in names[1:]:
            rules = run_once("rules")
            self.ahead = rules["Lookahead"](rules["RULES"], self.briefing, self.random)
        takes_any = signature.co_flags & TAKES_ANY_NUMBER
        self.arguments = game["arguments"][: None if takes_any else len(names) - bool(self.ahead)]
        if code.get("match_started"):
            code["match_started"](self.briefing)
        self.function = function

    def move(self, rounds, question, retrace):
        for move, report in rounds:
            self.mine.append(move)
            self.theirs.append(report)
        if not self.function:
            self.load()
        if retrace:
            self.retrace()
        return self.call(question, self.mine[:], self.theirs[:])

    def retrace(self):
        """A match that is taken up after a restart is gone through again, to bring its variables up to date."""
        give_up = time.time() + 1
        for played in range(len(self.mine)):
            try:
                if time.time() < give_up:
                    self.call(None, self.mine[:played], self.theirs[:played])
            except Exception:
                pass

    def call(self, question, mine, theirs):
        known = {
            "turn": question,
            "mine": mine,
            "theirs": theirs,
            "history": theirs,
            "briefing": self.briefing,
        }
        values = [known[name] if name in known else question.get(name, question) for name in self.arguments]
        if self.ahead:
            return self.function(*values, position=self.ahead.position(question, mine, theirs))
        return self.function(*values)


def answer(match, turn):
    """Loads the program, or with a `turn` asks it for a move."""
    sys.modules["your_bot"], sys.modules["random"] = match.module, match.random
    try:
        if turn == "null":
            match.load()
            return "{}"
        move = match.move(*_json.loads(turn))
        return _json.dumps({"json": as_json(move), "shown": repr(move)})
    except BaseException as error:
        return explain(error)
    finally:
        game["output"].finish()
        sys.modules["random"] = random


def as_json(move):
    try:
        return _json.dumps(move, allow_nan=False)
    except (TypeError, ValueError):
        return "null"


def explain(error):
    line, place = None, error.__traceback__
    while place:
        if place.tb_frame.f_code.co_filename == FILE:
            line = place.tb_lineno
        place = place.tb_next
    words = str(error)
    if isinstance(error, SyntaxError) and error.filename == FILE:
        line, words = error.lineno, error.msg
    if isinstance(error, ModuleNotFoundError):
        words = f"{words.partition(' (')[0]}. {NO_PACKAGES}"
    return _json.dumps({"error": f"{type(error).__name__}: {words}".removesuffix(": "), "line": line})


def prepare(code):
    """Imports what a new program will need, which could take longer than a move may."""
    compiled.clear()
    for line in code.splitlines():
        if line.strip().startswith(("import ", "from ")):
            try:
                exec(line.strip(), {})
            except Exception:
                continue  # Loading the program will say what is wrong.
        if line.startswith("def ") and "position" in line:
            run_once("rules")
    if game["adapter"] and game["function"] not in code:
        run_once("adapter")
    return "{}"


def check(code):
    try:
        game["translate"](code)
    except SyntaxError as error:
        return explain(error)
    return "{}"
