"""What `bones test` found, as lines of text and as JSON."""

from collections.abc import Iterator, Sequence
from textwrap import fill, indent

from ....interpreter.playtest.plurals import counted
from ....interpreter.playtest.testing.coverage import SORTS, Part
from ....interpreter.playtest.testing.failures import Finding
from ....interpreter.playtest.testing.messages import finding_text, game_text, opening_lines, options_text
from ....interpreter.playtest.testing.suite import Report

_PARTS_SHOWN = 40
_TELLS_SHOWN = 3
_WIDTH = 100
_WHY_IT_ENDED = {
    "failure": "it stopped soon after a failure, so it may not have reached everything",
    "repeats": "it stopped when it had long met no game that it had not played before",
}
_PAUSE = " (if they are in a loop, start it with a question that has one answer: `ask chooser for go in [true]`)"
_SHORTFALLS = {
    "failure": "and then a check failed",
    "memory": "and then the cap of {memory:,} MB was reached: the game is too large (--memory raises the cap)",
    "work": "and then the work that {memory:,} MB allows was used up: the game is too large (--memory allows more)",
    "chance": "and then the dice and draws between two decisions had too many outcomes: the game is too large" + _PAUSE,
    "rare chance": "but some very unlikely runs of dice or draws were not followed to their end" + _PAUSE,
    "interrupted": "and then it was stopped",
}


def as_json(report: Report) -> dict[str, object]:
    positions, walks = sum(walk.positions for walk in report.walks), [walk._asdict() for walk in report.walks]
    return {
        "title": report.rules.title,
        "passed": not report.failures,
        **({"complete": report.complete, "positions": positions, "walks": walks} if walks else {}),
        "games": report.games,
        "more_games": report.more_games,
        "decisions": report.decisions,
        "engine": report.engine,
        "seconds": round(report.seconds + report.seconds_walking, 3),
        "seed": report.settings.seed,
        "interrupted": report.interrupted,
        "ended_early": report.ended_early,
        "retried": report.retried,
        "failures": [*map(_finding_json, report.failures)],
        "unfinished": [*map(_finding_json, report.unfinished)],
        "possibles": [*map(_finding_json, report.possibles)],
        "only_with_other_options": {
            each.fault.name: each.setup and each.setup.options for each in report.with_other_options
        },
        "not_seen": report.not_seen,
        "tells": [{"place": tell.place, "seat": tell.seat, "games": tell.games} for tell in report.tells],
        "scenarios": [
            {"name": each.name, "status": each.status, "problem": each.problem and str(each.problem)}
            for each in report.scenarios
        ],
        "cards_without_copies": [part.name for part in report.without_copies],
        "coverage": {
            f"{sort}s": {
                "total": len(_of_sort(report.parts, sort)),
                "unreached": [{"name": part.name, "place": part.place} for part in _of_sort(report.unreached, sort)],
            }
            for sort in SORTS
        },
    }


def _finding_json(finding: Finding) -> dict[str, object]:
    fault, setup = finding.fault, finding.setup
    return {
        "name": fault.name,
        "sort": fault.sort,
        "decisions": finding.decisions,
        "save": finding.save and str(finding.save),
        "players": setup and setup.players,
        "options": setup and setup.options,
        "message": fault.message,
        "place": fault.place,
        "values": dict(fault.values),
        "story": list(finding.story),
        "next_step": finding.next_step,
        "bot": finding.bot,
        "known": finding.known,
        "other_story": list(finding.other_story),
        "other_save": finding.other_save and str(finding.other_save),
    }


def as_text(report: Report) -> str:
    sections = [
        "\n".join([report.rules.title, *_summary(report)]),
        *(_example(finding) for finding in report.possibles if finding.story),
        *_changed(report),
        "\n".join(_tells(report)),
        "\n".join(_coverage(report)),
        *(f"UNFINISHED\n{_with_its_save(finding)}" for finding in report.unfinished),
        *(f"FAILED {finding.fault.name}\n{_with_its_save(finding)}" for finding in report.failures),
        _verdict(report),
    ]
    return "\n\n".join(filter(None, sections))


def before_the_search(report: Report) -> str:
    """The scenarios that failed, in brief."""
    faults = (finding.fault for finding in report.failures)
    lines = (f"The scenario {fault.name} failed at {fault.place}: {fault.message}" for fault in faults)
    return "\n".join([*lines, "The search comes next. Ctrl-C stops it, and gives the full report.\n"])


def _summary(report: Report) -> Iterator[str]:
    statuses = [result.status for result in report.scenarios]
    if statuses:
        counts = (f"{statuses.count(each)} {each}" for each in ("passed", "changed", "failed") if each in statuses)
        yield f"Scenarios: {', '.join(counts)}"
    if report.retried:
        still = sum(finding.known for finding in report.failures)
        yield f"Known failures: {report.retried} tried first, {still} still failing"
    for walk in report.walks:
        positions, why = counted(walk.positions, "position"), _SHORTFALLS.get(walk.shortfall or "", "")
        checked = f"{positions} checked, {why}" if why else f"all {positions} checked"
        line = f"Exhaustive, {counted(walk.players, 'player')}: {checked.format(memory=report.settings.memory)}"
        yield fill(line, _WIDTH, subsequent_indent="  ")
    if report.games:
        stopped = ", stopped early" if report.interrupted else ""
        work = f"{counted(report.decisions, 'decision')}, {report.seconds:.1f} s"
        more = f", and {report.more_games:,} more in search of a `possible`" * bool(report.more_games)
        yield f"Search: {counted(report.games, 'game')}{more} ({work}{stopped}) with --seed {report.settings.seed}"
    if report.ended_early:
        yield f"  ({_WHY_IT_ENDED[report.ended_early]})"
    for finding in report.possibles:
        if options := options_text(finding):
            yield f"Seen only with other options: {finding.fault.name}, with {options}"
        else:
            yield f"Possible: {finding.fault.name}, after {counted(finding.decisions or 0, 'choice')}"
    if any(not finding.story for finding in report.possibles):
        yield "  (--only NAME tells the game that shows one, and --examples DIR saves them all)"
    if report.not_seen:
        yield f"Rare, and not seen: {', '.join(report.not_seen)} (--only NAME looks for as long as one may need)"


