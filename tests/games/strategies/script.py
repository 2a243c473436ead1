"""Plays a house bot against a fixed list of moves, written one letter a move."""

from random import Random

from games.registry import get_game

MOVES = {
    "R": "ROCK",
    "P": "PAPER",
    "S": "SCISSORS",
    "D": "DYNAMITE",
    "W": "WATERBOMB",
    "L": "LIZARD",
    "K": "SPOCK",
}
LETTERS = {move: letter for letter, move in MOVES.items()}


def seated(slug, name, seed=0, opponent="script", **settings):
    game = get_game(slug)
    briefing = game.rules(game.read_settings(settings), 2).briefing(0, [name, opponent])
    return game.house_bot(name)(briefing, Random(seed))


def replies(bot, script):
    """The bot's moves. In the script, `=` is whatever the bot throws, which makes a draw."""
    thrown = ""
    for letter in script:
        move = bot.move(None)
        thrown += LETTERS[move]
        bot.observe(move if letter == "=" else MOVES[letter])
    return thrown
