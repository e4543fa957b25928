"""Happenings and their causes, each beside its place in the rulebook."""

from collections.abc import Sequence
from pathlib import PurePath

from rich.text import Text

from ....grammar.source import Span
from ....interpreter.runtime.model import Rule
from ....interpreter.session.debugger.tracer import Cause, Happening
from ....interpreter.session.narration import Reader, reading, sees
from ....interpreter.session.why_not import WhyNot
from ..drawing.layout import styled

_DEEPEST = 10
_MOST_CAUSES = 30


def place(span: Span | None) -> Text:
    return styled(f"  {PurePath(span.source.name).name}:{span.line}" if span else "", "dim")


def source_line(span: Span | None) -> list[Text]:
    if span is None or not span.line_text.strip():
        return []
    return [place(span) + styled(" | ", "dim") + styled(span.line_text.strip()[:300], "green")]


def reasons(answer: WhyNot) -> list[Text]:
    lines = []
    for reason in answer.reasons:
        lines.append(styled(reason.heading, "bold") + styled(reason.text.removeprefix(reason.heading)))
        places = [styled(f"  {each.file}:{each.line}", "dim") for each in reason.citations]
        sources = [styled(" | ", "dim") + styled(each.source, "green") for each in reason.citations if each.source]
        lines += map(Text.__add__, places, sources) if sources else [Text().join(places)] * bool(places)
    return lines + [styled(f"… and {answer.left_out} more.", "dim")] * bool(answer.left_out)


def traced(happening: Happening, reader: Reader) -> Text:
    """One line, indented by how deep it lies."""
    follows = sees(reader, happening.cause_viewers)
    depth = len(happening.causes) - (happening.sort in ("enter", "turn")) if follows else 0
    text = styled(" " * min(_DEEPEST, depth) + reading(happening.text, reader), "blue")
    return text + place(happening.span if follows else None)


def chain(causes: Sequence[Cause], reader: Reader) -> list[Text]:
    """Innermost first. A rule comes with its description."""
    lines = []
    for routine, text in causes[: -_MOST_CAUSES - 1 : -1]:
        lines.append(styled("  in ", "dim") + styled(reading(text, reader)) + place(routine.span))
        if routine.description and isinstance(routine, Rule):
            lines.append(styled(f"       {routine.description}", "italic"))
    return lines + [styled(f"  … and {len(causes) - _MOST_CAUSES} more", "dim")] * (len(causes) > _MOST_CAUSES)


def explained(happening: Happening, reader: Reader) -> list[Text]:
    headline = styled(reading(happening.text, reader), "bold")
    if not sees(reader, happening.cause_viewers):
        return [headline, styled("  Its cause is hidden from you.", "dim")]
    causes = happening.causes
    if causes and causes[-1].text is happening.text:
        causes = causes[:-1]
    return [headline, *source_line(happening.span), *chain(causes, reader)]
