"""Text gives the facts first, once, and in one form."""

import re

import pytest

from game.content.registry import get_content
from game.content.schemas import effects as fx
from game.content.schemas.dialogue import Offer
from game.core.grammar import to_plural_verb, to_third_person
from game.ecs.events import Noise
from game.ecs.world import PLAYER_ID
from game.effects.context import EffectContext
from game.effects.dispatch import apply_effects
from game.model.item_generation import to_id_tuple
from game.rules.status_effects import apply_status
from game.systems.base import dispatch_pending_events
from game.ui.screens.role_select import _describe_role
from game.ui.widgets.text import to_plain_text
from tests.support.combat_fixture import CombatFixture
from tests.support.content_walker import iter_content_values
from tests.support.map_fixture import MapFixture
from tests.support.ui_driver import UiDriver


@pytest.mark.parametrize("role_id", get_content().role)
def test_role_description_gives_the_flavour_text_last(role_id):
    role = get_content().role[role_id]
    *rule_texts, last_text = map(to_plain_text, _describe_role(role_id))
    assert last_text == role.text
    assert get_content().spell[role.ability].text not in " ".join(rule_texts)


def test_equipping_logs_the_change():
    arena = MapFixture(role="knight")
    arena.player.strength = 20
    arena.give_item("leather_armour")
    assert re.search(r"Armour 0 → 0-\d", UiDriver(arena.game).read_unwrapped_text("wa"))


def test_every_reward_from_a_character_is_named_before_it_is_chosen():
    unnamed_rewards = [
        path
        for path, offer in iter_content_values()
        if isinstance(offer, Offer) and path.startswith("content.monster")
        for effect in offer.effects
        if isinstance(effect, fx.Drop) and effect.give and len(to_id_tuple(effect.loot.item)) > 1
    ]
    assert unnamed_rewards == []


def test_damage_from_every_fixture_and_field_names_its_source_and_amount():
    content, texts = get_content(), []
    for spec in (*content.fixture.values(), *content.field.values()):
        arena = CombatFixture()
        effects = tuple(effect for effect in spec.effects if isinstance(effect, fx.Damage))
        apply_effects(EffectContext(arena.world, None, (8, 5), 10, spec.name), effects)
        for message in arena.world.run.log:
            if message.template_id == "damage.player":
                texts.append(message.text)
                assert re.fullmatch(rf"{spec.name} \w+ you \(\d+\)\.", message.text, re.IGNORECASE)
    assert len(texts) > 3


def test_monsters_that_wake_together_are_counted():
    arena = MapFixture()
    for y in range(3, 8):
        arena.spawn_monster("kobold", (12, y), asleep=True)
    arena.world.emit_event(Noise((12, 5), 5))
    dispatch_pending_events(arena.world)
    assert "5 kobolds wake." in UiDriver(arena.game).read_unwrapped_text()


def test_every_status_phrase_converts_back_to_the_plural():
    phrases = [spec.begins for spec in get_content().status.values() if spec.begins]
    assert [
        p for p in phrases if to_plural_verb(to_third_person(p.rstrip(".!"))) != p.rstrip(".!")
    ] == []


def test_no_ability_repeats_the_message_of_its_status():
    content = get_content()
    repeated_ids = [
        spec.id
        for spec in content.monster.values()
        for ability in spec.abilities
        for effect in ability.effects
        if isinstance(effect, fx.Status)
        and (phrase := content.status[effect.status].begins.rstrip(".!"))
        and (effect.on == "self" or ability.aim == "self")
        and ability.says.rstrip(".!") == to_third_person(phrase)
    ]
    assert repeated_ids == []


def test_inscription_is_logged_once_and_again_on_request():
    arena = MapFixture()
    arena.spawn_fixture("sign", (9, 5), detail="Keep out.")
    driver = UiDriver(arena.game)
    driver.send_keys("lhlhl")
    assert arena.log_text.count("Keep out.") == 1
    driver.send_keys("g")
    assert arena.log_text.count("Keep out.") == 2


def test_secret_doors_of_a_floor_make_one_journal_line():
    arena = MapFixture("####### #.#S#.# #.S@S.# #######")
    screen_text = UiDriver(arena.game).read_unwrapped_text("sJ")
    assert "D:1: 3 secret doors" in screen_text and "A secret door in" not in screen_text


def test_hazard_death_is_in_one_tense():
    arena = MapFixture("#### #@=# ####")
    apply_status(arena.world, PLAYER_ID, "levitating", 2)
    UiDriver(arena.game).send_keys("ly...")
    assert arena.log_text.endswith("You stop floating. You drop into the lava. You die.")


def test_unbound_key_is_named_in_its_own_case():
    assert "The key ж does nothing." in UiDriver(MapFixture().game).read_unwrapped_text("ж")
