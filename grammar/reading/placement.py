"""Applies the block rules of `rules.lark`: which block a line takes, and whether a line fits where it stands."""

from collections.abc import Sequence
from functools import cache

from .. import nodes
from ..syntax import BlockRule, syntax
from .tokens import SourceLine

BROKEN = "(broken)"
"""Stands for the rule of a line that had an error."""


def fits(rule: str, block: BlockRule, earlier: Sequence[str]) -> bool:
    """Whether a line may come after lines of the `earlier` rules."""
    previous = earlier[-1] if earlier else ""
    if rule == "description" and block.name == "file" and len(earlier) > 1:
        return False  # it follows a header that is itself misplaced
    if previous == BROKEN:
        return rule in block.lines and (rule != "description" or block.name == "file")
    return rule in block.next_lines[previous]


def block_under(rule: str, node: nodes.Node, line: SourceLine) -> BlockRule | None:
    name = syntax().lines[rule].block
    if name == "extend_named_block":
        name = "extend_deck_block" if isinstance(node, nodes.Zone) else "extend_kind_block"
    block = syntax().blocks[name] if name else None
    # An `ask` seldom has notes, so other lines under it are best reported as wrongly indented.
    if block and isinstance(node, nodes.Ask) and not any(under.keyword in block.first_words for under in line.block):
        return None
    return block


@cache
def any_block() -> BlockRule:
    """For the lines under a line with an error, whose block is not known: it holds what any block holds."""
    blocks = [block for block in syntax().blocks.values() if block.name != "file"]
    lines = frozenset(rule.name for rule in syntax().lines.values() if not (rule.is_block_only and rule.first_words))
    described = {line for block in blocks for line, after in block.next_lines.items() if "description" in after}
    next_lines = {line: lines if line in described else lines - {"description"} for line in ("", *lines)}
    return BlockRule("any", lines, frozenset(syntax().usage), next_lines)
