"""The counting bot of each language, with lines that misbehave on order.

A match's `dynamiteCount` gives the order, so one running program serves every test.
"""

from tests.features.kits.counting import counting

ORDERS = {"raise": 11, "exit": 12, "loop": 13, "print": 14, "long": 15, "wait": 16, "seed": 17, "helper": 18}

# Where the lines go, the statement that obeys an order, and what each order does. `wait` waits for a file named go.
PROBES = {
    "python": (
        "global count",
        'if briefing["dynamiteCount"] == {}:\n        {}\n    ',
        {
            "raise": "mine[5]",
            "exit": 'raise SystemExit("enough")',
            "loop": "while True: pass",
            "print": 'print("é" * 3000, "the end")',
            "long": 'return "x" * 70000',
            "wait": 'while not __import__("os").path.exists("go"): pass',
            "seed": "return (mine or random.seed(1), random.choice(MOVES[:3]))[1]",
            "helper": "import helper; return helper.count()",
        },
    ),
    "javascript": (
        "if (++count === 1)",
        "if (briefing.dynamiteCount === {}) {{ {} }}\n  ",
        {
            "raise": "mine[5].length;",
            "exit": "process.exit(0);",
            "loop": "while (true) {}",
            "print": 'console.log("é".repeat(3000), "the end");',
            "long": 'return "x".repeat(70000);',
            "wait": 'return import("node:fs").then((fs) => { while (!fs.existsSync("go")); return "ROCK"; });',
            "seed": "if (!mine.length) { let n = 0; Math.random = () => (n++ * 0.37) % 1; }"
            " return MOVES[Math.floor(Math.random() * 3)];",
            "helper": 'return import("./helper.mjs").then((helper) => helper.count());',
        },
    ),
    "ruby": (
        'puts "begun',
        'if briefing["dynamiteCount"] == {} then {} end\n  ',
        {
            "raise": "mine.fetch(5)",
            "exit": "exit",
            "loop": "loop { 1 }",
            "print": 'warn "#{"é" * 3000} the end"',
            "long": 'return "x" * 70000',
            "wait": 'nil until File.exist?("go")',
            "seed": "srand(1) if mine.empty?; return MOVES.first(3).sample",
            "helper": 'require_relative "helper"; return Helper.count',
        },
    ),
    "go": (
        "if bot.count++",
        'if briefing["dynamiteCount"] == {}.0 {{ {} }}\n\t',
        {
            "raise": "return mine[5]",
            "exit": "os.Exit(0)",
            # It sleeps, since Go cannot stop it.
            "loop": "for { time.Sleep(time.Second) }",
            "print": 'fmt.Println(strings.Repeat("é", 3000), "the end")',
            "long": 'return strings.Repeat("x", 70000)',
            "wait": 'for _, err := os.Stat("go"); err != nil; _, err = os.Stat("go") { }',
        },
    ),
    "java": (
        "if (++count == 1)",
        'if (field(briefing, "dynamiteCount").equals("{}")) {{ {} }}\n        ',
        {
            "raise": "mine.get(5);",
            "exit": "System.exit(0);",
            "loop": "while (true) java.util.concurrent.locks.LockSupport.parkNanos(1000000);",
            "print": 'System.out.println("\\u00e9".repeat(3000) + " the end");',
            "long": 'return "x".repeat(70000);',
            "wait": 'while (!new File("go").exists());',
        },
    ),
    "csharp": (
        "if (++count == 1)",
        'if ((int)briefing["dynamiteCount"]! == {}) {{ {} }}\n        ',
        {
            "raise": "return mine[5];",
            "exit": "Environment.Exit(0);",
            "loop": "while (true) { }",
            "print": "Console.WriteLine(new string('é', 3000) + \" the end\");",
            "long": "return new string('x', 70000);",
            "wait": 'while (!File.Exists("go")) { }',
        },
    ),
}

# Each helper counts its calls in a helper of its own.
HELPERS = {
    "helper.py": "from parts.store import calls\ndef count():\n    calls.append(1)\n    return len(calls)",
    "parts/store.py": "calls = []",
    "helper.mjs": 'import { calls } from "./parts/store.mjs";\nexport const count = () => calls.push(1);',
    "parts/store.mjs": "export const calls = [];",
    "helper.rb": 'require_relative "parts/store"\nmodule Helper\n def self.count\n CALLS.push(1).size\n end\nend',
    "parts/store.rb": "CALLS = []",
}


def probe(language):
    place, statement, actions = PROBES[language]
    lines = "".join(statement.format(ORDERS[order], action) for order, action in actions.items())

    def edit(source):
        source = counting(language)(source)
        assert source.count(place) == 1
        return source.replace(place, lines + place)

    return edit


def line_of(source, language, order):
    return source[: source.index(PROBES[language][2][order])].count("\n") + 1


def write_helpers(folder):
    (folder / "parts").mkdir(parents=True)
    for name, source in HELPERS.items():
        (folder / name).write_text(source)
