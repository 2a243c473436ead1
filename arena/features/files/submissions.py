from arena.features.submissions.folders import NOT_THEIR_CODE
from arena.features.submissions.players import read_submissions
from arena.features.submissions.submission import LANGUAGES, Submission

__all__ = ["LANGUAGES", "NOT_THEIR_CODE", "Submission", "read_submissions"]
