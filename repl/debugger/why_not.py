"""Why something is not among the choices."""

from collections.abc import Sequence

from rich.text import Text

from ...grammar import nodes
from ...grammar.source import NOWHERE, Span
from ...interpreter import Game
from ...interpreter.playtest.narration import quietly, sees
from ...interpreter.runtime.asking import refusals, waiting_question
from ...interpreter.runtime.routines import Action
from ..drawing.layout import styled
from ..drawing.sight import Sight
from ..session.entries import exact, folded, matching
from .citing import source_line
from .tracer import owner_viewers

_MOST_TOLD = 6
Refusal = tuple[str, str, Span]


def refused(sight: Sight, text: str, exactly: bool = False) -> list[Refusal]:
    """The choices that the text could mean and that a requirement or a rule turns down."""
    found = [_discreet(sight, *refusal) for refusal in quietly(sight.state, refusals)]
    labels = [label for label, _, _ in found]
    if (place := exact(text, labels)) is not None:
        return [found[place]]
    if exactly:
        return []
    # An action that is turned down as a whole goes by its name, which need not be how its label starts.
    names = {folded(action.name) for action in _actions_meant(sight, text)}
    places = matching(text, labels) or [place for place, label in enumerate(labels) if folded(label) in names]
    return list(dict.fromkeys(found[place] for place in places))


def _discreet(sight: Sight, label: str, reason: str, span: Span) -> Refusal:
    state = sight.state
    for rule in state.book.rules.values():
        if rule.span is span and not any(
            live[0] is rule and sees(sight.reader, owner_viewers(state, live[1]))
            for hook in rule.hooks
            for live in state.values[hook]
        ):
            return label, "Something that you cannot see forbids it.", NOWHERE
    return label, reason, span


def why_not(sight: Sight, game: Game, text: str) -> list[Text]:
    labels, turned_down = game.choices.labels, refused(sight, text)
    legal = [place] if (place := exact(text, labels)) is not None else [] if turned_down else matching(text, labels)
    if legal:
        return [styled(f"You can: it is choice {legal[0] + 1}, {labels[legal[0]]}.")]
    lines: list[Text] = []
    for label, reason, span in turned_down[:_MOST_TOLD]:
        lines += [styled(label, "bold") + styled(f": {reason}"), *source_line(span)]
    if len(turned_down) > _MOST_TOLD:
        lines.append(styled(f"… and {len(turned_down) - _MOST_TOLD} more.", "dim"))
    return lines or _not_weighed(sight, _actions_meant(sight, text), text)


def _actions_meant(sight: Sight, text: str) -> list[Action]:
    """By name, or by the first word of the label."""
    wanted, found = folded(text), []
    for name, action in sight.state.book.actions.items():
        label = sight.engine.program.events[name].node.label
        opening = folded(label.parts[0]) if label and label.parts and isinstance(label.parts[0], str) else ""
        if any(f"{wanted} ".startswith(f"{start} ") for start in (folded(name), *opening.split()[:1]) if start):
            found.append(action)
    return found


def _not_weighed(sight: Sight, actions: Sequence[Action], text: str) -> list[Text]:
    question = waiting_question(sight.state)
    assert question is not None
    here = [action for action in actions if not question.name and question.phase in action.phases]
    lines: list[Text] = []
    for action in (here or actions)[:_MOST_TOLD]:
        heading = sight.engine.program.events[action.name].node.body
        chooses = [line.span for line in heading if isinstance(line, nodes.Choose)]
        if not here:
            phases = " or ".join(phase.name for phase in action.phases)
            lines += [
                styled(f"'{action.name}' is offered only when {phases} asks for an action."),
                *source_line(action.span),
            ]
        elif chooses and "." not in action.name:
            lines += [styled(f"'{action.name}' has no such choice. Its choices come from:")]
            lines += (line for span in chooses for line in source_line(span))
        else:
            lines += [
                styled(f"'{action.name}' has no such choice, or its owner is not in play."),
                *source_line(action.span),
            ]
    asked = f"Nothing called '{text[:60]}' is among what this line offers:"
    return lines or [styled(asked), *source_line(question.span)]
