"""The forms that generated rulebooks are made of.

$number        any expression of that type
$number@Unit   the same, with `?` in view as a Unit
$=number       something of that type that can be set
?              a new name
-> number      `?` has that type for the rest of the block
~              the model does not know this form
!              nor this, which is likely to end in a rule error
"""

COMPONENTS = """
game "Generated"
  players 2 to 3
option size = 2, from 1 to 3
enum Mood: calm, very_cross
symbols hit, guard
die d3: 1, 2, 3
die fight: hit, hit 2, hit + guard, -1, blank
track fuel = 0
track log: list of number
track total = 1
track note = ""
track alarm = false
track hero = first(reserve)
track mood = calm
track kept: roll
"""

# Ways by which a shuffled pile reaches the code that reads it.
FLOWS = """
track order: list of Unit
define weak = [u for u in pile if u.power < 3]
define all_but(us: list of Unit, one: Unit) = us - [one]
define leader(us: list of Unit) = first(us + [hero])
define weight(us: list of Unit) = sum(u.power for u in us)
rule turned_over: modify all_but to reversed(result) if alarm
phase line_up(us: list of Unit)
  for u in take(us, 3)
    add u.power to log
phase weigh(us: list of Unit)
  add weight(us) to log
"""

EXPRESSIONS = {
    "number": """
        ($number + $number); ($number - $number); ($number * $number % 97); ($number / 2); ($number / -3); -$number
        ($number % 5); ($number % -4); ($number / (abs($number) + 1)); (7 - $number - 2 * $number); size
        (if $flag then $number else $number); count($numbers); count($Units); sum($numbers); abs($number)
        min($number, $number); max($number, $number); max($numbers + [0]); min([1] + $numbers); count($lists)
        position($numbers, $number); position($Units, $Unit); first($numbers + [3]); last([4] + $numbers)
        sum($number@Unit for ? in $Units); count(? for ? in $numbers if $flag@number); $Player.seat; $Player.score
        max([$number@number for ? in $numbers by $number@number] + [0]); $Unit.hp; $Unit.power; $Unit.speed; $function
        $value; count($zone); ~$roll.hit; ~$roll.pips; ~amount($roll, $symbol); ~distance($Cell, $Cell); ~$Cell.row
        !first($numbers); !item($numbers, $number); !($number / $number); !($number * 4611686018427387904)
        !min([] + $numbers); ~weight($Units); ~position($zone, $Unit)
    """,
    "flag": """
        ($number < $number); ($number <= $number); ($number > $number); ($number >= $number); ($number is $number)
        ($number is not $number); ($flag and $flag); ($flag or $flag); (not $flag); (not $flag and $flag or $flag)
        ($number in $numbers); ($number not in $number..$number); ($numbers is $numbers); ($numbers < $numbers)
        ($numbers in $lists); ($lists is $lists); ($Unit in $Units); ($Unit in $zone); ($Unit is $Unit); ($Unit is Boss)
        ($Units is $Units); ($Player is not $Player); ($text is $text); ($text < $text); ($flag is $flag); empty($Units)
        any($flag@number for ? in $numbers); all($flag@Unit for ? in $Units); empty(? for ? in $numbers if $flag@number)
        (item($numbers, $number) is none); (first($Units) is $Unit); (last($Units) is none); ($Unit.holder is $Player)
        running($event); has_ability($Unit, $ability); (first(? for ? in $Units if $flag@Unit) is $Unit)
        any(?.rage > 1 for ? in $Units if ? is Boss); (if $flag then $flag else $flag); ~can($action); ~full($zone)
        ~($Mood < $Mood); ~($roll is $roll); ~($Cell.occupant is none); ~($Cell in $Cells); ~ended; ~($zone is $zone)
        ~(named($Units, $text) is none); ~($die is $die); ~($Mood in Mood); ~($Player in winners)
    """,
    "text": """
        "{$number}"; "{$Unit} and {$flag}"; "{$Player}: {$numbers}"; "<{$Units}>"; ($text + "!"); $Unit.name
        join($numbers, "-"); (if $flag then $text else $text); ~"{$roll} {$Cell} {$Mood} {$die}"; ~"{$zone} {$lists}"
        ~"{[$zone, $zone]}"
        ~join(abilities($Unit), ", "); ~ending; ~$Unit.description; ~join($Units, $text)
    """,
    "numbers": """
        [$number]; [$number, $number, $number]; ($number % 4..$number % 6); (take($numbers, 4) + $numbers)
        ($numbers - $numbers); take($numbers, $number); skip($numbers, $number); reversed($numbers); sorted($numbers)
        distinct($numbers); [$number@number for ? in $numbers]; [$number@Unit for ? in $Units if $flag@Unit]
        sorted(? for ? in $numbers by $number@number); highest(? for ? in $numbers by $numbers@number); lowest($numbers)
        [? * k for ? in take($numbers, 3) for k in take($numbers@number, 3) if $flag@number]; first($lists + [[1]])
        (if $flag then $numbers else $numbers); [? for ? in $numbers by $flag@number]; ~[?.pips for ? in $roll.faces]
    """,
    "lists": """
        [$numbers, $numbers]; [$numbers@number for ? in $numbers]; sorted($lists); distinct($lists); ($lists - $lists)
    """,
    "Unit": """
        first($Units + [hero]); last([hero] + $Units); (if $flag then $Unit else $Unit); !first($Units); !$Cell.occupant
        !item($zone, $number); !named($Units, "Rat"); !(if $flag then none else $Unit); ~leader($Units)
    """,
    "Units": """
        [? for ? in $zone]; [? for ? in $zone if $flag@Unit]; ($zone + $zone); ($Units - [$Unit]); [$Unit]
        sorted(? for ? in $Units by $number@Unit); lowest(? for ? in $zone by $number@Unit); reversed($zone)
        take($zone, $number); skip($zone, 1); distinct($Units + $Units); ~(if $flag then $zone else $Units)
        ~weak; ~order; ~all_but($Units, $Unit); ~all_but($zone, hero); ~[? for ? in pile by ?.power]
    """,
    "zone": """
        reserve; field; $Player.hand; $Unit.bag; (if $flag then $zone else $zone); !first([mat]); ~pile; ~$Player.stash
    """,
    "Player": """
        next_player($Player); last(players); first(highest(? for ? in players by $number@Player)); ~chooser
        !item(players, $number)
    """,
    "Cell": "!cell(mat, $number, $number); ~first($Cells + cells(mat)); !$Unit.cell; ~last(cells(mat))",
    "Cells": "~neighbours($Cell); ~route($Cell, $Cell); !first(lines(mat, $number % 4)); ~[? for ? in $Cells by ?.row]",
    "roll": "~($roll + $roll); ~face($symbol, $number); ~sum(faces($die)); ~first(faces($die)); ~sum($roll.faces)",
    "die": "~(if $flag then $die else $die); !first(take([d3, fight], $number))",
    "symbol": "!item([hit, guard, pips], $number)",
    "Mood": "~last(Mood); ~max($Mood, $Mood); !item(Mood, $number); ~Mood.calm",
}

