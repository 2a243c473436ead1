"""Small random tournaments, each of which checks the promises of docs/faults.md. A seed replays any of them."""

from collections import deque
from functools import cache
from itertools import combinations
from random import Random

from arena.core.matches.models import Purpose
from games.referee import Referee
from games.registry import get_game
from tests.play.simulation.bots import DROPS, FAILS, IGNORES, MOVES, File, Kit, Listener
from tests.play.simulation.world import TICK, World

DEADLINE = 5
SLACK = 0.03
"""What a bot may be charged beyond its thinking: the 20 ms for which it may hold an answer back, and rounding."""


def settings_of(game):
    return get_game(game).read_settings({"throws": 3} if game == "rps" else {})


def planned(seed, think, outcomes=(MOVES,)):
    """The same for a match and round however often it is asked. A start takes no thinking."""

    @cache
    def plan(match, number):
        dice = Random(seed * 1_000_003 + match * 1009 + number)
        return (think(dice, number), dice.choice(outcomes)) if number else (0, MOVES)

    return plan


def instant(dice, number):
    return 0


def honest_plan(dice, game):
    """Instant, thinking or bursty. In the long game they think less, to keep the simulation quick."""
    longest = DEADLINE - 0.01 if game == "rps" else 0.6
    thinking = dice.choice(
        [
            instant,
            lambda dice, _: dice.uniform(0.05, longest),
            lambda dice, _: longest * (dice.random() < 0.3),
        ]
    )
    return planned(dice.getrandbits(32), thinking)


def any_bot(world, dice, plan, *, listeners=True, **options):
    options = {"round_trip": dice.choice([0.002, 0.03, 0.08, 0.3]), "backoff": dice.uniform(0, 0.8)} | options
    if listeners and dice.random() < 0.25:
        return Listener(world, plan, **options)
    kit = Kit(world, plan, released=dice.random() < 0.3, **options)
    kit.connect()
    return kit


def any_game(dice):
    return "four" if dice.random() < 0.1 else "rps"


def check_nobody_honest_is_charged(world):
    for fixture in world.fixtures:
        transcript = fixture.referee.transcript if fixture.referee else fixture.stored
        for seat, bot in enumerate(fixture.bots):
            if bot.honest:
                assert not [it for it in (*transcript.faults, *transcript.forfeits) if it.seat == seat], (
                    "A fault."
                )
                for number, taken in enumerate(transcript.milliseconds, 1):
                    thought = bot.thought.get((fixture.match.pk, number), 0)
                    assert taken[seat] / 1000 <= thought + SLACK, "Charged for more than its thinking."


def honest_room(seed):
    """Promise 1: a round robin amid practice that comes and goes, a dead or faulting bot, an outage or a sleep."""
    dice, world = Random(seed), World()
    game = any_game(dice)
    bots = [any_bot(world, dice, honest_plan(dice, game)) for _ in range(3)]
    trouble = dice.choice(["none", "dead", "faulting", "outage", "sleep", "lossy bus", "reconnecting"])
    starts_at = dice.uniform(0, 3)
    kits = [bot for bot in bots if isinstance(bot, Kit)]
    if trouble == "dead":
        bots.append(Kit(world, None, honest=False))
    elif trouble == "faulting":
        bots[0].plan, bots[0].honest = planned(seed, instant, (MOVES, FAILS, IGNORES)), False
    elif trouble in ("outage", "sleep"):
        # It takes two that answer pings for an outage to show at once.
        world.phones, began = 2, starts_at + dice.uniform(0, 6)
        world.outage = began, began + dice.choice([2.5, 4, 7, 20])
        if trouble == "sleep":
            # The arena's clocks stand still in a sleep, and its network is back only some seconds after it wakes.
            world.after(began, lambda: [it.outages.resume(world.now) for it in (world.room, world.web_room)])
    elif trouble == "lossy bus":
        world.loses_message = lambda: dice.random() < 0.1
    elif trouble == "reconnecting" and kits:
        # An idle connection that is replaced at once costs nothing.
        world.after(dice.uniform(0, 8), lambda: kits[0].player.queue.sent or kits[0].connect())
    sparring_partner = Kit(world, planned(0, instant))
    sparring_partner.connect()
    for kit in kits:
        for _ in range(dice.choice([0, 0, 3])):
            practice = world.add_match(game, settings_of(game), [kit, sparring_partner], Purpose.PRACTICE)
            if dice.random() < 0.5:
                world.after(dice.uniform(0, 3), lambda it=practice: it.runner and it.runner.stop())
    world.run(lambda: world.now > starts_at)
    for pair in combinations(bots, 2):
        world.add_match(game, settings_of(game), pair)
    world.run()
    check_nobody_honest_is_charged(world)
    assert not any(it.restarts for it in world.fixtures)


