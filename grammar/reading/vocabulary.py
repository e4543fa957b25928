"""The words that start a line, each with the form that a message shows for it."""

HEADER_FORMS = {
    "game": 'game "Title"',
    "variant": 'variant "Title" of "base"',
    "players": "players 2 [to 4]",
    "conflicts": 'conflicts with "variant"',
}

DECLARATION_FORMS = {
    "include": 'include "file.rules"',
    "option": "option name = value [, from low to high]",
    "has": "has name: type, or has name = value",
    "track": "track name = value [, private] [, as bookkeeping]",
    "define": "define name[(parameter: type)] = value",
    "zone": "zone name of Kind [, open | private | hidden] [, holds n] [, in play]",
    "deck": 'deck name of Kind [from "cards.csv"] [, open]',
    "grid": "grid name of Kind, rows by columns",
    "card": 'card Kind [extends Other], or in a deck card "Name" [with field = value] [uses ability]',
    "piece": 'piece Kind [extends Other], or in a deck piece "Name" [with field = value] [uses ability]',
    "player": "player, with its fields and zones indented under it",
    "enum": "enum Name: first, second",
    "symbols": "symbols first, second",
    "die": "die name: 1, symbol, symbol 2, symbol + other, blank",
    "ability": "ability name[(parameter: type)] of Kind",
    "phase": "phase name[(parameter: type)]",
    "action": 'action name "label" during phase [if condition]',
    "rule": "rule [name]: before | instead of | after | forbid event [if condition] [, priority n]",
    "invariant": "invariant name [: after event | : at end], with 'expect' lines under it",
    "scenario": "scenario name [with option = value]",
    "possible": "possible name: condition [, within n games]",
    "metric": "metric name = value",
    "strategy": "strategy name",
    "board": "board name [during phase | of Kind | at end] [, alone] [, if room]",
    "term": 'term word, or term "Two Words", with its description under it',
}

PATCH_FORMS = {
    "replace": "replace, then the whole new declaration",
    "remove": 'remove rule name (or another sort), or remove card "Name" from deck',
    "extend": 'extend card Kind, extend piece Kind, extend player, extend deck name, or extend card "Name" with …',
    "former": 'former rule "Card".name with field = value, or former define "Card".name with field = value',
}

STATEMENT_FORMS = {
    "let": "let name = value",
    "set": "set name to value",
    "add": "add value to name",
    "subtract": "subtract value from name",
    "if": "if condition, with its lines indented under it",
    "else": "else, or else if condition, with its lines indented under it",
    "for": "for name in list [if condition]",
    "repeat": "repeat n times",
    "while": "while condition",
    "take": "take turns as name [from player] [until condition]",
    "pass": "pass turn to player",
    "do": "do phase[(arguments)] [as name] [, afresh]",
    "stop": "stop phase",
    "cancel": "cancel",
    "end": 'end game [won by players] ["reason"]',
    "give": "give value",
    "move": "move things to zone [, on top]",
    "deal": "deal n from zone to zone",
    "draw": "draw name from zone [to zone]",
    "peek": "peek n from zone as name",
    "reveal": "reveal things [to player]",
    "shuffle": "shuffle zone",
    "create": "create Kind[(field = value)] in zone [as name]",
    "destroy": "destroy things",
    "reset": "reset things",
    "grant": "grant ability[(arguments)] to thing [, during phase]",
    "revoke": "revoke ability from thing",
    "roll": "roll [n of] die as name",
    "pick": "pick name from list at random",
    "ask": 'ask player [for name in list] ["prompt"]'
    " [, if able | optional | until done | taking a to b | unless forced | secretly]",
    "say": 'say "text"',
    "expect": 'expect condition [, "reason"]',
    "choose": "choose name in list [if condition]",
    "require": 'require condition [, "reason"]',
    "note": 'note "text" [if condition] [, supposing track = value]',
    "show": 'show "text", or in a board show value [by caption] [as "title"]',
    "bar": 'bar value of most [as "title"]',
    "status": "status value",
    "explain": 'explain words [as "title"]',
}

CUE_FORMS = {
    "answer": 'answer "label"',
    "cannot": 'cannot "label"',
    "rolls": 'rolls "face, face"',
    "draws": 'draws "Name"',
    "halt": "halt",
    "edit": 'edit "statements"',
}

DIRECTION_FORMS = {
    "read": 'read column "Header" as field, read "cell" as value [in field], read sheet "Name", read encoding "name",'
    " or read row 1 as header",
    "skip": 'skip column "Header", skip row "Name", skip rows 7 to 9, or skip rows if column "Header" is [not] "cell"',
    "keep": 'keep row "Name", or keep rows 7 to 9',
}

FORMS = {
    **HEADER_FORMS,
    **DECLARATION_FORMS,
    **PATCH_FORMS,
    **STATEMENT_FORMS,
    **CUE_FORMS,
    **DIRECTION_FORMS,
    "new": 'new card "Name" [with field = value] [uses ability], in a deck',
    "with": "with name = value, other = value",
    "uses": "uses ability[(arguments)], other",
    "prefer": "prefer action by score [if condition]",
}

NEED_A_BLOCK = frozenset({"if", "else", "elif", "for", "repeat", "while", "take"})
TAKE_NO_BLOCK = frozenset(
    {*STATEMENT_FORMS, *CUE_FORMS, "has", "track", "zone", "players", "conflicts", "with", "uses", "prefer"}
    - {*NEED_A_BLOCK, "do"}
)
