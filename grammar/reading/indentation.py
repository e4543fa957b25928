"""Nests lines by their indentation."""

from attrs import Factory, define

from ..diagnostics import Diagnostic
from ..syntax import syntax
from .tokens import SourceLine

_TAB_WIDTHS = (4, 2, 8, 3)


def nest(lines: list[SourceLine]) -> list[SourceLine]:
    """The outermost lines, each holding its block. A line whose indentation fits no block gets a `mistake`."""
    layout = _best_layout(lines)
    outermost: list[SourceLine] = []
    for line, parent in zip(lines, layout.parents, strict=True):
        (parent.block if parent else outermost).append(line)
    for line in layout.misfits:
        hint = "Line it up with the other lines of its block."
        line.mistake = line.mistake or Diagnostic(line.span, "this line's indentation matches no block above it", hint)
    return outermost


@define
class _Level:
    """A block that is still open."""

    owner: SourceLine | None
    owner_width: int
    width: int | None = None
    reported: set[int] = Factory(set)


class _Layout:
    """How the lines nest for one width of a tab."""

    def __init__(self, lines: list[SourceLine], tab_width: int) -> None:
        self.parents: list[SourceLine | None] = []
        self.misfits: list[SourceLine] = []
        widths = [len(line.indent.expandtabs(tab_width)) for line in lines]
        levels = [_Level(None, -1, min(widths, default=0))]
        for line, width in zip(lines, widths, strict=True):
            while width <= levels[-1].owner_width:
                levels.pop()
            levels.append(_Level(line, self._place(line, width, levels[-1])))

    def _place(self, line: SourceLine, width: int, level: _Level) -> int:
        """Put the line in the block, and say how far a line must be indented to be under it."""
        self.parents.append(level.owner)
        if level.width is None or width == level.width:
            level.width = width
            return width
        if width not in level.reported:
            level.reported.add(width)
            self.misfits.append(line)
        return max(width, level.width) if _takes_no_block(line) or _takes_special_lines(line) else width

    def faults(self, lines: list[SourceLine]) -> int:
        owners = {parent for parent in self.parents if parent}
        empty = sum(line.keyword in syntax().need_block and line not in owners for line in lines)
        return len(self.misfits) + empty + sum(map(_cannot_be_under, lines, self.parents))


def _takes_no_block(line: SourceLine) -> bool:
    return syntax().takes_no_block(line.keyword) or not line.keyword.isalpha()


def _takes_special_lines(line: SourceLine) -> bool:
    """Whether it is a statement whose block holds lines of its own sort, such as the cues under a `do`."""
    statements = syntax().first_words["statement"]
    return line.keyword in statements and syntax().words_under[line.keyword] not in (frozenset(), statements)


def _cannot_be_under(line: SourceLine, parent: SourceLine | None) -> bool:
    if parent is None:
        return False
    if _takes_special_lines(parent):
        return line.keyword not in syntax().words_under[parent.keyword]
    return _takes_no_block(parent) and (line.keyword.isalpha() or not parent.keyword.isalpha())


def _best_layout(lines: list[SourceLine]) -> _Layout:
    """If tabs and spaces are mixed, the layout with the fewest faults. Two different ones with none are an error."""
    if len(set("".join(line.indent for line in lines))) < 2:
        return _Layout(lines, _TAB_WIDTHS[0])
    layouts = [_Layout(lines, width) for width in _TAB_WIDTHS]
    best, *others = sorted(layouts, key=lambda layout: layout.faults(lines))
    for other in others:
        if other.faults(lines) == 0 and other.parents != best.parents:
            line = next(line for line, a, b in zip(lines, best.parents, other.parents, strict=True) if a is not b)
            message = "tabs and spaces are mixed, and which block this line is in depends on the width of a tab"
            line.mistake = line.mistake or Diagnostic(line.span, message, "Indent with only spaces, or only tabs.")
            break
    return best
