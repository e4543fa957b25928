"""Statements as lines."""

from collections.abc import Iterable
from typing import assert_never

from .. import nodes
from .expressions import after, print_call, print_clauses
from .expressions import print_expression as show

_NOTHING = '"Nothing happens."'
"""A block cannot be empty, so an empty one is printed as this description."""


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" if line else "" for line in lines]


def switch(words: str, is_on: bool) -> str:
    return f", {words}" if is_on else ""


def block_lines(block: nodes.Block) -> list[str]:
    return [line for statement in block for line in _statement_lines(statement)]


def _with_block(head: str, body: nodes.Block) -> list[str]:
    return [head, *indented(block_lines(body) or [_NOTHING])]


def _statement_lines(statement: nodes.Statement) -> list[str]:
    match statement:
        case nodes.If(branches, otherwise):
            lines = []
            for index, branch in enumerate(branches):
                lines += _with_block(f"{'else if' if index else 'if'} {show(branch.condition)}", branch.body)
            return lines + _with_block("else", otherwise) if otherwise else lines
        case nodes.For(name, source, body, test, together):
            head = f"for {name.text} in {show(source)}{after(' if ', test)}{switch('together', together)}"
            return _with_block(head, body)
        case nodes.Break():
            return ["break"]
        case nodes.Repeat(count, body):
            return _with_block(f"repeat {show(count)} times", body)
        case nodes.While(condition, body):
            return _with_block(f"while {show(condition)}", body)
        case nodes.TakeTurns(name, body, first, until):
            return _with_block(f"take turns as {name.text}{after(' from ', first)}{after(' until ', until)}", body)
        case nodes.Let(name, value, written):
            return [f"let {name.text}{after(': ', written)} = {show(value)}"]
        case nodes.Change(verb, target, value):
            if verb == "set":
                return [f"set {show(target)} to {show(value)}"]
            return [f"{verb} {show(value)} {'to' if verb == 'add' else 'from'} {show(target)}"]
        case nodes.PassTurn(player):
            return [f"pass turn to {show(player)}"]
        case nodes.Do(event, arguments, result, afresh=afresh):
            head = f"do {print_call(event, arguments)}{after(' as ', result)}{switch('afresh', afresh)}"
            cues = (f"{cue.verb} {', '.join(map(show, cue.texts))}".rstrip() for cue in statement.script)
            return [head, *indented(cues)]
        case nodes.Stop(event):
            return [f"stop {event.text}"]
        case nodes.Cancel(named):
            return [f"cancel{after(' ', named)}"]
        case nodes.EndGame(winners, reason):
            return [f"end game{after(' won by ', winners)}{after(' ', reason)}"]
        case nodes.Give(value):
            return [f"give {show(value)}"]
        case nodes.Move(what, on_top=on_top, shuffled=shuffled):
            return [
                f"move {show(what)} to {_target(statement)}{switch('shuffled', shuffled)}{switch('on top', on_top)}"
            ]
        case nodes.Deal(count, source, called=called):
            dealt = show(count) + after(" of ", called)
            return [f"deal {dealt} from {show(source)} to {_target(statement)}{_ends(statement)}"]
        case nodes.Draw(name, source, place):
            return [f"draw {name.text} from {show(source)}{after(' to ', place)}{_ends(statement)}"]
        case nodes.Peek(count, source, name, from_bottom):
            return [f"peek {show(count)} from {show(source)} as {name.text}{switch('from bottom', from_bottom)}"]
        case nodes.Reveal(what, viewers):
            return [f"reveal {show(what)}{after(' to ', viewers)}"]
        case nodes.Shuffle(zone):
            return [f"shuffle {show(zone)}"]
        case nodes.Create(kind, arguments, target, result):
            return [f"create {print_call(kind, arguments)} in {show(target)}{after(' as ', result)}"]
        case nodes.Destroy(what):
            return [f"destroy {show(what)}"]
        case nodes.Reset(what):
            return [f"reset {show(what)}"]
        case nodes.Grant(ability, arguments, target, during):
            return [f"grant {print_call(ability, arguments)} to {show(target)}{after(', during ', during)}"]
        case nodes.Revoke(ability, target):
            return [f"revoke {ability.text} from {show(target)}"]
        case nodes.Roll(dice, name, many, secretly):
            return [
                f"roll {f'{show(many)} of ' if many else ''}{show(dice)} as {name.text}{switch('secretly', secretly)}"
            ]
        case nodes.Pick(name, source, secretly):
            return [f"pick {name.text} from {show(source)} at random{switch('secretly', secretly)}"]
        case nodes.Ask():
            return [_ask(show(statement.player), statement), *indented(block_lines(statement.notes))]
        case nodes.AskEach(name, players, test, ask, body):
            return _with_block(_ask(f"each {name.text} in {show(players)}{after(' if ', test)}", ask), ask.notes + body)
        case nodes.Say(text):
            return [f"say {show(text)}"]
        case nodes.Expect(condition, reason):
            return [f"expect {show(condition)}{after(', ', reason)}"]
        case nodes.Require(condition, reason):
            return [f"require {show(condition)}{after(', ', reason)}"]
        case nodes.Note(text, test, change):
            supposed = f", supposing {show(change.target)} = {show(change.value)}" if change else ""
            return [f"note {show(text)}{after(' if ', test)}{supposed}"]
        case nodes.Choose(name, source, test):
            return [f"choose {name.text} in {show(source)}{after(' if ', test)}"]
        case nodes.Display(style, value, most, title, caption):
            return [f"{style} {show(value)}{after(' of ', most)}{after(' by ', caption)}{after(' as ', title)}"]
        case _:
            assert_never(statement)


def _target(moving: nodes.Move | nodes.Deal) -> str:
    return show(moving.target) + print_clauses([moving.each] if moving.each else [])


def _ends(taking: nodes.Deal | nodes.Draw) -> str:
    return switch("from bottom", taking.from_bottom) + switch("on top", taking.on_top)


def _ask(asked: str, ask: nodes.Ask) -> str:
    return (
        f"ask {asked}{after(' for ', ask.name)}{after(' in ', ask.source)}{after(' ', ask.prompt)}"
        + after(", taking ", ask.fewest)
        + after(" to ", ask.most)
        + switch("if able", ask.if_able)
        + switch("optional", ask.optional)
        + switch("until done", ask.until_done)
        + switch("unless forced", ask.unless_forced)
        + switch("secretly", ask.secretly)
    )
