"""A beginner's Dynamite bot in each language: it counts its moves in a variable, and spoils the history it is given.

It throws DYNAMITE three times, then PAPER, or SCISSORS if the history is wrong. It prints how many matches it began.
"""

EDITS = {
    "python": {
        "def choose_move(": "count = 0\ndef choose_move(",
        "return random.choice(MOVES)": """global count
    count += 1
    if count == 1:
        MEMORY["begun"] = MEMORY.get("begun", 0) + 1
        print("begun", MEMORY["begun"], flush=True)
    right = theirs == ["ROCK"] * (count - 1) and mine[:1] in ([], ["DYNAMITE"])
    theirs and theirs.pop()
    mine.reverse()
    return "SCISSORS" if not right else "DYNAMITE" if count <= 3 else 'PAPER'""",
    },
    "javascript": {
        "function chooseMove(": "let count = 0;\nfunction chooseMove(",
        "return MOVES[Math.floor(Math.random() * MOVES.length)];": """
  if (++count === 1) console.log(`begun ${(MEMORY.begun = (MEMORY.begun ?? 0) + 1)}`);
  const right = theirs.length === count - 1;
  theirs.pop();
  return !right ? "SCISSORS" : count <= 3 ? "DYNAMITE" : "PAPER";""",
    },
    "ruby": {
        "def choose_move(": "$count = 0\n@calls = 0\ndef choose_move(",
        "MOVES.sample": """puts "begun #{MEMORY[:begun] = MEMORY.fetch(:begun, 0) + 1}" if ($count += 1) == 1
  right = theirs.size == $count - 1 && (@calls += 1) == $count
  theirs.pop
  !right ? "SCISSORS" : $count <= 3 ? "DYNAMITE" : 'PAPER'""",
    },
    "go": {
        "type Bot struct {": "type Bot struct {\n\tcount int",
        "return moves[dice.Intn(len(moves))]": """if bot.count++; bot.count == 1 {
		begun, _ := memory["begun"].(int)
		memory["begun"] = begun + 1
		fmt.Println("begun", begun+1)
	}
	if len(theirs) != bot.count-1 || len(theirs) > 0 && theirs[0] != "ROCK" { return "SCISSORS" }
	if len(theirs) > 0 { theirs[0] = "" }
	if bot.count <= 3 { return "DYNAMITE" }
	return "PAPER\"""",
    },
    "java": {
        "String chooseMove(": "int count;\nString chooseMove(",
        "return MOVES.get(DICE.nextInt(MOVES.size()));": """
        if (++count == 1) System.out.println("begun " + MEMORY.merge("begun", 1, (a, b) -> (int) a + 1));
        boolean right = theirs.size() == count - 1;
        theirs.clear();
        return !right ? "SCISSORS" : count <= 3 ? "DYNAMITE" : "PAPER";""",
    },
    "csharp": {
        "public string ChooseMove(": "int count;\npublic string ChooseMove(",
        "return moves[Random.Shared.Next(moves.Length)];": """
        if (++count == 1) Console.WriteLine($"begun {Memory["begun"] = (int)Memory.GetValueOrDefault("begun", 0) + 1}");
        var right = theirs.Count == count - 1;
        theirs.Clear();
        return !right ? "SCISSORS" : count <= 3 ? "DYNAMITE" : "PAPER";""",
    },
}


def counting(language):
    def edit(source):
        for old, new in EDITS[language].items():
            assert source.count(old) == 1
            source = source.replace(old, new)
        return source

    return edit


def counted(rounds):
    """Its moves against `rock`."""
    return ["DYNAMITE"] * 3 + ["PAPER"] * (rounds - 3)
