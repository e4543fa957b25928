from rulebones.grammar import nodes
from rulebones.grammar.parser import parse_block
from rulebones.grammar.printer import print_block
from rulebones.grammar.source import Source


def block(text):
    return parse_block(Source("a.rules", text))


def test_a_rewrite_replaces_and_removes_children_and_shares_the_rest():
    (loop,) = block("for x in xs if x\n  say 1\n  shuffle x\n  say 2")
    seen = []

    def change(child):
        seen.append(child)
        if isinstance(child, nodes.Shuffle) or child is loop.condition:
            return None
        return nodes.Name("ys") if child is loop.source else child

    new = nodes.rewrite(loop, change)
    assert print_block((new,)) == "for x in ys\n  say 1\n  say 2"
    assert seen == list(nodes.children(loop))
    assert new.body[0] is loop.body[0] and new.span is loop.span


def test_a_rewrite_that_changes_nothing_gives_the_same_object():
    (say,) = block('say "a {b} c"')
    assert nodes.rewrite(say.text, lambda child: child) is say.text