SIMPLEST = {
    "number": "0; 1; 2; 3; 5; -2; total; count(log)",
    "flag": "true; true; false; alarm",
    "text": '"a"; "b c"; ""',
    "numbers": "[1, 2]; (1..3); [3, 1, 3]; take(reversed(log), 3); (2..1)",
    "lists": "[[1], [1, 2]]; [1..2]",
    "Unit": "hero; first(field + reserve + [hero]); last([hero] + reserve)",
    "Units": "[u for u in reserve]; [u for u in field]; ~[u for u in pile]",
    "zone": "reserve; field; ~pile",
    "Player": "first(players); last(players)",
    "Cell": "cell(mat, 1, 1); cell(mat, 2, 2)",
    "Cells": "cells(mat)",
    "roll": "kept; blank",
    "die": "d3; fight",
    "symbol": "hit; pips",
    "Mood": "mood; very_cross",
}

SETTABLE = {
    "number": "total; $Unit.hp; $Player.score; $value",
    "flag": "alarm",
    "text": "note",
    "numbers": "$Unit.marks",
    "Unit": "hero",
}

STATEMENTS = """
    let ? = $number -> number; let ? = $Unit -> Unit; let ? = $numbers -> numbers; let ? = $zone -> zone
    let ? = $flag -> flag; let ? = $text -> text; let ? = $Player -> Player; let ?: list of Unit = $Units -> Units
    add $number to log; add $number to log; add take($numbers, 5) to log; subtract $number from log; set note to $text
    set $=number to $number % 50; add $number % 9 to $=number; subtract 1 from $=number; set $=flag to $flag
    set $=numbers to take($numbers, 6); add $number to $=numbers; set $=Unit to $Unit; add "." to $=text; say $text
    if $flag | $block; if $flag | $block | else | $block; if $flag | $block | else if $flag | $block | else | $block
    for ? in take($numbers, 3) | $block@number; for ? in $zone if $flag@Unit | $block@Unit
    for ? in players | $block@Player; repeat $number % 3 times | $block
    let ? = 0 | while ? < 2 and $flag |   add 1 to ? | $block
    let ? = 0 | take turns as p? from $Player until ? > 2 |   add 1 to ? |   add p?.seat to log | $block
    let ? = 0 | take turns as p? until ? > 3 |   add p?.seat + ? to log |   add 1 to ? | $block |   pass turn to $Player
    $do; $do; $do; $do; $stop; $stop; $own; $own; $own; if total is 7 and $flag |   end game won by $Player "Early."
    move $Unit to field; move $Unit to $zone; move $Units to $zone, on top; move $zone to $Player.hand
    deal $number from $zone to $zone; draw ? from $zone to $zone | if ? is not none |   add ?.hp to log
    peek $number from $zone as ? -> Units; if count(field) < 6 |   create Boss(power = $number) in field
    if count(reserve) > 1 and last(reserve) is not hero |   destroy last(reserve)
    reset $Unit; grant $ability($number) to $Unit; revoke $ability from $Units
    if running($phase) |   grant $ability($number) to $Unit, during $phase
    ask $Player for ? in $numbers + [1] -> number; ask $Player for ? in $Units + [hero] "Choose" -> Unit
    ask $Player for ? in $numbers, optional | if ? is not none |   add ? to log
    ask $Player for ? in $zone, if able | if ? is not none |   add ?.hp to log
    ask $Player for ? in 1..3, taking 1 to 2 -> numbers; ask $Player for ? in $zone, until done -> Units
    !ask $Player for ? in $numbers, unless forced -> number; ~ask $Player for ? in $Cells "{$text}", secretly -> Cell
    ~ask $Player for ? in $Units, taking $number, if able -> Units; ~ask $Player for ? in $lists, optional
    ~ask $Player for ? in [$zone, $zone] -> zone; ~ask $Player for ? in $roll.faces + [blank] -> roll
    ~ask $Player for ? in [$text, $text] -> text; ~ask $Player for ? in Mood -> Mood; !pass turn to $Player
    ~roll $die as ? -> roll; ~roll $number % 4 of $die as ?, secretly -> roll; ~roll [$die, d3] as ? -> roll
    ~pick ? from $Units + [hero] at random -> Unit; !pick ? from $numbers at random -> number; ~add $roll to kept
    ~shuffle pile; ~shuffle field; ~shuffle $Player.hand; !move $Units to mat; ~reveal $Units to $Player
    ~reveal $zone; !move $Unit to $Cell; !destroy $Units
    !draw ? from pile to $zone -> Unit; ~deal 2 from pile to $Player.stash; ~set mood to $Mood; !stop $event
    ~create Unit(name = $text, hp = $number) in $zone as ? -> Unit; !create Boss in $Cell; ~reset $Player
    ~repeat 20 times |   create Unit in pile as ? |   destroy ?
    ~shuffle pile; ~set order to $Units; ~set order to $zone; ~add $zone to order; ~do line_up($zone)
    ~do line_up($Units); ~do weigh($Units); ~for ? in $Units |   add ?.power to log; ~reset $Units
    ~create Unit in $zone as ? | add ?.hp to log; ~for ? in pile if $flag@Unit |   add $number@Unit % 9 to $=number
    ~for ? in $Units |   set ?.hp to $number@Unit % 9 |   if $flag@Unit |     set alarm to true
    ~let ? = none | if $flag |   set ? to $Unit | say "{?}"; ~let ? = [] | add $Cell to ? | say "{?}"
"""

