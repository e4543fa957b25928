"""The answers to a refused entry and to the command `why not`."""

from collections.abc import Sequence

from ....grammar.source import Span
from ...game.game import Game
from ...runtime.asking import taken_so_far, waiting_question
from ...runtime.model import Value
from ..records.citations import Citation, cite
from ..records.explanations import Reason, WhyNot
from ..sight import Sight
from ..words import brief, exact, has_numbers, matching
from .explanations import MOST_EXPLAINED, MOST_FACTS, Explanation, not_a_choice
from .inquiry import Inquiry

_MOST_PARTS = 20
_LONGEST_TEXT = 200
_MOST_POINTED = 3


def refusal(sight: Sight, game: Game, text: str, exactly: bool = False) -> str:
    """The reason that an entry is forbidden, or an empty text if it names nothing that the rules forbid."""
    labels = game.choices.labels
    parts = [text] if taken_so_far(sight.state) is None or exact(text, labels) is not None else text.split(",")
    for part in map(str.strip, parts[:_MOST_PARTS]):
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
    for each in found[:MOST_EXPLAINED]:
        spans = {(fact.span.source.name, fact.span.line): fact.span for fact in each.facts[:MOST_FACTS] if fact.span}
        reasons.append(Reason(each.heading, str(each), _cited(sight, [*spans.values()])))
    question = waiting_question(sight.state)
    assert question is not None
    nothing = Reason("", f"Nothing called '{brief(text)}' is offered here.", _cited(sight, [question.span]))
    return WhyNot(tuple(reasons or [nothing]), len(found[MOST_EXPLAINED:]))


def why_not_pointed(sight: Sight, game: Game, items: Sequence[Value], picked: Sequence[Value]) -> tuple[str, ...]:
    """Explains the missing choices that would involve one of the items and all that was picked, if there are any."""
    try:
        found = Inquiry(sight, game.choices.labels, "", exactly=False).about(items, picked)
    except RecursionError:  # a define of many hundred lines
        return ()
    return tuple(dict.fromkeys(str(each) for each in found if each.reason))[:_MOST_POINTED]


def _cited(sight: Sight, spans: Sequence[Span]) -> tuple[Citation, ...]:
    """Cites the lines. Their source is quoted only to an author."""
    return tuple(cite(span, quoted=sight.reader is None) for span in spans)


def refusals(sight: Sight, labels: Sequence[str], text: str, exactly: bool = False) -> list[Explanation]:
    """Explains each missing choice that the text could mean. With `exactly`, the text must be its whole label."""
    try:
        found = Inquiry(sight, labels, text[:_LONGEST_TEXT], exactly).explanations()
    except RecursionError:  # a define of many hundred lines
        return []
    if len(found) > 1 and len({each.reason for each in found}) == 1 and len({each.label for each in found}) > 1:
        return [found[0]._replace(heading=not_a_choice(brief(text)))]
    return [*{str(each): each for each in reversed(found)}.values()][::-1]
