"""Finds submissions whose code is the same, or nearly so once its names, comments and layout are set aside."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Name, String, is_token_subtype

from arena.features.kits.catalogue import get_kit
from arena.features.kits.writing import write_kit
from arena.features.submissions.submission import Submission, authors_part, read_code
from games.contract import Game

TOKENS_IN_A_RUN = 8
FEWEST_RUNS = 20
"""Two people can write less than this alike by chance."""
NEARLY_IDENTICAL = 0.7
MOST_CHARACTERS = 30_000
SMALLEST_CROWD = 5

Runs = set[tuple[str, ...]]


def similar_pairs(game: Game, submissions: Sequence[Submission]) -> dict[Submission, dict[Submission, float]]:
    """For each submission, the others that share most of its code, and how much. Only identical code gives 1."""

    @cache
    def starter(language: str) -> Runs:
        return _runs(language, [write_kit(get_kit(game, language), game, "", "http://arena")])

    playable = [it for it in submissions if it.path]
    runs = {it: _runs(it.language, map(read_code, it.files)) - starter(it.language) for it in playable}
    # What most of a class has came from its teacher.
    counts, crowd = Counter(run for some in runs.values() for run in some), max(SMALLEST_CROWD, len(runs) / 2)
    own = {it: {run for run in some if counts[run] <= crowd} for it, some in runs.items()}
    hashes = {it: it.code_hash() for it in playable}
    similar: dict[Submission, dict[Submission, float]] = defaultdict(dict)
    for one, other in combinations(playable, 2):
        if hashes[one] == hashes[other]:
            similar[one][other] = similar[other][one] = 1
        elif (fewest := min(len(own[one]), len(own[other]))) >= FEWEST_RUNS:
            share = len(own[one] & own[other]) / fewest
            if share >= NEARLY_IDENTICAL:
                similar[one][other] = similar[other][one] = min(round(share, 2), 0.99)
    return similar


def _runs(language: str, sources: Iterable[str]) -> Runs:
    lines = (" ".join(line.split()) for source in sources for line in authors_part(source).splitlines())
    # Some lexers take time that grows with the square of a run of white space or words.
    code = "\n".join(filter(None, lines))[:MOST_CHARACTERS]
    tokens = [
        "name" if is_token_subtype(kind, Name) and not is_token_subtype(kind, Name.Builtin) else text
        for kind, text in get_lexer_by_name(language).get_tokens(code)
        if text.strip() and not is_token_subtype(kind, Comment) and kind is not String.Doc
    ]
    return {tuple(tokens[at : at + TOKENS_IN_A_RUN]) for at in range(len(tokens) - TOKENS_IN_A_RUN + 1)}
