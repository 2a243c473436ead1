"""Write an event as a static site, with only what a guest may see."""

from pathlib import Path

from arena.base.names import same_name
from arena.core.events.models import Event, chosen_event
from arena.entry.cli.arguments import Arguments, Parser
from arena.entry.cli.output import progress_bar
from arena.features.publishing.site import Site
from games.errors import Refusal


def describe(parser: Parser) -> None:
    parser.add("folder", "FOLDER", "a new folder, or one that was published to before")
    parser.add("--event", "EVENT", "its name or number, or 0 for none; by default the current one")


def run(args: Arguments) -> None:
    event, typed = chosen_event(None), (args.event or "").strip()
    if typed:
        events = Event.objects.filter(is_demo=False).order_by("-pk")
        event = next((each for each in events if typed == str(each.pk) or same_name(typed, each.name)), None)
        if event is None and typed != "0":
            choices = "".join(f"{each.pk} ({each.name}), " for each in events)
            raise Refusal(f"There is no event {typed!r}. Choose from {choices}0 (outside events).")
    site = Site(event, Path(args.folder).expanduser())
    with progress_bar("Publishing") as show:
        site.write(show)
    index = site.folder / "index.html"
    print(f"Wrote {len(site.written):,} files. Open {index}, or copy the folder to a web host.")
    if event and event.frozen_at:
        print("The standings are frozen, so later results are left out. Publish again after the reveal.")
