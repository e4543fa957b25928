"""`bones report`: writes one HTML page about a game's balance, with a variant beside its base."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ....interpreter import SetupError
from ....interpreter.playtest.balance.overview import GAMES, LadderSize, Overview, base_of, usual_players
from ....interpreter.playtest.balance.overview.reports import OverviewReport
from ....interpreter.playtest.parallel import ctrl_c_deferred
from ....interpreter.playtest.quoting import shell_word
from ....interpreter.playtest.simulation import Setup
from ...text.progress import progress_bar
from ...text.warnings import show_warnings
from ...text.wrapping import wrapped_for
from ..arguments import (
    FAILED,
    INTERRUPTED,
    AsJson,
    Players,
    RulesName,
    Seed,
    SetOptions,
    Variants,
    load_rules,
    print_json,
)
from ..bulk_play import (
    Bots,
    Cluster,
    EngineOption,
    FailureFolder,
    Games,
    Jobs,
    note_hand_overs,
    save_failures,
    seat_bots,
)
from ..page_files import check_page_file
from ..reports.formatting import say
from ..reports.overview import Page
from ..reports.simulate_csv import replacing


def command(
    name: RulesName,
    out: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Where to write the page.")] = None,
    games: Games = GAMES,
    bots: Bots = None,
    players: Players = None,
    variants: Variants = None,
    settings: SetOptions = None,
    alone: Annotated[bool, typer.Option("--alone", help="Do not set a variant beside its base.")] = False,
    seed: Seed = None,
    budgets: Annotated[
        str | None, typer.Option(metavar="A,B,C", help="The ladder's search budgets. By default they fit the game.")
    ] = None,
    ladder_games: Annotated[
        int | None, typer.Option(metavar="N", help="The games for each search of the ladder. 0 leaves the ladder out.")
    ] = None,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    engine: EngineOption = "auto",
    failures: FailureFolder = Path("failures"),
    as_json: AsJson = False,
) -> None:
    """Write one HTML page to share, on seats, length, endings, skill, cards and what is never used."""
    if out is None and not as_json:
        raise SetupError("say where to write the page, as in --out report.html, or ask for the figures with --json")
    if out is not None:
        check_page_file(out, "a report")
    ladder = LadderSize(_budgets(budgets), ladder_games)
    rules = load_rules(name, variants, settings)
    show_warnings(rules.warnings)
    base = None if alone else base_of(rules)
    players = usual_players(rules, base) if players is None else players
    rules.check_players(players)  # before --bot is read, so that a wrong number of players is not blamed on it
    study = Overview(Setup(rules, players, seat_bots(bots, players), seed), games, base, ladder, engine)
    study.run(jobs, cluster, progress_bar)
    with ctrl_c_deferred():
        report = study.report()
        page = Page(report)
        if out is not None:
            with replacing(out) as scratch:
                scratch.write_text(page.html(), encoding="utf-8", newline="\n")
    saves = _save_failures(study, report, failures)
    if as_json:
        print_json(report)
    else:
        _summarise(report, page, saves)
        say(f"Wrote {out}.")
    note_hand_overs(study.runs)
    if study.interrupted or study.has_failed:
        raise typer.Exit(INTERRUPTED if study.interrupted else FAILED)


def _budgets(written: str | None) -> list[int] | None:
    try:
        return None if written is None else [int(part) for part in written.split(",")]
    except ValueError:
        raise SetupError(f"--budgets takes whole numbers with commas, such as 10,100,1000, not {written!r}") from None


def _save_failures(study: Overview, report: OverviewReport, folder: Path) -> list[str]:
    """Gives the paths of the saves."""
    saves = []
    for subject, figures, tag in zip(study.subjects, (report, report["base"]), ("", "base-"), strict=False):
        assert figures is not None
        for number, (failed, examples) in enumerate(subject.failures_in(figures)):
            save_failures(subject.setup, failed.examples, examples, folder, f"{tag}{number}-" if number else tag)
            saves += [path for each in examples if (path := each["save"])]
    return saves


def _summarise(report: OverviewReport, page: Page, saves: list[str]) -> None:
    lines = [f"{report['title']}. " + ". ".join(f"{name}: {value}" for name, value in page.facts) + ".", ""]
    for notice in page.notices:
        lines += [f"{notice.headline} {notice.text}".strip(), *notice.examples, ""]
    if saves:
        lines += [f"To see a game that failed: bones play --load {shell_word(saves[0])}", ""]
    lines += [f"{section.title}: {section.headline}" for section in page.sections if section.headline]
    if report["strategies"] and set(report["bots"]) == {"random"}:
        lines += ["", f"These bots chose at random. For more thoughtful play, add --bot {report['strategies'][0]}."]
    say(wrapped_for(sys.stdout, "\n".join(lines).rstrip() + "\n"))
