"""The numbers that tune a match, and the one place that reads them as people type them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from games.errors import Refusal, look_up

Settings = dict[str, Any]


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    default: float
    minimum: float
    maximum: float
    whole: bool = True
    sets_length: bool = False
    """The match grows in proportion to it, so it is the one to scale when time is short."""
    limited_by: str = ""
    """For a target: the setting, such as the rounds, that must be at least as large for it to be reached."""

    def read(self, given: object) -> float:
        try:
            value = float(str(given))
        except ValueError:
            value = float("nan")
        if not self.minimum <= value <= self.maximum or (self.whole and not value.is_integer()):
            kind = "a whole number" if self.whole else "a number"
            span, typed = f"from {self.minimum:g} to {self.maximum:g}", str(given)[:40]
            raise Refusal(f"{self.name} must be {kind} {span}, not {typed!r}.")
        return int(value) if value.is_integer() else value


DEADLINE = Setting("deadline", "Seconds per call", 5, 0.01, 600, whole=False)
CLOCK = Setting("clock", "Seconds per match", 300, 0.01, 86_400, whole=False)


def read_settings(known: Sequence[Setting], given: Mapping[str, object]) -> Settings:
    """Every known setting. A blank value is the default."""
    by_name = {setting.name: setting for setting in known}
    chosen: Settings = {}
    for key, text in given.items():
        setting = by_name.get(key) or look_up("setting", key, by_name)
        if text is None or not str(text).strip():
            continue
        value = setting.read(text)
        if chosen.setdefault(setting.name, value) != value:
            raise Refusal(f"{setting.name} is given twice, as {chosen[setting.name]} and as {value}.")
    settings = {setting.name: chosen.get(setting.name, setting.default) for setting in known}
    for setting in known:
        # Whoever gives the limit too may want a match cut short, and stored settings always give both.
        target, limit = setting.name, setting.limited_by
        if limit and target in chosen and limit not in chosen and settings[target] > settings[limit]:
            raise Refusal(
                f"{target} of {settings[target]} cannot be reached while {limit} is {settings[limit]}."
            )
    return settings
