"""Runs a rulebook's scenarios: scripted positions with expected results."""

import re
from typing import Literal

from attrs import evolve, frozen

from ...grammar.diagnostics import Diagnostic, RulebookError, did_you_mean
from ..runtime import asking, choice_texts, limits
from ..runtime.errors import RuleError
from ..runtime.loop import attempt
from ..runtime.model import Cue, Watcher
from ..runtime.script import due_cues
from ..runtime.secret_text import Mention, SecretText, as_seen, join
from .game import Game
from .rules import Rules

_LABELS_SHOWN = 12


@frozen
class ScenarioResult:
    name: str
    status: Literal["passed", "failed", "changed"]
    """`changed` means that it fails under a variant that it was not written for."""
    problem: Diagnostic | None = None
    warnings: tuple[Diagnostic, ...] = ()
    """One for each `expect` that held only because it read a shuffled zone in printed order."""


def run_scenario(rules: Rules, name: str, watcher: Watcher | None = None) -> ScenarioResult:
    try:
        # A `say` is evaluated only when there is a watcher, and a mistake in one should fail the scenario.
        game = rules.start(seed=0, scenario=name, watcher=watcher or Watcher())
        for _ in range(limits.DECISIONS):
            if game.over:
                break
            follow_cue(game)
        return ScenarioResult(
            name, "passed", None, tuple(evolve(each.diagnostic, severity="warning") for each in game.breaches)
        )
    except RuleError as error:
        problem = error.diagnostic
    except RulebookError as error:
        problem = error.diagnostics[0]
    return ScenarioResult(name, "changed" if name in rules.rulebook.inherited_scenarios else "failed", problem)


def follow_cue(game: Game) -> None:
    """Answers the waiting decision as the scenario says. Raises `RuleError` if that cannot be done."""
    game.choose(game.choices[cued(game)])


def cued(game: Game) -> int:
    """The index of the choice that the scenario makes next. Raises `RuleError` if it has none to make."""
    state, labels = game.state, game.choices.labels
    cues = due_cues(state)
    for cue in cues:
        if cue.verb == "cannot" and _place_of(game, cue.text) is not None:
            raise RuleError(Diagnostic(cue.span, f'"{cue.text}" is offered, and should not be'))
    if not cues or cues[-1].verb != "answer":
        question = asking.waiting_question(state)
        assert question is not None
        scenario = game.rules.compiled.scenarios[game.start.scenario or ""]
        span = state.script.span if state.script else question.span
        message = f"Player {state.seat + 1} is asked, and '{scenario.name}' has no answer left"
        # A misspelt `draws` cue is skipped without an error and often leads here, so the unused cues are pointed out.
        unused = (*state.script.draws[:1], *state.script.rolls[:1]) if state.script else ()
        related = ((question.span, "asked"), *((cue.span, f'"{cue.text}" has not come up') for cue in unused))
        raise RuleError(Diagnostic(span, message, _offered(labels), related=related))
    cue = cues[-1]
    if _place_of(game, cue.text) is None and asking.taken_so_far(state) and state.script:
        # One answer may give a whole list, as a player at the prompt would.
        first, comma, rest = (part.strip() for part in cue.text.partition(","))
        if comma:
            answers = (cue._replace(text=first), cue._replace(text=rest), *state.script.answers[len(cues) :])
            state.script, cue = state.script._replace(answers=answers), answers[0]
    if (place := _place_of(game, cue.text)) is None:
        raise RuleError(Diagnostic(cue.span, f'"{cue.text}" is not offered', _why_not(game, cue, labels)))
    return place


def _place_of(game: Game, text: str) -> int | None:
    """The choice that a cue names. The author knows the secrets, and so may write out what the chooser reads as "?"."""
    labels = game.choices.labels
    if text in labels:
        return labels.index(text)
    fitting = 0
    for place, move in enumerate(game.state.moves):
        if "?" in labels[place]:
            pattern = _readings(attempt(game.state, choice_texts.label, move), game.state.seat)
            if found := re.fullmatch(rf"{pattern}(?: \((\d{{1,9}})\))?", text):
                fitting += 1
                if fitting == int(found[1] or 1):
                    return place
    return None


def _readings(label: str, seat: int) -> str:
    """A pattern for the label with any of its masked parts written out."""
    parts = label.parts if isinstance(label, SecretText) else (label,)
    return "".join(
        rf"(?:\?|{_readings(part.shown, seat)})"
        if isinstance(part, Mention) and part.hidden == "?"
        else re.escape(as_seen(join([part]), seat))
        for part in parts
    )


def _why_not(game: Game, cue: Cue, labels: list[str]) -> str:
    reasons = (refused.reason for refused in attempt(game.state, choice_texts.refusals) if refused.label == cue.text)
    return "\n".join(filter(None, [next(reasons, "") or did_you_mean(cue.text, labels), _offered(labels)]))


def _offered(labels: list[str]) -> str:
    more = f" and {len(labels) - _LABELS_SHOWN} more" if len(labels) > _LABELS_SHOWN else ""
    return f"The choices are: {' | '.join(labels[:_LABELS_SHOWN])}{more}"
