"""Design invariants for all monster specs."""

from collections import defaultdict

import pytest

from game.content.registry import get_content, get_monster_spec
from game.content.schemas.effects import Damage, Status
from game.content.schemas.modifiers import Modifiers
from game.ui.core.colours import COLOURS

HOOKS = [name for name in Modifiers.__struct_fields__ if name.startswith(("on_", "each_"))]


def list_hostile_specs():
    return [spec for spec in get_content().monster.values() if not spec.peaceful]


def find_duplicates(key):
    groups = defaultdict(list)
    for spec in list_hostile_specs():
        groups[key(spec)].append(spec.id)
    return [ids for ids in groups.values() if len(ids) > 1]


def test_every_enemy_has_description_text():
    assert [spec.id for spec in list_hostile_specs() if not spec.text] == []


def test_enemy_glyphs_are_unique_in_16_colours():
    assert find_duplicates(lambda spec: (spec.glyph, COLOURS[spec.colour].ansi)) == []


def test_enemy_behaviours_are_unique():
    def get_effect_types(effects):
        return tuple((type(effect), getattr(effect, "status", "")) for effect in effects)

    def get_behaviour_key(spec):
        return (
            frozenset(spec.flags),
            frozenset(spec.bonus),
            frozenset(spec.resist),
            spec.element,
            spec.pack[1] > 1,
            tuple((speed > 100) - (speed < 100) for speed in (spec.speed, spec.attack_speed)),
            tuple(get_effect_types(getattr(spec, hook)) for hook in HOOKS),
            tuple(
                (a.aim, a.windup > 0, a.tracks, get_effect_types(a.effects)) for a in spec.abilities
            ),
            tuple(get_effect_types(phase.effects) for phase in spec.phases),
        )

    assert find_duplicates(get_behaviour_key) == []


def test_severe_effects_are_telegraphed():
    def is_severe(spec, effect):
        if isinstance(effect, Status):
            status = get_content().status[effect.status]
            return "helpless" in status.flags or bool(status.on_end)
        player_hp = 20 + 5 * spec.level
        return isinstance(effect, Damage) and (
            effect.percent > 0 or effect.get_amount_range(spec.level)[1] > player_hp * 0.3
        )

    for spec in list_hostile_specs():
        assert not any(is_severe(spec, e) for hook in HOOKS for e in getattr(spec, hook)), spec.id
        for ability in spec.abilities:
            if any(is_severe(spec, effect) for effect in ability.effects):
                assert ability.windup and ability.warns, (spec.id, ability.name)


def test_every_boss_has_a_second_phase_and_a_telegraphed_attack():
    for spec in list_hostile_specs():
        if spec.boss:
            assert spec.phases, spec.id
            assert any(ability.windup for ability in spec.abilities), spec.id


def test_ability_names_are_unique_and_phases_exist():
    for spec in list_hostile_specs():
        names = [ability.name for ability in spec.abilities]
        assert len(names) == len(set(names)), spec.id
        assert all(p <= len(spec.phases) for a in spec.abilities for p in a.phases), spec.id


def test_mummies_span_the_dungeon_and_can_all_be_outrun():
    mummies = [spec for spec in list_hostile_specs() if "mummy" in spec.tags]
    levels = sorted(spec.level for spec in mummies)
    assert (levels[0], levels[-1]) == (1, 24)
    assert all(spec.speed < 100 for spec in mummies)


@pytest.mark.parametrize("template", ["zombie", "skeleton", "simulacrum", "spectre"])
def test_template_keeps_damage_and_removes_abilities(template):
    base, templated = get_monster_spec("fire_dragon"), get_monster_spec(f"fire_dragon_{template}")
    assert templated.damage == base.damage
    assert base.abilities
    assert not templated.abilities
    assert "undead" in templated.tags
    assert templated.text != base.text
