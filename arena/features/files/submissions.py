from arena.features.submissions.submission import Submission

__all__ = ["Submission"]
