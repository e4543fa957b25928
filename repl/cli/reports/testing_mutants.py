"""What `bones test --mutate` found, as lines of text and as JSON."""

from collections.abc import Iterator

from ....interpreter.playtest.plurals import counted
from ....interpreter.playtest.testing.mutants import Mutant
from ....interpreter.playtest.testing.mutation import MutationReport

_HEADINGS = {
    "changes play": "Unnoticed, and play changes. Each needs a scenario or an invariant:",
    "plays the same": "Unnoticed, and the same games came out. These may change nothing, or only what was not reached:",
}


def as_json(report: MutationReport) -> dict[str, object]:
    return {
        "title": report.rules.title,
        "seed": report.settings.seed,
        "games": report.games,
        "scenarios": report.scenarios,
        "engine": report.engine,
        "interrupted": report.interrupted,
        "already_failing": report.already_failing,
        "candidates": report.candidates,
        "mutants": len(report.verdicts),
        "caught": len(report.having("caught")),
        "survivors": [
            _mutant_json(mutant) | {"changes_play": status == "changes play"}
            for status in _HEADINGS
            for mutant in report.having(status)
        ],
        "caught_by": [_mutant_json(mutant) | {"by": verdict.by} for mutant, verdict in report.verdicts if verdict.by],
    }


def _mutant_json(mutant: Mutant) -> dict[str, object]:
    span = mutant.change.span
    return {"place": str(span), "in": ".".join(mutant.names), "change": mutant.change.words, "line": span.line_text}


def as_text(report: MutationReport) -> str:
    tried, caught = len(report.verdicts), len(report.having("caught"))
    faced = f"{counted(report.scenarios, 'scenario')} and {counted(report.games, 'game')}"
    stopped = ", stopped early" if report.interrupted else ""
    sections = [
        f"{report.rules.title}\n{counted(tried, 'mutant')} against {faced}{stopped}, with --seed {report.settings.seed}"
    ]
    sections += ["\n".join(_survivors(report, status)) for status in reversed(_HEADINGS) if report.having(status)]
    if report.already_failing:
        sections.append(f"FAILED without any change, so mend these first: {', '.join(report.already_failing)}")
    changing, same = (len(report.having(status)) for status in _HEADINGS)
    share = f" ({100 * caught // tried}%)" if tried else ""
    sections.append(f"Caught {caught} of {tried}{share}. Survivors: {changing} change play, {same} play the same.")
    return "\n\n".join(sections)


def _survivors(report: MutationReport, status: str) -> Iterator[str]:
    yield _HEADINGS[status]
    for mutant in report.having(status):
        span = mutant.change.span
        yield f"{span}: in {'.'.join(mutant.names)}: {mutant.change.words}"
        yield f"{span.line:5} | {span.line_text.strip()}"
