"""Plays a rulebook and writes down all that can be seen of it.

A recording has parts, such as one game or one sitting at the prompt. A part is a list of steps, each a text.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress

from rulebones.interpreter import RulebookError, RuleError

from . import internals

RESAMPLE_AT = (3, 10, 40)
"""The decisions at which the game is also dealt afresh for the chooser."""
QUESTIONS = ("look", "why", "choices", "where", "why not {earlier}", "undo", "log", "look zones", "hint random")


class Picker:
    """Arbitrary numbers that depend on neither Python's generator nor the project's bots."""

    def __init__(self, seed):
        self.number = seed

    def below(self, limit):
        self.number = (self.number * 1103515245 + 12345) % 2**31
        return (self.number >> 8) % limit

    def __call__(self, game):
        return self.below(len(game.choices))


def parts(subject):
    """Each part's name and a generator of its steps. Nothing is played until the steps are asked for."""
    try:
        rules = subject.load()
    except RulebookError as error:
        yield "load", [*map(diagnostic_text, error.diagnostics), "does not load"]
        return
    yield "load", [*map(diagnostic_text, rules.warnings), f"{rules.title}: {json.dumps(rules.options)}"]
    seeds = range(subject.first_seed, subject.first_seed + subject.games)
    for seed in seeds:
        yield f"game-{seed}", seeded_game(rules, seed, Picker(seed), subject)
    for name in rules.strategies:
        for seed in seeds[: max(1, subject.games // 3)]:
            yield f"{name}-{seed}", seeded_game(rules, seed, internals.strategy(rules, name, seed), subject)
    if rules.scenarios and subject.scenarios != "none":
        yield "scenarios", scenarios(rules, subject.scenarios == "stepped")
    if subject.entries:
        yield "prompt", sitting(subject, rules, seed=1)
        yield "prompt-author", sitting(subject, rules, seed=2, flags=["--author"])


def diagnostic_text(diagnostic):
    span = diagnostic.span
    return f"{diagnostic}\n(to {span.end_line}:{span.end_column})"


def error_text(error):
    if isinstance(error, RuleError):
        return f"{diagnostic_text(error.diagnostic)}\nchain: {' > '.join(error.chain)}"
    return str(error)


def line(name, read):
    """One fact about a position, or the rule error that reading it meets."""
    try:
        return f"{name}: {json.dumps(read(), ensure_ascii=False)}"
    except RuleError as error:
        return f"{name} fails: {error_text(error)}"


def narration_lines(narration, players):
    return [f"told to {reader}: {text}" for reader, texts in narration.news(players).items() for text in texts]


def view_lines(game, name="view"):
    return [line(f"{name} {seat}", lambda seat=seat: game.view(seat)) for seat in range(game.players)]


def position_lines(game, views=True):
    if game.over:
        return [*view_lines(game), line("metrics", lambda: internals.metrics(game))]
    return [
        f"seat: {game.seat}",
        line("prompt", lambda: game.prompt),
        line("choices", lambda: [(choice.action, choice.label) for choice in game.choices]),
        line("notes", lambda: [choice.note for choice in game.choices]),
        line("refused", lambda: internals.refusals(game)),
        *(view_lines(game) if views else ()),
    ]


def ending(game, decisions):
    if not game.over:
        return f"cut off after {decisions} decisions"
    outcome = game.outcome
    return f"over after {decisions} decisions: " + (
        f"winners {outcome.winners}, scores {outcome.scores} {outcome.reason}".strip() if outcome else "no outcome"
    )


def seeded_game(rules, seed, pick, subject):
    """Plays two games in step: a bare one, as a simulation does, and one that is narrated and checks invariants."""
    players = rules.players[(seed - 1) % len(rules.players)]
    narration, decisions, lines = internals.Narration(), 0, []
    try:
        game = rules.start(players, seed)
        watched = rules.start(players, seed, check=True, watcher=narration.watcher)
        while True:
            lines = [*narration_lines(narration, players), *position_lines(game, decisions % subject.views_every == 0)]
            lines += [f"breach of {each.name} {each.values}: {each}" for each in watched.breaches[:3]]
            if game.over or decisions == subject.decisions:
                break
            if decisions in RESAMPLE_AT:
                lines += view_lines(game.resample(game.seat, seed), "resampled view")
            index = pick(game)
            yield "\n".join([*lines, f"chosen: {index}"])
            lines, decisions = [], decisions + 1
            game.choose(game.choices[index])
            watched.choose(watched.choices[index])
        yield "\n".join([*lines, *view_lines(watched, "watched view"), f"breaches: {len(watched.breaches)}"])
        yield ending(game, decisions)
    except (RuleError, RulebookError) as error:
        yield "\n".join([f"fails after {decisions} decisions: {error_text(error)}", *lines])


def scenarios(rules, stepped):
    names, passed = rules.scenarios if stepped else internals.own_scenarios(rules), 0
    for name in names:
        narration = internals.Narration()
        result = internals.run_scenario(rules, name, narration.watcher)
        passed += result.status == "passed"
        found = [diagnostic_text(each) for each in (result.problem, *result.warnings) if each]
        lines = [f"scenario {name}: {result.status}", *found, *narration_lines(narration, 2)]
        yield "\n".join([*lines, *(scenario_positions(rules, name) if stepped else ())])
    yield f"{passed} of {len(names)} pass"


def scenario_positions(rules, name):
    try:
        game = rules.start(seed=0, scenario=name)
        while not game.over:
            yield from position_lines(game)
            internals.follow_cue(game)
        yield from view_lines(game)
    except (RuleError, RulebookError) as error:
        yield error_text(error)


def entries(rules, players, seed, count):
    """What to type: choices by number, each followed by a question. A game played alongside keeps the numbers legal."""
    game, pick, offered = rules.start(players, seed), Picker(seed), []
    for number in range(count):
        if game.over:
            break
        offered += [choice.label for choice in game.choices]
        index = pick(game)
        with suppress(RuleError):  # the game stays as it was, here and at the prompt
            game.choose(game.choices[index])
        yield f"#{index + 1}"
        question = QUESTIONS[number % len(QUESTIONS)]
        yield ":" + question.format(earlier=offered[pick.below(len(offered))])
        if question == "undo":
            yield ":redo"
        yield ":why not " + offered[pick.below(len(offered))]
    yield from (":auto game random", ":why", ":log all")


def sitting(subject, rules, seed, flags=()):
    """The output of `bones play` through a pipe, with a step for each entry."""
    players = rules.players[min(seed, len(rules.players)) - 1]
    command = ["play", subject.rulebook, "--seed", str(seed), "--players", str(players), *flags]
    settings = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES", "FORCE_COLOR")}
    with tempfile.TemporaryDirectory() as autosaves:
        done = subprocess.run(
            [sys.executable, "-m", "rulebones.repl", *command],
            input="".join(f"{entry}\n" for entry in entries(rules, players, seed, subject.entries)),
            capture_output=True,
            encoding="utf-8",
            cwd=subject.folder,
            env=settings | {"RULEBONES_AUTOSAVES": autosaves, "PYTHONUTF8": "1"},
        )
    yield from re.split(r"\n(?=> )", done.stdout)
    yield f"exit {done.returncode} {done.stderr}".strip()
