"""The waiting decision, with what each choice involves."""

from ...game.game import Game
from ...game.ids import Ids
from ...game.operands import Operand, named_values, operand
from ...runtime.asking import taken_so_far, waiting_question
from ...runtime.duplicate_choices import copies_among
from ...runtime.errors import RuleError
from ...runtime.model import Cell, State, Thing, Value, Zone
from ..narration import quietly
from ..records.views import ChoiceView, DecisionView, SelectionView
from ..sight import Sight
from ..words import spoken


def decision_view(sight: Sight, ids: Ids, game: Game) -> DecisionView:
    question = waiting_question(game.state)
    assert question is not None
    prompt = game.prompt or f"Choose {spoken(question.name)}".strip()
    operands, choices = _Operands(sight, ids), []
    for choice, note, move, copies in zip(
        game.choices, _notes(game), game.state.moves, _copies(game.state), strict=False
    ):
        owner = operands.of(move.live.owner) if move.live.owner else None
        named = tuple((name, operands.of(value)) for name, value in named_values(move))
        choices.append(ChoiceView(choice.index, choice.label, choice.action, note, owner, named, copies))
    taking = taken_so_far(game.state)
    selection = SelectionView(tuple(map(operands.of, taking.taken)), taking.fewest, taking.most) if taking else None
    return DecisionView(prompt, tuple(choices), question.secretly, selection, game.state.seat, question.together)


def _copies(state: State) -> list[int]:
    taking = taken_so_far(state)
    if not (taking and taking.question.of_open_list and taking.most > 1) or isinstance(taking.items, range):
        return [1] * len(state.moves)
    offered = [move.values[0] for move in state.moves if move.values]
    return copies_among(state, offered, taking.items) + [1] * (len(state.moves) - len(offered))


def _notes(game: Game) -> list[str]:
    """A mistake in a note is shown in place of the notes, since it must not stop play."""
    try:
        return game.choices.notes
    except RuleError as error:
        return [f"{error.diagnostic.span}: {error.diagnostic.message}", *[""] * len(game.choices)]


class _Operands:
    """Describes each thing once, since thousands of choices may be combinations of the same few."""

    def __init__(self, sight: Sight, ids: Ids) -> None:
        self._sight, self._ids = sight, ids
        self._known: dict[Thing | Cell | Zone, Operand] = {}

    def of(self, value: Value) -> Operand:
        if not isinstance(value, Thing | Cell | Zone):
            return self._describe(value)
        if value not in self._known:
            self._known[value] = self._describe(value)
        return self._known[value]

    def _describe(self, value: Value) -> Operand:
        try:
            return quietly(self._sight.state, operand, value, self._ids)
        except RuleError:  # a faulty `show` must not stop play
            text = self._sight.text(value)
            return Operand("thing", text, self._ids.of(value)) if isinstance(value, Thing) else Operand("value", text)
