"""Why something is not among the choices, in the game's own words."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from attrs import frozen

from ....grammar import nodes
from ....grammar.source import Span
from ...checker import definitions as checked
from ...checker.types import Kind
from ...game.game import Game
from ...runtime.asking import TakingDecision, ValueDecision, taken_so_far, waiting_decision, waiting_question
from ...runtime.model import Cell, Player, Question, Thing
from ...runtime.texts import with_article
from ..citations import Citation, cite
from ..sight import Sight
from ..words import brief, exact, folded, has_numbers, matching, spoken
from .attempts import Attempt, Attempts, Obstacle, fixed_words
from .evaluator import Evaluator, Hidden, Place, Scope, Unknown, scope_of
from .phrasing import joined, sentence
from .reasons import Fact, Goal, Reasons

_MOST_TOLD = 6
_MOST_FACTS = 4
_SHORTEST = 3
_UNSEEN = "something that you cannot see forbids it"


@frozen
class Reason:
    heading: str
    """The start of the text, which names what was refused. It is empty if nothing was."""
    text: str
    citations: tuple[Citation, ...]


@frozen
class WhyNot:
    reasons: tuple[Reason, ...]
    left_out: int = 0
    """How many more refusals there were."""


class Refusal(NamedTuple):
    label: str
    heading: str
    facts: Sequence[Fact]

    @property
    def reason(self) -> str:
        clauses = [*dict.fromkeys(fact.text for fact in self.facts if fact.text)]
        notes = [*dict.fromkeys(fact.note for fact in self.facts if fact.note)][:2]
        said = "; ".join(clauses[:_MOST_FACTS] + ["…"] * (len(clauses) > _MOST_FACTS))
        return " ".join([said + "." * (not said.endswith("…"))] * bool(said) + [*map(sentence, notes)])

    def __str__(self) -> str:
        return f"{self.heading}{':' if any(fact.text for fact in self.facts) else '.'} {self.reason}".rstrip()


def refusal(sight: Sight, game: Game, text: str, exactly: bool = False) -> str:
    """What to tell someone whose entry is not a choice, or nothing if it means nothing that the rules turn down."""
    labels = game.choices.labels
    parts = [text] if taken_so_far(sight.state) is None or exact(text, labels) is not None else text.split(",")
    for part in map(str.strip, parts[:20]):
        is_place = part.removeprefix("#").isdecimal() and (part[0] == "#" or not has_numbers(labels))
        if part and not is_place and exact(part, labels) is None and (exactly or not matching(part, labels)):
            for found in refusals(sight, labels, part, exactly):
                return str(found)
    return ""


def why_not(sight: Sight, game: Game, text: str) -> WhyNot:
    labels = game.choices.labels
    legal = [place] if (place := exact(text, labels)) is not None else []
    found = [] if legal else refusals(sight, labels, text, exactly=bool(matching(text, labels)))
    if not found and (legal := legal or matching(text, labels)):
        return WhyNot((Reason("", f"You can: it is choice {legal[0] + 1}, {labels[legal[0]]}.", ()),))
    reasons = []
    for each in found[:_MOST_TOLD]:
        spans = {(fact.span.source.name, fact.span.line): fact.span for fact in each.facts[:_MOST_FACTS] if fact.span}
        reasons.append(Reason(each.heading, str(each), _cited(sight, [*spans.values()])))
    question = waiting_question(sight.state)
    assert question is not None
    nothing = Reason("", f"Nothing called '{brief(text)}' is offered here.", _cited(sight, [question.span]))
    return WhyNot(tuple(reasons or [nothing]), len(found[_MOST_TOLD:]))


def _cited(sight: Sight, spans: Sequence[Span]) -> tuple[Citation, ...]:
    """An author is shown the lines, and a player only where they are."""
    return tuple(cite(span, quoted=sight.reader is None) for span in spans)


def refusals(sight: Sight, labels: Sequence[str], text: str, exactly: bool = False) -> list[Refusal]:
    """Each choice that the text could mean and that is not offered. `exactly` keeps to one with that very label."""
    try:
        found = _Inquiry(sight, labels, text[:200], exactly).refusals()
    except RecursionError:  # a define of many hundred lines
        return []
    if len(found) > 1 and len({each.reason for each in found}) == 1 and len({each.label for each in found}) > 1:
        return [found[0]._replace(heading=f"'{brief(text)}' is not a choice now")]
    return [*{str(each): each for each in reversed(found)}.values()][::-1]


def _said(text: str, span: Span | None, note: str = "") -> Fact:
    return Fact(text, span, None, note)


class _Inquiry:
    def __init__(self, sight: Sight, labels: Sequence[str], text: str, exactly: bool) -> None:
        self.evaluator = Evaluator(sight)
        self.reasons = Reasons(self.evaluator)
        self.attempts = Attempts(self.evaluator, self.reasons, text)
        self.sight, self.state = self.evaluator.sight, self.evaluator.state
        self.offered, self.text, self.exactly = {*map(folded, labels)}, text, exactly

    def refusals(self) -> list[Refusal]:
        question = waiting_question(self.state)
        if question is None:
            return []
        if question.name:
            return self._values(question) or ([] if self.exactly else self._elsewhere(question, loosely=True))
        lives = self.state.actions[question.phase.offers] if question.phase else ()
        mine = [live for live in lives if not isinstance(live.owner, Player) or live.owner.index == self.state.seat]
        mine = [*filter(self.evaluator.sees_rule, mine)]
        likely = [live for live in mine if self.attempts.may_start(live)]
        tried = [each for live in (likely if self.exactly else mine) for each in self.attempts.of_action(live)]
        started = [each for each in tried if self.attempts.rest(each.scope.unit) is not None]
        whole = self._meant([each for each in tried if each.whole and self._is_pointed_at(each)])
        if self.exactly:
            return self._told(whole)
        bare = [each for each in started if not self.attempts.rest(each.scope.unit)]
        return (
            self._told([each for each in bare if not each.whole] or whole or bare)
            or self._elsewhere(question, loosely=False)
            or self._out_of_sight([value for each in started for value in each.scope.unit.parameters])
            or self._told([each for each in started if not each.whole and not each.passed])
            or ([] if started else self._elsewhere(question, loosely=True))
        )

    def _has_verb(self, tried: Attempt) -> bool:
        return self.attempts.may_start(tried.live) or self.attempts.rest(tried.scope.unit) is not None

    def _is_pointed_at(self, tried: Attempt) -> bool:
        """Without its verb, only a whole name will do, or any mistyped command would mean something far-fetched."""
        action, wanted = tried.scope.unit, folded(self.text)
        if self._has_verb(tried):
            return True
        return any(folded(self.reasons.words.text(tried.scope.values[each])) == wanted for each in action.parameters)

    def _meant(self, found: list[Any]) -> list[Any]:
        """Those whose labels the text is, or else is enough of."""
        same = [each for each in found if folded(each.label) == folded(self.text)]
        return same if same or self.exactly else [found[n] for n in matching(self.text, [each.label for each in found])]

    # The actions of the phase that asks

    def _told(self, tried: list[Attempt]) -> list[Refusal]:
        """Of the attempts with one label, the one that got furthest speaks for all."""
        by_label: dict[str, list[Attempt]] = {}
        for each in tried:
            if not (each.whole and folded(each.label) in self.offered):
                by_label.setdefault(each.label, []).append(each)
        found = []
        for alike in [*by_label.values()][: 4 * _MOST_TOLD]:
            furthest = max(each.passed for each in alike)
            best = _best([*map(self._refusal, [each for each in alike if each.passed == furthest][:_MOST_TOLD])])
            found.append(
                best if self._has_verb(alike[0]) else best._replace(heading=f"'{best.label}' is not a choice now")
            )
        return found

    def _refusal(self, tried: Attempt) -> Refusal:
        heading = f"'{tried.label}' is not a choice now"
        if tried.obstacle:
            return self._blocked(tried.label, heading, tried.obstacle)
        action, unseen = tried.scope.unit, False
        for live in self.evaluator.lives(action, "forbid"):
            rule = self.evaluator.program.rules[live.routine.name]
            scope = Scope(
                rule, {**scope_of(rule, live).values, **{v: tried.scope.values[v] for v in action.parameters}}
            )
            try:
                if not self.evaluator.sees_rule(live):
                    raise Hidden
                if rule.node.condition is None or self.evaluator.value(rule.node.condition, scope):
                    return Refusal(tried.label, heading, self.reasons.rule(live, scope, None))
            except Unknown as unknown:
                unseen |= isinstance(unknown, Hidden)
        # A line that could not be worked out whole may yet have a part in sight that fails.
        for doubt in tried.doubts:
            try:
                self.reasons.of(*doubt.place, doubt.goal)
                return self._blocked(tried.label, heading, doubt)
            except Unknown as unknown:
                unseen |= isinstance(unknown, Hidden)
        if len(tried.doubts) == 1 and getattr((doubt := tried.doubts[0]).line, "reason", None):
            with suppress(Unknown):  # its author chose to tell this much of a secret
                if not self.evaluator.true_value(*doubt.place):
                    return self._blocked(tried.label, heading, doubt)
        return Refusal(tried.label, heading, [_said(_UNSEEN, None)] * unseen)

    def _blocked(self, label: str, heading: str, obstacle: Obstacle) -> Refusal:
        line, place, goal, item = obstacle
        if isinstance(item, Thing | Cell):
            heading = f"{self.sight.text(item)} cannot be chosen"
        if isinstance(line, nodes.Require) and line.reason:
            with suppress(Unknown):
                reason = str(self.evaluator.value(line.reason, place.scope))
                return Refusal(label, heading, [Fact("", line.span, (place, goal), reason)])
        try:
            facts = self.reasons.of(*place, goal)
        except Unknown as unknown:
            facts = [_said(_UNSEEN, None)] * isinstance(unknown, Hidden)
        if goal.sort == "some" and not (facts and facts[0].text.startswith("there is nothing")):
            facts = [Fact("there is nothing to choose", line.span, (place, goal)), *facts]
        return Refusal(label, heading, facts)

    # An `ask … for`

    def _values(self, question: Question) -> list[Refusal]:
        frame = waiting_decision(self.state)
        asking = self.attempts.origins.of_question(question, frame) if frame else None
        if asking is None or not isinstance(frame, ValueDecision | TakingDecision):
            return []
        (line, scope), left = asking, frame.items
        taken, wanted = frame.taken if isinstance(frame, TakingDecision) else (), self.attempts.chosen_type(line.source)
        named = self._meant([_Value(self.sight.text(each), each) for each in self.attempts.named(wanted, self.text)])
        by_label: dict[str, list[Refusal]] = {}
        for label, item in named:
            if folded(label) in self.offered or item in left:
                continue
            heading = f"{label} cannot be chosen" if isinstance(item, Thing | Cell) else f"{label} is not a choice"
            if item in taken:
                found = Refusal(label, heading, [Fact("it is taken already", line.span, None, weight=1000)])
            else:
                obstacle = Obstacle(line, Place(line.source, scope), Goal("item", True, item), item)
                found = self._blocked(label, heading, obstacle)
            by_label.setdefault(label, []).append(found)
        return [*map(_best, by_label.values())] or ([] if self.exactly else self._unseen_card([wanted], self.text))

    # What is not being weighed at all

    def _out_of_sight(self, values: Sequence[checked.EventValue]) -> list[Refusal]:
        for value in dict.fromkeys(values):
            if found := self._unseen_card([value.type], self.attempts.rest(value.owner) or ""):
                return found
        return []

    def _unseen_card(self, kinds: Sequence[Any], text: str) -> list[Refusal]:
        """It says the same wherever the card is."""
        cards = (card for zone in self.evaluator.program.zones for card in zone.cards)
        names = [card.name for card in cards if any(isinstance(kind, Kind) and card.kind.is_a(kind) for kind in kinds)]
        if (place := exact(text, names)) is None or any(each.name == names[place] for each in self.sight.things()):
            return []
        return [
            Refusal(
                self.text, f"'{brief(self.text)}' is not a choice now", [_said(f"no {names[place]} is in sight", None)]
            )
        ]

    def _elsewhere(self, question: Question, loosely: bool) -> list[Refusal]:
        """Actions that are not on offer. Unless `loosely`, all that was typed must fit."""
        events = self.evaluator.program.events.values()
        actions = [each for each in events if isinstance(each, checked.Action) and self._could_mean(each, loosely)]
        found = []
        for words in dict.fromkeys(map(fixed_words, actions)):
            alike = [action for action in actions if fixed_words(action) == words]
            label = brief(self.text) if self.attempts.rest(alike[0]) else words
            if facts := self._when(alike, question):
                found.append(Refusal(label, f"'{label}' is not a choice now", facts))
        return found

    def _could_mean(self, action: checked.Action, loosely: bool) -> bool:
        rest = self.attempts.rest(action)
        if rest is None or len(self.text) < _SHORTEST:
            return False
        if not rest or any(self.attempts.outsiders(action).values()):
            return True
        opens = folded(self.text).split()[0] == folded(fixed_words(action)).split()[0]
        is_a_name = exact(self.text, [thing.name for thing in self.sight.things()]) is not None
        return loosely and opens and not is_a_name and bool(action.parameters or action.kind)

    def _when(self, actions: Sequence[checked.Action], question: Question) -> list[Fact]:
        layout = self.evaluator.layout
        phases = [*dict.fromkeys(layout[phase] for action in actions for phase in action.phases)]
        if not question.name and question.phase and question.phase in phases:
            here = [action for action in actions if question.phase in layout[action].phases]
            lives = [live for live in self.state.actions[question.phase.offers] if self.evaluator.sees_rule(live)]
            if any(live.routine is layout[action] for live in lives for action in here):
                return []
            owners = [f"something with {spoken(each.ability.name)}" if each.ability else _owner(each) for each in here]
            return [_said(f"it needs {joined([*dict.fromkeys(owners)], 'or')} in play", here[0].span)]
        if not phases:
            return [_said("only the rules can do that", actions[0].span)]
        text = f"it is offered only during {joined([repr(spoken(phase.name)) for phase in phases], 'or')}"
        if any(phase in self.state.running() for phase in phases):
            text += ", and another question is being asked"
        # Of several phases, the one to describe is the one that play is nearest to, if it is near any.
        running = [self.evaluator.program.events.get(each.name) for each in reversed(self.state.running())]
        near = [layout[callee] for event in filter(None, running) for callee in event.calls if callee in layout.made]
        phase = next((each for each in near if each in phases), phases[0] if len(phases) == 1 else None)
        if phase is None:
            return [_said(text, actions[0].span)]
        named = f"{spoken(phase.name)}: " * (len(phases) > 1 and bool(phase.description))
        return [_said(text, actions[0].span, named + phase.description)]


def _owner(action: Any) -> str:
    return str(action.kind.name) if action.kind.is_entry else with_article(action.kind.name)


class _Value(NamedTuple):
    label: str
    item: Any


def _best(alike: Sequence[Refusal]) -> Refusal:
    """Of things with one name, the one that came nearest to being offered."""
    return max(alike, key=lambda each: max((fact.weight for fact in each.facts), default=-1))
