"""Tree to tidy text, which parses to the same tree. Comments are not in the tree, so they are not printed."""

from . import nodes
from .printing.declarations import declaration_lines
from .printing.expressions import print_expression, print_type
from .printing.statements import block_lines

__all__ = ["print_block", "print_declaration", "print_expression", "print_file", "print_type"]


def print_file(file: nodes.File) -> str:
    """The whole file, ending in a newline. Blank lines separate declarations, except one-liners of one class."""
    lines: list[str] = []
    previous_sort: type | None = None
    for declaration in (*filter(None, [file.header]), *file.declarations):
        printed = declaration_lines(declaration)
        sort = type(declaration) if len(printed) == 1 else None
        if lines and (sort is None or sort is not previous_sort):
            lines.append("")
        lines += printed
        previous_sort = sort
    return "".join(f"{line}\n" for line in lines)


def print_declaration(declaration: nodes.Declaration) -> str:
    return "\n".join(declaration_lines(declaration))


def print_block(block: nodes.Block) -> str:
    return "\n".join(block_lines(block))
