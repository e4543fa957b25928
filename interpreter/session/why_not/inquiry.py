"""Finds the choices that a text could mean and that are not offered, and explains each."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from ... import ir
from ...runtime.asking import TakingDecision, ValueDecision, waiting_decision
from ...runtime.model import Cell, Event, Player, Thing, Value
from ..sight import Sight
from ..words import brief, exact, folded, matching
from .attempts import Attempt, HeadingSearch, Requirement
from .elsewhere import ActionsElsewhere
from .environments import environment_of
from .evaluator import Evaluator, Hidden, Unknown
from .explainer import Explainer
from .explanations import MOST_EXPLAINED, Explanation, most_telling, not_a_choice
from .facts import FULL_WEIGHT, Claim, Goal, StatedFact
from .guessing import PointedAt, TypedText
from .origins import Origins, WaitingAsk

Labelled = TypeVar("Labelled")

_UNSEEN = StatedFact("something that you cannot see forbids it", None)


class Inquiry:
    def __init__(self, sight: Sight, labels: Sequence[str], text: str, exactly: bool) -> None:
        """`labels` are those of the choices on offer. With `exactly`, the text must be a whole label."""
        self._evaluator = Evaluator(sight)
        self._explainer = Explainer(self._evaluator)
        self._typed = TypedText(self._evaluator, text)
        self._sight, self._state = self._evaluator.sight, self._evaluator.state
        self._offered, self._text, self._exactly = {*map(folded, labels)}, text, exactly

    def explanations(self) -> list[Explanation]:
        decision = waiting_decision(self._state)
        if decision is None:
            return []
        elsewhere = ActionsElsewhere(self._evaluator, self._typed, decision.question)
        if isinstance(decision, ValueDecision | TakingDecision):
            return self._answers(decision) or ([] if self._exactly else elsewhere.explanations(loosely=True))
        tried, after_verb = self._attempts(decision.question.phase), self._typed.after_verb
        meant = self._meant([each for each in tried if each.complete and self._may_mean(each)], lambda each: each.label)
        if self._exactly:
            return self._explain_attempts(meant)
        with_verb = [each for each in tried if after_verb(each.action) is not None]
        verb_alone = [each for each in with_verb if not after_verb(each.action)]
        return (
            self._explain_attempts([each for each in verb_alone if not each.complete] or meant or verb_alone)
            or elsewhere.explanations(loosely=False)
            or self._unseen_choice([each.action for each in with_verb])
            or self._explain_attempts([each for each in with_verb if not each.complete and not each.passed])
            or ([] if with_verb else elsewhere.explanations(loosely=True))
        )

    def about(self, items: Sequence[Value], picked: Sequence[Value]) -> list[Explanation]:
        """Like `explanations`, for choices that would involve one of these items and all that was picked."""
        decision = waiting_decision(self._state)
        assert decision is not None
        self._typed = PointedAt(self._evaluator, [*picked, *items])
        if isinstance(decision, ValueDecision | TakingDecision):
            if (waiting := Origins(self._evaluator).waiting_ask(decision)) is None:
                return []
            missing = (item for item in self._typed.values_like(waiting.source.node) if item not in decision.items)
            return [self._explain_answer(decision, waiting, item) for item in missing]
        offered = [(move.live.routine, move.live.owner, *move.values) for move in self._state.moves]
        furthest: dict[ir.Action, Attempt] = {}
        for tried in sorted(self._attempts(decision.question.phase), key=lambda each: each.passed):
            parts = tried.live.owner, *tried.chosen
            if any(item in parts for item in items) and all(item in parts for item in picked):
                furthest[tried.action] = tried
        refused = (
            each for each in furthest.values() if (each.live.routine, each.live.owner, *each.chosen) not in offered
        )
        return [self._explain_attempt(each) for each in sorted(refused, key=lambda each: -each.passed)]

    def _meant(self, found: list[Labelled], label: Callable[[Labelled], str]) -> list[Labelled]:
        """The items whose label is the typed text, or else those whose label it abbreviates."""
        labels = [*map(label, found)]
        same = [each for each, text in zip(found, labels, strict=True) if folded(text) == folded(self._text)]
        return same if same or self._exactly else [found[place] for place in matching(self._text, labels)]

    # The actions of the phase that asks

    def _attempts(self, phase: Event | None) -> list[Attempt]:
        search, found = HeadingSearch(self._evaluator, self._explainer, self._typed), []
        for live in self._state.actions[phase.offers] if phase else ():
            action = self._evaluator.program.events[live.routine.name]
            assert isinstance(action, ir.Action)
            is_own = not isinstance(live.owner, Player) or live.owner.index == self._state.seat
            if is_own and self._evaluator.sees_owner(live) and (not self._exactly or self._typed.starts_like(action)):
                found += search.attempts(action, live)
        return found

    def _may_mean(self, tried: Attempt) -> bool:
        """Whether the text could mean this attempt: it has the action's verb, or is a chosen value's full name."""
        names = (folded(self._explainer.words.text(value)) for value in tried.chosen)
        return self._typed.has_verb(tried.action) or folded(self._text) in names

    def _explain_attempts(self, tried: Sequence[Attempt]) -> list[Explanation]:
        """An explanation for each label that is not offered, from the attempt with that label that got furthest."""
        by_label: dict[str, list[Attempt]] = {}
        for each in tried:
            if not (each.complete and folded(each.label) in self._offered):
                by_label.setdefault(each.label, []).append(each)
        found = []
        for alike in [*by_label.values()][: 4 * MOST_EXPLAINED]:
            most_passed = max(each.passed for each in alike)
            furthest = [each for each in alike if each.passed == most_passed][:MOST_EXPLAINED]
            best = most_telling(map(self._explain_attempt, furthest))
            has_verb = self._typed.has_verb(alike[0].action)
            found.append(best if has_verb else best._replace(heading=not_a_choice(best.label)))
        return found

    def _explain_attempt(self, tried: Attempt) -> Explanation:
        label, heading, is_hidden = tried.label, not_a_choice(tried.label), False
        if tried.failed:
            return self._explain_failure(label, heading, tried.failed)
        try:
            if facts := self._forbidding_rule(tried):
                return Explanation(label, heading, facts)
        except Hidden:
            is_hidden = True
        has_other_causes = is_hidden
        # A line that cannot be evaluated as a whole may still have a visible part that fails.
        for requirement in tried.unknown:
            try:
                self._explainer.why(*requirement.thunk, requirement.goal)
                return self._explain_failure(label, heading, requirement)
            except Unknown as unknown:
                is_hidden |= isinstance(unknown, Hidden)
        match tried.unknown:
            case (Requirement(line=ir.Require(reason=reason)) as only,) if reason and not has_other_causes:
                with suppress(Unknown):  # nothing else could keep the choice from being offered, so this tells no more
                    if not self._evaluator.true_value(*only.thunk):
                        return self._explain_failure(label, heading, only)
        return Explanation(label, heading, [_UNSEEN] * is_hidden)

    def _forbidding_rule(self, tried: Attempt) -> list[StatedFact]:
        """The first `forbid` rule in sight that applies. If none does but one out of sight may, raises `Hidden`."""
        is_hidden = self._evaluator.may_be_forbidden_unseen(tried.action, tried.chosen)
        lives = self._evaluator.live_rules(tried.action, "forbid", tried.chosen)
        for live in filter(self._evaluator.sees_owner, lives):
            env, condition = environment_of(self._evaluator.rule_of(live), live), self._evaluator.condition_of(live)
            for name, value in zip(tried.action.parameters, tried.chosen, strict=True):
                env = env.with_value(name, value)
            try:
                if condition is None or self._evaluator.value(condition, env):
                    return self._explainer.rule_applies(live, env)
            except Unknown as unknown:
                is_hidden |= isinstance(unknown, Hidden)
        if is_hidden:
            raise Hidden
        return []

    def _explain_failure(self, label: str, heading: str, failed: Requirement) -> Explanation:
        line, thunk, goal, item = failed
        if isinstance(item, Thing | Cell):
            heading = f"{self._sight.text(item)} cannot be chosen"
        if isinstance(line, ir.Require) and line.reason:
            with suppress(Unknown):
                reason = self._evaluator.text(line.reason, thunk.env)
                return Explanation(label, heading, [StatedFact("", line.span, Claim(thunk, goal), reason)])
        try:
            facts = self._explainer.why(*thunk, goal)
        except Unknown as unknown:
            facts = [_UNSEEN] * isinstance(unknown, Hidden)
        if goal.sort == "some" and not (facts and facts[0].text.startswith("there is nothing")):
            facts = [StatedFact("there is nothing to choose", line.span, Claim(thunk, goal)), *facts]
        return Explanation(label, heading, facts)

    # An `ask … for`

    def _answers(self, decision: ValueDecision | TakingDecision) -> list[Explanation]:
        waiting = Origins(self._evaluator).waiting_ask(decision)
        if waiting is None:
            return []
        by_label: dict[str, list[Explanation]] = {}
        for item in self._meant(self._typed.values_like(waiting.source.node), self._sight.text):
            label = self._sight.text(item)
            if folded(label) not in self._offered and item not in decision.items:
                by_label.setdefault(label, []).append(self._explain_answer(decision, waiting, item))
        if by_label or self._exactly:
            return [*map(most_telling, by_label.values())]
        return self._unseen_card(ir.item_of(waiting.source.node.type), self._text)

    def _explain_answer(self, decision: ValueDecision | TakingDecision, ask: WaitingAsk, item: Value) -> Explanation:
        label = self._sight.text(item)
        heading = f"{label} cannot be chosen" if isinstance(item, Thing | Cell) else f"{label} is not a choice"
        if isinstance(decision, TakingDecision) and item in decision.taken:
            return Explanation(
                label, heading, [StatedFact("it is taken already", ask.line.span, weight=FULL_WEIGHT + 1)]
            )
        return self._explain_failure(label, heading, Requirement(*ask, Goal("item", True, item), item))

    # Cards that are out of sight

    def _unseen_choice(self, actions: Sequence[ir.Action]) -> list[Explanation]:
        for action in dict.fromkeys(actions):
            for value in action.parameters:
                if found := self._unseen_card(value.type, self._typed.after_verb(action) or ""):
                    return found
        return []

    def _unseen_card(self, kind: ir.Type | None, text: str) -> list[Explanation]:
        """Explains a card that is out of sight. The answer is the same wherever it is, so it gives nothing away."""
        cards = (card for zone in self._evaluator.program.zones for card in zone.cards)
        names = [card.name for card in cards if isinstance(kind, ir.Kind) and card.kind.is_a(kind)]
        if (place := exact(text, names)) is None or any(each.name == names[place] for each in self._sight.things()):
            return []
        return [
            Explanation(
                self._text, not_a_choice(brief(self._text)), [StatedFact(f"no {names[place]} is in sight", None)]
            )
        ]