def _example(finding: Finding) -> str:
    return "\n".join([f"POSSIBLE {finding.fault.name}", game_text(finding), *opening_lines(finding)])


def _changed(report: Report) -> Iterator[str]:
    changed = [result for result in report.scenarios if result.status == "changed"]
    if changed and not report.settings.strict:
        problems = ((each.name, each.problem) for each in changed if each.problem)
        lines = (
            f"  {name}: {problem.span}: {problem.message}\n    {problem.span.line_text.strip()}"
            for name, problem in problems
        )
        yield "\n".join(["Inherited scenarios that these rules change (--strict fails them):", *lines])


def _tells(report: Report) -> Iterator[str]:
    shown = report.tells if report.settings.only else report.tells[:_TELLS_SHOWN]
    if shown:
        yield "These lines tell a player something about a secret. Check that you mean them to:"
    for tell in shown:
        yield f"  {tell.place}: {tell.line}"
        for title, lines in zip(("In one game:", "In another:"), tell.games, strict=True):
            yield from (f"    {title * (not place):<13}{line}" for place, line in enumerate(lines))
    if more := len(report.tells) - len(shown):
        yield f"  … and {more} more (--only secrets_stay_secret lists them all)"


def _coverage(report: Report) -> Iterator[str]:
    if report.settings.only:
        unreached = {part.name for part in _of_sort(report.unreached, "invariant")}
        if report.settings.only in unreached:
            yield f"Never evaluated: {report.settings.only}"
        return
    totals = {sort: len(_of_sort(report.parts, sort)) for sort in SORTS}
    missed = {sort: _of_sort(report.unreached, sort) for sort in SORTS}
    shares = (f"{total - len(missed[sort])}/{total} {sort}s" for sort, total in totals.items() if total)
    yield f"Reached: {', '.join(shares)}"
    for sort, parts in missed.items():
        if parts:
            verb = {"invariant": "evaluated", "card": "used"}.get(sort, "fired")
            yield f"{sort.capitalize()}s never {verb}:"
            yield indent(fill(_names(parts, report.parts), _WIDTH, break_on_hyphens=False), "  ")
    if absent := report.without_copies:
        yield "Cards that had no copies in any game, and are not counted:"
        yield indent(fill(_names(absent, [*report.parts, *absent]), _WIDTH, break_on_hyphens=False), "  ")
    if not totals["invariant"]:
        yield "These rules have no invariants, so the games met only the checks that come for free."


def _names(parts: Sequence[Part], every: Sequence[Part]) -> str:
    names = [part.name for part in _of_sort(every, parts[0].sort)]
    shown = [part.name if names.count(part.name) == 1 else f"{part.name} ({part.place})" for part in parts]
    more = f" and {len(shown) - _PARTS_SHOWN} more (--json lists them)" if len(shown) > _PARTS_SHOWN else ""
    return ", ".join(shown[:_PARTS_SHOWN]) + more


def _of_sort(parts: Sequence[Part], sort: str) -> list[Part]:
    return [part for part in parts if part.sort == sort]


def _with_its_save(finding: Finding) -> str:
    return "\n".join([finding_text(finding), *opening_lines(finding)])


def _passed(report: Report) -> str:
    if not report.walks:
        return "Passed."
    proved = [walk.players for walk in report.walks if not walk.shortfall]
    if not proved:
        return "Passed, but this is not a proof, since not every position was checked."
    fewer, last = ", ".join(map(str, proved[:-1])), counted(proved[-1], "player")
    players = f"{fewer} or {last}" if fewer else last
    opening = "Passed. This is a proof" if report.complete else "Passed, but this is a proof only"
    options = " with these options" * bool(report.rules.options)
    return (
        f"{opening} for {players}{options}.\nNo such game breaks an invariant, or meets a rule error as its moves are "
        "played.\nThe proof leaves out errors in prompts, labels and other text that is only shown."
    )


def _verdict(report: Report) -> str:
    if not report.failures:
        if report.interrupted:
            return "Nothing failed before the search was stopped."
        # A rare possible may have been missed by luck, so the line in the summary is enough.
        missed = (report.rules.compiled.possibles[finding.fault.name] for finding in report.with_other_options)
        names = ", ".join(possible.name for possible in missed if not possible.within)
        advice = "" if report.settings.strict else "\n  (--strict counts that as a failure)"
        warning = fill(f"Warning: no game with the rulebook's own options reached {names}.", _WIDTH) + advice
        return f"{warning}\n{_passed(report)}" if names else _passed(report)
    names = ", ".join(dict.fromkeys(finding.fault.name for finding in report.failures))
    return fill(f"{counted(len(report.failures), 'failure')}: {names}", _WIDTH)
