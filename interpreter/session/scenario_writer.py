"""Writes the game so far as a scenario, and runs it to be sure that it passes."""

from collections.abc import Iterator
from itertools import groupby

from attrs import evolve

from ...grammar.diagnostics import RulebookError
from ..game.history import Edit, Redeal, Unoffered, forcing, perform, split
from ..game.rules import from_bundle
from ..game.scenarios import run_scenario
from ..game.settings import names_a_number, settle_options
from ..game.variant_lines import variant_lines
from ..runtime.choice_texts import labels
from ..runtime.fields import game_zone
from ..runtime.model import Chance, Oracle, State, Thing
from .errors import Refused
from .narration import quietly, told
from .records.views import ScenarioText
from .sight import Sight
from .timeline import Timeline

_WIDTH = 78


def write_scenario(timeline: Timeline, name: str, sight: Sight, secretive: bool) -> ScenarioText:
    if not timeline.moments:
        raise Refused("Play first.")
    if not name.isidentifier():
        raise Refused(f"'{name[:60]}' is not a name: use letters, digits and _.")
    if timeline.start.scenario is not None:
        raise Refused(f"This is already a scenario. `rules {timeline.start.scenario}` shows it.")
    if any(isinstance(moment.past.act, Redeal | Unoffered) for moment in timeline.moments):
        raise Refused("This game comes from a fresh deal that the rules do not lead to, so no scenario can play it.")
    drawn: list[Thing] = []
    settings = ", ".join(_settings(timeline))
    cues = [*_cue_lines(list(_cues(timeline, drawn))), *(["halt"] if timeline.state.frame else [])]
    lines = [f"with {settings}", "do main", *(f"  {cue}" for cue in cues), *_expectations(timeline.state)]
    # A scenario cannot set a card's number, so the lines of a variant that does are noted above it.
    needed = variant_lines(timeline.rules, filter(names_a_number, timeline.start.options))
    notes = [f"# It needs: {line}" for line in needed]
    text = "\n".join([*notes, f"scenario {name}", *(f"  {line}" for line in lines)]) + "\n"
    may_know_all = sight.reader is None or timeline.state.frame is None
    secret = not may_know_all and (secretive or not all(map(sight.sees, drawn)))
    return ScenarioText(text, secret, _problem_with(timeline, name, text))


def _problem_with(timeline: Timeline, name: str, text: str) -> str:
    """Why the scenario would not pass if it were pasted at the end of the rules."""
    bundle = timeline.rules.rulebook.bundle
    last = bundle.variants[-1] if bundle.variants else bundle.root
    stacked = f'variant "Played" of "played"\n\n{text}'.encode()
    key = "played/played.rules"
    bundle = evolve(bundle, files={**bundle.files, key: stacked}, bases={**bundle.bases, key: last})
    try:
        problem = run_scenario(from_bundle(evolve(bundle, variants=(*bundle.variants, key))), name).problem
    except RulebookError as error:
        problem = error.diagnostics[0]
    return problem.message if problem else ""


def quoted(text: str) -> str:
    return '"' + "".join(f"\\{character}" if character in '"{}\\' else character for character in text) + '"'


def _settings(timeline: Timeline) -> Iterator[str]:
    compiled = timeline.rules.compiled
    defaults = settle_options(compiled, {})
    yield f"players = {timeline.start.players}"
    for name, value in timeline.start.options.items():
        if name in defaults and value != defaults[name]:
            yield f"{name} = {value if compiled.options[name].sort == 'enum' else _literal(value)}"


def _literal(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return quoted(value) if isinstance(value, str) else str(value).lower()


def _cues(timeline: Timeline, drawn: list[Thing]) -> Iterator[tuple[str, str]]:
    state = timeline.state_after(0)
    state.checking = False
    # A scenario answers a simultaneous question in seat order. One that is still open has changed nothing.
    sealed: list[tuple[int, str]] = []
    for moment in timeline.moments:
        act, outcomes = split(moment.past.step)
        if isinstance(act, Edit):
            yield "edit", "; ".join(line.strip() for line in act.text.split("\n"))
        if isinstance(act, int) and not moment.together:
            yield "answer", quietly(state, labels)[act]
        elif isinstance(act, int):
            sealed.append((state.seat, quietly(state, labels)[act]))
            if not moment.sealed:
                yield from (("answer", label) for _, label in sorted(sealed, key=lambda each: each[0]))
                sealed = []
        found: list[tuple[str, str]] = []
        state.oracle = _cueing(forcing(outcomes or ()), found, drawn)
        perform(timeline.rules.engine, state, act)
        yield from found


def _cueing(oracle: Oracle, cues: list[tuple[str, str]], drawn: list[Thing]) -> Oracle:
    def cue(state: State, chance: Chance, lucky: int) -> int:
        index = oracle(state, chance, lucky)
        outcome = chance.outcomes[index]
        cues.append(("rolls" if chance.sort == "roll" else "draws", str(told(state, outcome))))
        drawn.extend([outcome] if isinstance(outcome, Thing) else [])
        return index

    return cue


def _cue_lines(cues: list[tuple[str, str]]) -> Iterator[str]:
    for verb, run in groupby(cues, key=lambda cue: cue[0]):
        texts: list[str] = []
        for _, text in run:
            if texts and sum(len(each) + 2 for each in texts) + len(text) + 12 > _WIDTH:
                yield f"{verb} {', '.join(texts)}"
                texts = []
            texts.append(quoted(text))
        yield f"{verb} {', '.join(texts)}"


def _expectations(state: State) -> Iterator[str]:
    """`expect` lines for the current position: the winners, scores, simple tracks and sizes of zones."""
    compiled = state.compiled
    if state.frame is None and state.ending is not None:
        seats = [player.seat for player in state.ending.winners]
        yield f"expect [p.seat for p in winners] is {seats}" if seats else "expect ended and empty(winners)"
    else:
        yield "expect not ended"
    if score := compiled.score:
        yield f"expect [p.score for p in players] is {[quietly(state, score, player) for player in state.players]}"
    for field in compiled.tracks:
        if type(state.values[field.slot]) in (int, bool):
            yield f"expect {field.name} is {_literal(state.values[field.slot])}"
    for plan in compiled.zones:
        if count := len(state.contents[game_zone(state, plan).index]):
            yield f"expect count({plan.name}) is {count}"
