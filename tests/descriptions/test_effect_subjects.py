"""Descriptions name the creature that an effect applies to, and the power that they assume."""

import pytest

from game.content.schemas import effects as fx
from game.content.schemas.modifiers import Modifiers
from game.descriptions.builds import describe_talent
from game.descriptions.contextual import describe_monster, describe_spell
from game.descriptions.modifiers import describe_hook
from tests.support.keyboard_harness import KeyboardHarness


@pytest.mark.parametrize(
    ("effect", "names_attacker"),
    [
        (fx.Damage(amount=2), True),
        (fx.Resource(resource="rage", amount=1), False),
        (fx.Recharge(item="storm_jar"), False),
        (fx.Refresh(), False),
    ],
)
def test_only_an_effect_on_the_attacker_names_the_attacker(effect, names_attacker):
    text = describe_hook(Modifiers(id="test", name="test", on_struck=(effect,)), "on_struck", 1)
    assert text.startswith("when hit in melee, to the attacker") == names_attacker


def test_taught_spell_states_the_power_of_its_numbers():
    expected_label = "Spark, 2 mana, at level 3 and full spell power"
    assert any(line.startswith(expected_label) for line in describe_talent("stormborn", 3))


def test_spell_description_includes_the_armour_penalty():
    harness = KeyboardHarness("plate_armour", role="knight", enemy=None)
    assert "Costs 5 mana." in describe_spell(harness.world, "spark")


def test_immobile_monster_has_no_step_duration():
    harness = KeyboardHarness("dagger", role="knight", enemy="yog_dzewa")
    text = " ".join(describe_monster(harness.world, harness.enemy))
    assert "An attack takes it" in text and "A step takes it" not in text