def schemed_final(seed):
    """Promise 2: one finalist's owner tries something, with a second bot to help."""
    dice, world = Random(seed), World()
    scheme = dice.choice(["practice", "stall together", "slow pongs", "drop", "vanish", "reconnect"])
    opponent = any_bot(world, dice, planned(seed, lambda dice, _: dice.choice([0, 4])))
    # A released kit that thinks, with no page open, leaves nobody to show that the room is up.
    world.phones = 1 if getattr(opponent, "released", False) and scheme != "drop" else dice.choice([0, 0, 2])
    helper, settings = Kit(world, planned(0, instant), honest=False), settings_of("rps")
    helper.connect()
    thinking = planned(seed, lambda dice, _: dice.choice([0.4, 4]))
    if scheme in ("drop", "vanish"):
        schemer = Listener(world, thinking, honest=False)
    else:
        schemer = Kit(world, thinking, honest=False, claimed_round_trip=0.3 * (scheme == "slow pongs"))
        schemer.connect()

    def misbehave(match, number):
        if number != 2:
            return thinking(match, number)
        if scheme == "drop":
            schemer.refuses_until = world.now + 6
        elif scheme == "reconnect":
            for second in range(1, 9):
                world.after(second, schemer.connect)
        else:
            schemer.away_until = helper.away_until = world.now + dice.choice([6, 25])
        return 0, {"drop": DROPS, "reconnect": IGNORES, "vanish": dice.choice([MOVES, DROPS])}.get(
            scheme, MOVES
        )

    if scheme not in ("practice", "slow pongs"):
        schemer.plan = misbehave
    for _ in range(12 * (scheme == "practice")):
        world.add_match("rps", settings, [schemer, helper], Purpose.PRACTICE)
    world.run(lambda: world.now > 1)
    final = world.add_match("rps", settings, [opponent, schemer])
    for _ in range(12 * (scheme == "practice")):
        world.after(
            dice.uniform(0, 6), lambda: world.add_match("rps", settings, [schemer, helper], Purpose.PRACTICE)
        )
    world.run()

    transcript = final.referee.transcript
    assert not final.restarts, "It started again."
    check_nobody_honest_is_charged(world)
    if schemer.plan is misbehave:
        assert transcript.moves[1][1] is None, "It was given longer than its deadline."
    # Each seat's allowance is what it thought for and was not charged, with its real round trip.
    spared = [
        [
            bot.thought[final.match.pk, n] + 2 * bot.delay - taken[seat] / 1000
            for seat, bot in enumerate(final.bots)
        ]
        for n, taken in enumerate(transcript.milliseconds, 1)
        if all(taken) and schemer.plan is thinking
    ]
    assert all(abs(one - other) < SLACK for one, other in spared), "One seat had time that the other lacked."
    paid = sum(map(max, transcript.milliseconds)) / 1000
    unpaid_calls = len([it for it in transcript.faults if it.phase != "move"]) + 1
    waited = final.ended_at - final.began_at
    assert waited < paid + unpaid_calls * DEADLINE + 4 * (0.6 + 2 * TICK), "It was delayed for nothing."


def crashed_room(seed):
    """Promise 3: the same round robin twice, once with a crash."""

    def play(crash):
        dice, world = Random(seed), World()
        game, world.phones = any_game(dice), 1
        faulting = planned(
            seed, instant, (MOVES, FAILS, FAILS, IGNORES) if game == "rps" else (MOVES, MOVES, FAILS)
        )
        bots = [any_bot(world, dice, faulting, honest=False), any_bot(world, dice, honest_plan(dice, game))]
        bots.append(any_bot(world, dice, honest_plan(dice, game), listeners=False))
        for pair in combinations(bots, 2):
            world.add_match(game, settings_of(game), pair)
        if crash:
            stored_at, web_too = dice.uniform(0, crash), dice.random() < 0.5
            world.after(stored_at, world.store)
            world.after(stored_at + dice.uniform(0, 1), lambda: world.crash(web_too=web_too))
        world.run()
        return world

    def records(world):
        transcripts = [fixture.referee.transcript for fixture in world.fixtures]
        return [
            (it.moves, [(*fault[:3], fault.kind) for fault in it.faults], it.forfeits) for it in transcripts
        ]

    undisturbed = play(crash=0)
    crashed = play(crash=undisturbed.now)
    assert records(crashed) == records(undisturbed), "The transcripts differ."
    for fixture in crashed.fixtures:
        rebuilt = Referee(fixture.game, fixture.match.settings, 2)
        deque(rebuilt.rebuild(fixture.referee.transcript), maxlen=0)
        assert rebuilt.clocks == fixture.referee.clocks, "The rebuilt clocks differ."


def busy_machine(seed):
    """Promise 1 for files, which get as little as a third of a core."""
    dice, world = Random(seed), World()
    files = [File(world, honest_plan(dice, "rps"), share=dice.uniform(0.3, 1)) for _ in range(2)]
    world.add_match("rps", settings_of("rps"), files)
    world.run()
    check_nobody_honest_is_charged(world)
