"""The debugger's findings, each beside its place in the rulebook."""

from typing import assert_never

from rich.text import Text

from ....interpreter.session.records.citations import Citation
from ....interpreter.session.records.explanations import (
    BreakReached,
    EventReached,
    InvariantBroken,
    LastChange,
    Location,
    ShuffleIgnored,
    StopReason,
    TraceLine,
    Why,
    WhyNot,
)
from .layout import styled

_DEEPEST_INDENT = 10


def place(citation: Citation | None) -> Text:
    return styled(f"  {citation.file}:{citation.line}" if citation else "", "dim")


def source_line(citation: Citation | None) -> list[Text]:
    if citation is None or not citation.source:
        return []
    return [place(citation) + styled(" | ", "dim") + styled(citation.source, "green")]


def traced(line: TraceLine) -> Text:
    return styled(" " * min(_DEEPEST_INDENT, line.depth) + line.text, "blue") + place(line.citation)


def location_lines(location: Location) -> list[Text]:
    lines = source_line(location.citation)
    for caller in location.callers:
        lines.append(styled("  in ", "dim") + styled(caller.text) + place(caller.citation))
        lines += [styled(f"       {caller.description}", "italic")] if caller.description else []
    return lines + [styled(f"  … and {location.left_out} more", "dim")] * bool(location.left_out)


def why_lines(why: Why) -> list[Text]:
    lines = [styled(why.value, "bold")] if why.value else []
    for each in why.modifications:
        lines.append(styled(f"  {each.subject} {each.old} → {each.new}, by {each.rule.text}"))
        lines += [styled(f"    {each.rule.description}", "italic")] if each.rule.description else []
        lines += source_line(each.rule.citation) or [place(each.rule.citation)]
    lines += _change_lines(why.change) if why.change else []
    lines += [styled(f"Since then: {why.since}", "dim")] if why.since else []
    return lines + [styled(why.remark)] * bool(why.remark)


def _change_lines(change: LastChange) -> list[Text]:
    cause = location_lines(change.location) if change.location else [styled("  Its cause is hidden from you.", "dim")]
    return [styled(change.text, "bold"), *cause, *[styled(f"  {change.when}", "dim")] * bool(change.when)]


def why_not_lines(answer: WhyNot) -> list[Text]:
    lines = []
    for reason in answer.reasons:
        lines.append(styled(reason.heading, "bold") + styled(reason.text.removeprefix(reason.heading)))
        quoted = [line for citation in reason.citations for line in source_line(citation)]
        lines += quoted or [Text().join(map(place, reason.citations))] * bool(reason.citations)
    return lines + [styled(f"… and {answer.left_out} more.", "dim")] * bool(answer.left_out)


def stop_reason(reason: StopReason) -> list[Text]:
    match reason:
        case BreakReached():
            return [styled(f"{f'Break {reason.number}' if reason.number else 'Reached'}: {reason.written}", "bold")]
        case EventReached():
            return [styled("▸ ", "bold blue") + styled(reason.text, "blue"), *source_line(reason.citation)]
        case ShuffleIgnored():
            return [styled(f"A shuffle is ignored: {reason.reason}.", "bold red"), *source_line(reason.citation)]
        case InvariantBroken():
            ending = "." if reason.reason is None else f": {reason.reason}"
            return [
                styled(f"The invariant '{reason.name}' is broken{ending}", "bold red"),
                *source_line(reason.citation),
                *(styled(f"  {written} is {value}") for written, value in reason.values),
                *[styled("  With --author, every value in it is shown.", "dim")] * reason.values_hidden,
            ]
        case _:
            assert_never(reason)
