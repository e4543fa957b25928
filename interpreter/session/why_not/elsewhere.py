"""Explains why an action is missing when it belongs to another phase, or to a thing that is not in play."""

from collections.abc import Sequence

from ... import ir
from ...runtime.model import Event, Question
from ...runtime.texts import with_article
from ..words import brief, exact, folded, spoken
from .evaluator import Evaluator
from .explanations import Explanation, not_a_choice
from .facts import StatedFact
from .guessing import TypedText, fixed_words
from .phrasing import joined

_SHORTEST_TEXT = 3


class ActionsElsewhere:
    def __init__(self, evaluator: Evaluator, typed: TypedText, question: Question) -> None:
        self._evaluator, self._typed, self._question = evaluator, typed, question

    def explanations(self, loosely: bool) -> list[Explanation]:
        """Explains each action that the text could mean. Unless `loosely`, the words after the verb must fit too."""
        events = self._evaluator.program.events.values()
        actions = [each for each in events if isinstance(each, ir.Action) and self._could_mean(each, loosely)]
        found = []
        for words in dict.fromkeys(map(fixed_words, actions)):
            alike = [action for action in actions if fixed_words(action) == words]
            label = brief(self._typed.text) if self._typed.after_verb(alike[0]) else words
            if fact := self._when_offered(alike):
                found.append(Explanation(label, not_a_choice(label), [fact]))
        return found

    def _could_mean(self, action: ir.Action, loosely: bool) -> bool:
        text, rest = self._typed.text, self._typed.after_verb(action)
        if rest is None or len(text) < _SHORTEST_TEXT:
            return False
        if not rest or any(self._typed.values_for(action).values()):
            return True
        has_whole_verb = folded(text).split()[0] == folded(fixed_words(action)).split()[0]
        is_a_name = exact(text, [thing.name for thing in self._evaluator.sight.things()]) is not None
        return loosely and has_whole_verb and not is_a_name and bool(action.parameters or action.kind)

    def _when_offered(self, actions: Sequence[ir.Action]) -> StatedFact | None:
        layout, asking = self._evaluator.layout, self._question.phase
        phases = [*dict.fromkeys(layout.events[phase] for action in actions for phase in action.phases)]
        if not self._question.name and asking and asking in phases:
            return self._owner_needed([each for each in actions if asking in layout.actions[each].phases], asking)
        if not phases:
            return StatedFact("only the rules can do that", actions[0].span)
        text = f"it is offered only during {joined([repr(spoken(phase.name)) for phase in phases], 'or')}"
        if any(phase in self._evaluator.state.running() for phase in phases):
            text += ", and another question is being asked"
        return StatedFact(text, actions[0].span, note=self._description(phases))

    def _owner_needed(self, actions: Sequence[ir.Action], phase: Event) -> StatedFact | None:
        """Says what must be in play for these actions of the current phase to be offered, unless it already is."""
        lives = filter(self._evaluator.sees_owner, self._evaluator.state.actions[phase.offers])
        if any(live.routine is self._evaluator.layout.actions[action] for live in lives for action in actions):
            return None
        return StatedFact(f"it needs {joined([*dict.fromkeys(map(_owner, actions))], 'or')} in play", actions[0].span)

    def _description(self, phases: Sequence[Event]) -> str:
        """The description of the phase. Of several, it picks the one that the innermost running event calls, if any."""
        if len(phases) == 1:
            return phases[0].description
        program, layout = self._evaluator.program, self._evaluator.layout
        running = (program.events[each.name] for each in self._evaluator.state.running() if isinstance(each, Event))
        for event in reversed([*running]):
            for callee in event.calls:
                if isinstance(callee, ir.Phase) and layout.events[callee] in phases:
                    return f"{spoken(callee.name)}: {callee.description}" if callee.description else ""
        return ""


def _owner(action: ir.Action) -> str:
    if action.ability:
        return f"something with {spoken(action.ability.name)}"
    assert action.kind is not None, "an action of the game itself is always in force"
    return action.kind.name if action.kind.is_entry else with_article(action.kind.name)
