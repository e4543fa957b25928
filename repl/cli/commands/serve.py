"""`bones serve`"""

import gc
import json
import math
import secrets
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from ....grammar.tree_cache import collector_paused
from ....interpreter import SetupError
from ...text.warnings import show_warnings
from ..arguments import (
    Load,
    NoCheck,
    Players,
    Resume,
    RulesIfNew,
    SeatedBots,
    Seed,
    SetOptions,
    SkipForced,
    Variants,
)

if TYPE_CHECKING:
    from ...web.hosting import Hosting


def command(
    name: RulesIfNew = None,
    bots: SeatedBots = None,
    players: Players = None,
    variants: Variants = None,
    settings: SetOptions = None,
    seed: Seed = None,
    load: Load = None,
    resume: Resume = False,
    skip_forced: SkipForced = False,
    no_check: NoCheck = False,
    author: Annotated[bool, typer.Option("--author", help="Reload the rulebook whenever it is saved.")] = False,
    host: Annotated[
        str, typer.Option("--host", metavar="H", help="The address to listen on. 0.0.0.0 lets in your whole network.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None,
        typer.Option("--port", metavar="N", min=0, max=65535, help="The port to listen on. 0 is any free one."),
    ] = None,
    public_url: Annotated[
        str | None,
        typer.Option("--public-url", metavar="URL", help="Where friends reach the table, through a tunnel or a proxy."),
    ] = None,
    pace: Annotated[
        float, typer.Option("--pace", metavar="SECONDS", min=0, help="The least time that a bot's move takes.")
    ] = 0.3,
    as_json: Annotated[bool, typer.Option("--json", help="Print the links as one line of JSON.")] = False,
) -> None:
    """Play with friends at a table in the browser."""
    if not math.isfinite(pace):
        raise SetupError("--pace takes a number of seconds, such as 0.5")
    with collector_paused():
        from ...web.hosting import Hosting
        from ..opening import GameFlags

        flags = GameFlags(name, variants, settings, players, seed, bots, load, resume, skip_forced, no_check)
        if seed is None and not flags.is_saved:  # it orders the face-down cards that a player chooses among
            flags = flags._replace(seed=secrets.randbits(64))
        opening, origin, replaces = flags.open(served=True)
        show_warnings(opening.rules.warnings)
        hosting = Hosting(
            opening,
            origin,
            replaces,
            host=host,
            port=port,
            public_url=public_url,
            author=author,
            seeded=seed is not None,
        )
        gc.freeze()
    for caution in hosting.cautions:
        print(caution, file=sys.stderr)
    if as_json:
        print(
            json.dumps({"seats": hosting.seat_urls, "watch": hosting.watch_url, "save": str(hosting.save)}), flush=True
        )
    else:
        _print_links(hosting)
    try:
        hosting.serve(pace)
    except KeyboardInterrupt:
        if hosting.table.autosave.working:
            print("\n`bones serve --resume` goes on from here, with the same links.", file=sys.stderr)
        raise


def _print_links(hosting: "Hosting") -> None:
    session = hosting.table.session
    rows = {
        f"Player {seat + 1}": url or f"the bot {session.preferences.bots[seat]}"
        for seat, url in enumerate(hosting.seat_urls)
    }
    rows["Spectators"] = hosting.watch_url
    if hosting.all_seats_url:
        rows["Every seat"] = hosting.all_seats_url
    print(f"{session.rules.title} is on the table. A link is the key to its seat, so give each to one person.\n")
    for title, link in rows.items():
        print(f"  {title:<11} {link}")
    print(f"\nThe game is saved as it goes, in {hosting.save}\nCtrl-C stops the server.", flush=True)
