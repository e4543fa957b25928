"""No order of a Gearloc's choices gains unfairly. The full search is tests/benchmarks/turn_orders.py."""

from itertools import islice

import pytest

from tests.benchmarks.orders.positions import Position, asking, positions, probed
from tests.benchmarks.orders.survey import Survey

pytestmark = pytest.mark.slow

PLANTED = """variant "Planted" of "too_many_bones"

enum Planted: no_fault, split_attack, guard_adds_damage, free_plan, second_plan, no_reaction, die_stays_ready
option planted: Planted = no_fault

rule: modify attack_is_open to true if planted is split_attack

rule: instead of offer_up_hits if planted is split_attack
  do deal_hits(gearloc)

rule: after keep_guard if planted is guard_adds_damage and gearloc.rolled_hits > 0
  add 1 to gearloc.rolled_hits

rule: modify plan_cost to 0 if planted is free_plan and gearloc.rolled_hits > 0

rule: after hit_target if planted is second_plan
  set gearloc.planned to false

rule: after keep_guard if planted is no_reaction
  set gearloc.struck to []

rule: after use_skill if planted is die_stays_ready
  move skill to gearloc.skills

replace phase main
  do given_gearloc("Quillow", "B4") as hero
  do given_dummy("B1", hp = 30) as foe
  set hero.unit.backup to 4
  move [plan for plan in hero.unit.plans if plan.name is not "Plumb Shot"] to backup_plans
  do unit_turn(hero.unit)

rule: instead of roll_gearloc_dice
  let dart = named(gearloc.skills, "Pinning Dart")
  set dart.showing to face(hit, 2)
  set gearloc.rolled_skills to [dart]
  set gearloc.rolled_hits to 2
  set gearloc.rolled_guards to [1]
"""


@pytest.fixture(scope="module")
def planted_rules(tmp_path_factory):
    path = tmp_path_factory.mktemp("orders") / "planted.rules"
    path.write_text(PLANTED, encoding="utf-8")
    return probed(variants=(str(path),))


def faults_with(rules, planted):
    game = rules.with_options({"planted": planted}).start(1, 1)
    game.edit("set probing to true")
    game.choose("start")
    game.choose("attack Dummy")
    assert asking(game) == "resolve_roll"
    survey = Survey(most_steps=2000).add_all([Position("seed 1 turn 1 planted roll", game, before_roll=False)])
    assert survey.orders > 20
    return {fault for fault, _ in survey.faults}


def test_a_fair_turn_has_no_fault(planted_rules):
    assert not faults_with(planted_rules, "no_fault")


@pytest.mark.parametrize(
    ("planted", "fault"),
    [
        ("split_attack", "one roll makes two attacks"),
        ("guard_adds_damage", "a gain has no known cause"),
        ("free_plan", "a Backup Plan skill is used for nothing"),
        ("second_plan", "a second Backup Plan skill is used"),
        ("no_reaction", "a hit dodges a reaction"),
        ("die_stays_ready", "a die is used and stays ready"),
    ],
)
def test_a_planted_fault_is_found(planted_rules, planted, fault):
    assert fault in faults_with(planted_rules, planted)


def test_every_gain_in_a_sample_of_turns_has_a_fair_cause():
    survey = Survey(most_steps=150).add_all(islice(positions([probed()], first_seed=1), 40))
    assert not survey.faults
    assert survey.positions.total() >= 10 and survey.beaten