# Enough is destroyed here for slots to be used again.
COMINGS_AND_GOINGS = """
    if count(field) < 9 |   create Boss in field; create Unit(hp = $number) in reserve as ? | set hero to ?
    repeat 40 times |   create Unit in reserve as ? |   destroy ?
    create Unit in field as ? | add ? to order | destroy ?
"""

ASKS = "ask $Player, if able; ask $Player, optional; ask $Player, until done; !ask $Player; ~ask $Player, unless forced"

CHECKS = """
invariant always
  expect $flag, "{$text}"
invariant changes: after $phase
  expect earlier($number) <= $number
invariant remembered: after $phase
  for ? in $Units + field + reserve + order + [hero]
    let was = [earlier($number@Unit), earlier(?.hp), earlier(count(?.bag)), count(earlier($Units@Unit))]
    let said = earlier("{?} {?.holder} {?.cell} {$text@Unit} {$flag@Unit} {has_ability(?, brave)}")
    expect earlier(?.power) is ?.power
invariant last: at end
  for ? in $Units
    expect $flag@Unit
possible luck: $flag
metric size = $number
strategy keen
  prefer $action by $number if $flag
board table
  show $zone by "{it.hp}"
  show $Units as "Some"
  show $roll
  bar $number of $number
  status $text
"""
