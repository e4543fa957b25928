"""The error message for a line that stands in a block which cannot hold it."""

from .. import nodes
from ..diagnostics import Diagnostic
from ..syntax import BlockRule, syntax
from .fragments import Description, Owned
from .tokens import SourceLine

_WHERE = {
    "file": "at the left margin",
    "header_block": "under the file's first line",
    "kind_block": "in a kind of thing",
    "entry_block": "in a deck's entry",
    "deck_block": "in a deck",
    "ability_block": "in an ability",
    "strategy_block": "in a strategy",
    "body_block": "among statements",
    "phase_block": "in a phase",
    "scenario_block": "in a scenario",
    "script_block": "under a 'do'",
    "notes_block": "under an 'ask'",
}

_STARTS = syntax().first_words
_HOMES = {
    **dict.fromkeys(_STARTS["statement"], "Indent it under a phase, an action or a rule."),
    **dict.fromkeys(_STARTS["face_part"], "Indent it under a 'face', in the block of a 'card' or a 'piece'."),
    **dict.fromkeys(_STARTS["cue"], "Indent it under a 'do' in a scenario."),
    **dict.fromkeys(_STARTS["direction"], "It says how a spreadsheet is read, under a 'deck' that names one."),
    **dict.fromkeys(_STARTS["header_setting"], "It belongs under the 'game' or 'variant' line."),
    **dict.fromkeys(("has", "show", "face"), "It belongs in the block of a 'card', a 'piece' or 'player'."),
    **dict.fromkeys(_STARTS["part_patch"], "It belongs at the left margin, or in an 'extend' block."),
    "track": "A 'track' stands at the left margin, in a kind, or at the start of a phase. 'let' names a local value.",
    "action": "Move it to the left margin, and say 'during' which phases it is offered.",
    "with": "It belongs under a deck's entry, or at the start of a scenario.",
    "uses": "It belongs under a deck's entry. 'grant' gives an ability during play.",
    "link": "Indent it under a 'map' or an 'extend map'.",
    "prefer": "Indent it under a 'strategy'.",
}


def where(block: BlockRule) -> str:
    return _WHERE.get(block.name.removeprefix("extend_"), "here")


def misplaced(node: nodes.Node, line: SourceLine, block: BlockRule) -> Diagnostic:
    if isinstance(node, Owned):
        hint = "To add to it, write this in its own block or in an 'extend' block."
        return Diagnostic(node.owner.span, "only 'replace' and 'remove' name an owner", hint)
    if isinstance(node, Description):
        hint = "Indent it on the first line under what it describes, or put 'say' before it."
        return Diagnostic(line.span, "a text alone is a description, and starts a block", hint)
    if isinstance(node, nodes.Entry):
        hint = "Indent it under a 'deck'. The name of a kind has no quotes."
        return Diagnostic(line.span, f"a deck's entry cannot stand {where(block)}", hint)
    hint = _HOMES.get(line.keyword, "Move it to the left margin.")
    if isinstance(node, nodes.Kind) and "entry" in block.lines:
        hint = f'An entry has its name in quotes: {line.keyword} "{node.name.text}".'
    elif isinstance(node, nodes.Let) and "define_value" in block.lines:
        hint = "Use 'track' for a value that changes, or 'define' for one that is worked out."
    elif isinstance(node, nodes.Statement) and block.name == "script_block":
        hint = "Line it up with the 'do' above it."
    return Diagnostic(line.tokens[0].span, f"'{line.keyword}' cannot stand {where(block)}", hint)
