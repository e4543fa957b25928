"""A rulebook as people really save it gives the same tree as a clean one."""

import codecs
import re
import unicodedata
from pathlib import Path

import pytest

from rulebones.grammar.diagnostics import RulebookError
from rulebones.grammar.nodes import Name, Text
from rulebones.grammar.parser import decode, decode_with_warnings, parse_expression, parse_file
from rulebones.grammar.source import Source

CLEAN = (Path(__file__).parent.parent / "examples" / "skirmish.rules").read_text(encoding="utf-8")
CLEAN += '\ndeck cafés of Loot\n  "Crème brûlée"\n  | name |\n  | Éclair au café |\n'


def tabbed(line):
    return re.sub(r"^( {2})+", lambda indent: "\t" * (len(indent[0]) // 2), line)


WAYS = {
    "BOM": codecs.BOM_UTF8 + CLEAN.encode(),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "UTF-16 without a BOM": CLEAN.encode("utf-16-le"),
    "Windows-1252 and CRLF": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "no last newline": CLEAN.rstrip().encode(),
    "trailing spaces": CLEAN.replace("\n", " \t\n").encode(),
    "tabs": "\n".join(map(tabbed, CLEAN.split("\n"))).encode(),
    "tabs on every other line": "\n".join(tabbed(x) if i % 2 else x for i, x in enumerate(CLEAN.split("\n"))).encode(),
    "a tab for four spaces": re.sub(r"(?m)^ {4}", "\t", CLEAN).encode(),
    "curly quotes": re.sub(r'"(.*?)"', "\u201c\\1\u201d", CLEAN).encode("cp1252"),
    "German quotes": re.sub(r'"(.*?)"', "\u201e\\1\u201c", CLEAN).encode(),
    "one curly quote": re.sub(r'"(.*?)"', '"\\1\u201d', CLEAN).encode(),
    "non-breaking spaces": CLEAN.replace(" ", "\u00a0").encode(),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN).encode(),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_tree_is_the_same(way):
    assert parse_file(decode("saved.rules", WAYS[way])) == parse_file(Source("clean.rules", CLEAN))


@pytest.mark.parametrize("name", ["кости", "骨", "हड्डी", "กระดูก", "عظم", "می\u200cروم", "\ufb01n", "_x2"])
def test_a_name_may_be_in_any_script(name):
    assert parse_expression(Source("test", name)) == Name(name)


def test_curly_quotes_inside_straight_ones_are_kept():
    assert parse_expression(Source("test", '"a \u201cb\u201d c"')) == Text(("a \u201cb\u201d c",))


@pytest.mark.parametrize("data", [b"\n\nab\x81", "\n\nab".encode("utf-16") + b"\x00"])
def test_bytes_that_are_no_text_are_located(data):
    with pytest.raises(RulebookError) as error:
        decode("odd.rules", data)
    assert str(error.value).startswith("odd.rules:3:3: this is not text")


def test_a_file_that_is_not_unicode_says_how_it_was_read():
    source, (warning,) = decode_with_warnings("old.rules", 'game "G"\r\n  "Café"'.encode("cp1252"))
    assert source.text == 'game "G"\n  "Café"'
    assert str(warning).startswith("old.rules:2:7: warning: this file is not Unicode, so it is read as Windows-1252")
    assert decode_with_warnings("new.rules", source.text.encode())[1] == []


def test_a_file_that_is_marked_as_utf_8_and_is_not_is_refused():
    with pytest.raises(RulebookError, match=r"odd.rules:1:"):
        parse_file(decode("odd.rules", codecs.BOM_UTF8 + b'game "Caf\xe9"'))
