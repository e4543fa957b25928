"""Every keyword but the six reserved ones is a good name wherever a name can stand."""

import pytest

from rulebones.grammar.diagnostics import RulebookError
from rulebones.grammar.parser import parse_file
from rulebones.grammar.source import Source
from rulebones.grammar.syntax import syntax

RESERVED = {"if", "not", "true", "false", "none", "self"}

EVERY_PLACE = """
option @: @ = @, from @ to @
option @ = @, from @
track @: list of @ = @, private
define @(@: @, @ = @) = @
define @
  give @
zone @ of @, holds @, in play
grid @ of @, @ by @, open
grid @ of @, @ - 1 by @
hex grid @ of @, @ by @, in staggered rows
hex grid @ of @, @ per side
map @ of @ from "a.csv", in play
  link "A" to "B"
zone @ of @, refilled from @
track @: @ of @ to @ = [@: @, @: @[@]]
deck @ of @ from "a.csv"
  read column "A" as @
  read "{@}+" as @ in @, @
  card "A" with @ = @, @ = @ uses @, @(@), @
    with @ = @
    uses @ , @
  card "B" for @ in @ for @ in @..@ with @ = @
    when @ with self as @ if @
    rule @: before @ with self if @
card @ extends @
  has @: @
  show "{@} {@.@}"
  face
    title @
    corner @ as "label"
    picture @
    colour @
    stat @.@
    text @ as "heading"
    footer @
    back @
enum @: @, @
symbols @, @
die @: @, @ 2, @ + @
ability @(@: @) of @
  rule @: before @ if @, priority 1
  rule: instead of @
  rule @: modify @.@ to @ if @
  rule: modify @ to @
action @
action @ "label"
action @ during @, @ if @
action "label" during @
action @ if @
  choose @ in @ if @
  require @, "reason"
phase @(@: zone of @)
  track @ = @
  let @: @ = @ + @ * -@ .. @
  let @ = @ is @ and @ is not @ or not @ and @ in @ or @ not in @
  let @ = if @ then @ else @
  let @ = [@ for @ in @ if @ for @ in @ by @]
  let @ = @(@, @ = @, @ for @ in @).@.@([@, @])
  set @.@ to @
  add @ to @
  subtract @ from @
  if @
    cancel @
  else if @
    stop @
  for @ in @ if @
    pass turn to @
  repeat @ times
    do @(@ = @) as @
  while @
    do @
  take turns as @ from @ until @
    end game won by @ "reason"
  move @ to @, on top
  move @ to @ for @ in @ if @
  for @ in @, together
    set @[@] to [@: @ for @ in @]
  deal @ of @ from @ to @, from bottom
  deal @ from @ to @
  draw @ from @ to @
  peek @ from @ as @
  reveal @ to @
  shuffle @
  create @(@ = @) in @ as @
  create @ in @
  destroy @
  reset @
  grant @(@) to @, during @
  revoke @ from @
  roll @ as @
  roll @ of @ as @, secretly
  pick @ from @ at random
  ask @
  ask @ for @ in @ "prompt", taking @ to @, optional
  say @
invariant @: after @ if @
  expect @
invariant @: at end
scenario @ with @ = @, @ = @
scenario @
  with @ = @
possible @: @
metric @ = @
strategy @
  prefer @ by @ if @
  prefer @ during @ by @
board @ during @, @, other, alone
  show @ as "title"
  bar @ of @
  status @
set @ to @
replace define @.@ = @
replace action @.@ "label"
replace show @ "text"
replace card "A" in @
remove rule @
remove track @.@
remove show @
remove card "A" from @
extend card @
extend deck @
extend map @
extend @ from "a.csv"
remove hex grid @
remove map @
extend enum @: @
extend ability @
extend strategy @
"""


def shape(word):
    file = parse_file(Source("test", EVERY_PLACE.replace("@", word)))
    return repr(file)


@pytest.fixture(scope="module")
def ordinary():
    return shape("ordinary")


@pytest.mark.parametrize("word", sorted(syntax().keywords - RESERVED))
def test_a_keyword_reads_as_any_other_name_would(word, ordinary):
    assert shape(word) == ordinary.replace("ordinary", word)


def test_the_grammar_has_keywords_to_try():
    assert syntax().keywords >= {"roll", "during", "in", "and", "priority", *RESERVED}


@pytest.mark.parametrize("word", sorted(RESERVED))
def test_a_reserved_word_is_refused(word):
    with pytest.raises(RulebookError, match="cannot be a name"):
        parse_file(Source("test", f"track {word} = 0"))
