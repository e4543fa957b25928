"""Which lines may stand in which block, and what to say of one that stands elsewhere."""

from types import UnionType

from attrs import frozen

from .. import nodes
from ..diagnostics import Diagnostic
from .fragments import Conflicts, Description, Else, Fittings, Owned
from .tokens import Line
from .vocabulary import CUE_FORMS, DIRECTION_FORMS, STATEMENT_FORMS


@frozen
class Place:
    where: str
    holds: tuple[type[nodes.Node] | UnionType, ...]

    def extended(self) -> "Place":
        return Place(self.where, (*self.holds, nodes.Replace, nodes.Remove))


_TRIGGERS = (nodes.Rule, nodes.Modify, nodes.Action)
_MEMBERS = (*_TRIGGERS, nodes.Value, nodes.Define, nodes.Zone, nodes.Show)
_STATEMENTS = (nodes.Statement, nodes.Branch, Else)
_COMPONENTS = (nodes.Include, nodes.Option, nodes.Kind, nodes.Enum, nodes.Symbols, nodes.Die, nodes.Ability)
_CHECKS = (nodes.Invariant, nodes.Scenario, nodes.Possible, nodes.Metric, nodes.Strategy)
_PATCHES = (nodes.Replace, nodes.Remove, nodes.Extend, nodes.SetOption, nodes.Former)
_OF_THE_GAME = (*_TRIGGERS, nodes.Value, nodes.Define, nodes.Zone, nodes.Phase, nodes.Board, nodes.Term)

HEADER = Place("under the file's first line", (nodes.Players, Conflicts))
FILE = Place("at the left margin", (nodes.Header, *HEADER.holds, *_COMPONENTS, *_OF_THE_GAME, *_CHECKS, *_PATCHES))
KIND = Place("in a kind of thing", _MEMBERS)
ENTRY = Place("in a deck's entry", (*_MEMBERS, Fittings))
DECK = Place("in a deck", (nodes.Table, nodes.Entry, nodes.Direction))
ABILITY = Place("in an ability", _TRIGGERS)
STRATEGY = Place("in a strategy", (nodes.Prefer,))
BODY = Place("among statements", _STATEMENTS)
PHASE = Place("in a phase", (*_STATEMENTS, nodes.Value))
SCENARIO = Place("in a scenario", (*_STATEMENTS, Fittings))
SCRIPT = Place("under a 'do'", (nodes.Cue,))
NOTES = Place("under an 'ask'", (nodes.Note,))
ANYWHERE = Place("here", (nodes.Node,))

_HOMES = {
    **dict.fromkeys(STATEMENT_FORMS, "Indent it under a phase, an action or a rule."),
    **dict.fromkeys(CUE_FORMS, "Indent it under a 'do' in a scenario."),
    **dict.fromkeys(DIRECTION_FORMS, "It says how a spreadsheet is read, under a 'deck' that names one."),
    **dict.fromkeys(("players", "conflicts"), "It belongs under the 'game' or 'variant' line."),
    **dict.fromkeys(("has", "show"), "It belongs in the block of a 'card', a 'piece' or 'player'."),
    **dict.fromkeys(("replace", "remove"), "It belongs at the left margin, or in an 'extend' block."),
    "track": "A 'track' stands at the left margin, in a kind, or at the start of a phase. 'let' names a local value.",
    "action": "Move it to the left margin, and say 'during' which phases it is offered.",
    "with": "It belongs under a deck's entry, or at the start of a scenario.",
    "uses": "It belongs under a deck's entry. 'grant' gives an ability during play.",
    "prefer": "Indent it under a 'strategy'.",
}


def misplaced(node: nodes.Node, line: Line, place: Place) -> Diagnostic:
    if isinstance(node, Owned):
        hint = "To add to it, write this in its own block or in an 'extend' block."
        return Diagnostic(node.owner.span, "only 'replace' and 'remove' name an owner", hint)
    if isinstance(node, Description):
        hint = "Indent it on the first line under what it describes, or put 'say' before it."
        return Diagnostic(line.span, "a text alone is a description, and starts a block", hint)
    if isinstance(node, nodes.Entry):
        hint = "Indent it under a 'deck'. The name of a kind has no quotes."
        return Diagnostic(line.span, f"a deck's entry cannot stand {place.where}", hint)
    hint = _HOMES.get(line.keyword, "Move it to the left margin.")
    if isinstance(node, nodes.Kind) and nodes.Entry in place.holds:
        hint = f'An entry has its name in quotes: {line.keyword} "{node.name.text}".'
    elif isinstance(node, nodes.Let) and nodes.Define in place.holds:
        hint = "Use 'track' for a value that changes, or 'define' for one that is worked out."
    elif isinstance(node, nodes.Statement) and place is SCRIPT:
        hint = "Line it up with the 'do' above it."
    return Diagnostic(line.tokens[0].span, f"'{line.keyword}' cannot stand {place.where}", hint)
