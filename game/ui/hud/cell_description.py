"""Descriptions of map cells for the examine cursor."""

from game import descriptions
from game.autoplay.cost_map import find_known_monster_rooms
from game.autoplay.landmarks import Landmark, get_remembered_entity_name, list_landmarks
from game.content.messages import render_template
from game.content.registry import get_content, get_monster_spec
from game.core.geometry import Point, compute_distance
from game.core.grammar import join_with_and, to_sentence_case
from game.descriptions.appearance import describe_awareness
from game.descriptions.formatting import format_frequency
from game.ecs.components import Creature, Health
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID, World
from game.engine.game import Game
from game.model.floor import Floor, RememberedEntity
from game.model.items import Item
from game.model.terrain import UNKNOWN_TERRAIN
from game.rules.combat import (
    compute_hit_chance,
    compute_max_melee_damage,
    preview_strike,
)
from game.rules.damage import is_damage_immune
from game.rules.inscriptions import get_read_inscription
from game.rules.player_knowledge import is_cell_visible, is_creature_visible
from game.rules.stats import get_max_hp, get_stats
from game.rules.telegraphs import get_telegraphed_cells
from game.ui.hud.status_bar import format_status_effects
from game.ui.widgets.text import Line, Text, format_heading, insert_blank_lines


def get_visible_monster_at(world: World, position: Point) -> int | None:
    """Return the monster at `position` if the player can perceive it, else None."""
    entity = world.creature_by_position.get(position)
    return entity if entity and entity != PLAYER_ID and is_creature_visible(world, entity) else None


def describe_player_attack(world: World, monster: int, missile: Item | None = None) -> str:
    """Return the player's hit chance and damage range against `monster` as a sentence."""
    if is_damage_immune(world, monster):
        return "You cannot harm it now."
    preview = preview_strike(world, PLAYER_ID, monster, missile)
    strike_count = 1 if missile else get_stats(world, PLAYER_ID).strike_count
    count_text = f", {strike_count} blows" * (strike_count > 1)
    damage_text = descriptions.contextual.format_strike_damage(world, monster, preview, missile)
    return f"You hit {preview.hit_chance:.0%} for {damage_text}{count_text}."


def summarize_monster(world: World, monster: int) -> list[Line]:
    spec, stats = (
        get_monster_spec(world.get_component(monster, Creature).kind),
        get_stats(world, monster),
    )
    health_text = f"{world.get_component(monster, Health).hp}/{get_max_hp(world, monster)} HP"
    speed_ratio = get_stats(world, PLAYER_ID).move_ticks / stats.move_ticks
    speed_text = "as fast as you" if speed_ratio == 1 else f"{speed_ratio:.2g}x your speed"
    speed_text = "cannot move" if "pinned" in stats.flags else speed_text
    ability_names = ", ".join(ability.name.replace("_", " ") for ability in spec.abilities)
    status_line = [
        (to_sentence_case(spec.name), spec.colour),
        (f", {describe_awareness(world, monster)}, {health_text}, {speed_text}.", "white"),
        *format_status_effects(world, monster),
    ]
    if world.get_component(monster, Creature).faction != "hostile":
        has_dialogue = spec.talk or spec.offers
        return [
            status_line,
            [("Step this way to talk." if has_dialogue else "It means you no harm.", "grey")],
        ]
    combat_text = describe_player_attack(world, monster)
    if max_damage := compute_max_melee_damage(world, monster, PLAYER_ID):
        attack_rate_text = f", {format_frequency(stats.attack_ticks)}" * (
            stats.attack_ticks != TICKS_PER_TURN
        )
        combat_text += (
            f" It hits {compute_hit_chance(world, monster, PLAYER_ID):.0%} "
            f"for up to {max_damage}{attack_rate_text}."
        )
    return [
        status_line,
        [
            (combat_text, "grey"),
            (f" Abilities: {ability_names}." if ability_names else "", "yellow"),
        ],
    ]


def _get_visible_fields(world: World, position: Point) -> list[str]:
    is_visible = is_cell_visible(world, position)
    return [
        field
        for field, strength in world.floor.fields.items()
        if is_visible and strength.item(position)
    ]


def _is_closed_portal(floor: Floor, position: Point) -> bool:
    return floor.get_remembered_terrain(position).stair == "portal" and position not in floor.exits


def _get_terrain_text(floor: Floor, position: Point) -> str:
    if _is_closed_portal(floor, position):
        return "It leads nowhere now."
    return floor.get_remembered_terrain(position).text


def describe_terrain(game: Game, position: Point) -> str:
    floor = game.world.floor
    terrain_spec = floor.get_remembered_terrain(position)
    if terrain_spec.stair and position in floor.exits:
        return f"{terrain_spec.name}, to {game.resolve_destination(floor.exits[position])}"
    if _is_closed_portal(floor, position):
        return f"closed {terrain_spec.name}"
    if any(position in room.doors for room in find_known_monster_rooms(floor)):
        return f"{terrain_spec.name}, with the din of a crowd behind it"
    return terrain_spec.name + " (searched)" * bool(
        terrain_spec.solid and floor.searched.item(position)
    )


def describe_sighting(world: World, sighting: RememberedEntity) -> list[str]:
    if sighting.item:
        return descriptions.contextual.describe_item(world, sighting.item)
    return descriptions.contextual.describe_fixture(world, sighting.fixture) or [""]


def summarize_cell(game: Game, position: Point) -> list[Line]:
    """Return at most two paragraphs describing the cell at `position`."""
    world, floor = game.world, game.world.floor
    if monster := get_visible_monster_at(world, position):
        return summarize_monster(world, monster)
    if not floor.contains_point(position) or floor.memory.item(position) == UNKNOWN_TERRAIN:
        return [[("You have not seen that square.", "grey")]]
    sightings = floor.remembered_entities.get(position, ())
    names = ["you"] * (position == world.get_position(PLAYER_ID))
    names += [get_content().field[field].name for field in _get_visible_fields(world, position)]
    names += [get_remembered_entity_name(world, sighting) for sighting in sightings[:-4:-1]]
    names += [f"{len(sightings) - 3} more"] * (len(sightings) > 3)
    text = (
        f"{join_with_and(names)}; {describe_terrain(game, position)}"
        if names
        else describe_terrain(game, position)
    )
    text += "." if floor.visible.item(position) else " (out of sight)."
    if position in get_telegraphed_cells(world):
        return [
            [(to_sentence_case(text), "white")],
            [(render_template("autoplay.telegraphed", {}), "red")],
        ]
    floor_exit = floor.exits.get(position) if floor.get_remembered_terrain(position).stair else None
    note = (
        (floor_exit and floor_exit.warning)
        or get_read_inscription(world, position)
        or (
            describe_sighting(world, sightings[-1])[0]
            if sightings
            else _get_terrain_text(floor, position)
        )
    )
    return [[(to_sentence_case(text), "white")], [(note, "grey")]]


def describe_cell(game: Game, position: Point) -> list[Text]:
    """Return the full description of everything known at `position`."""
    world, floor = game.world, game.world.floor
    sections: list[tuple[str, list[str]]] = []
    if monster := get_visible_monster_at(world, position):
        name = get_monster_spec(world.get_component(monster, Creature).kind).name
        sections.append((name, descriptions.contextual.describe_monster(world, monster)))
    for sighting in reversed(floor.remembered_entities.get(position, ())):
        sections.append(
            (get_remembered_entity_name(world, sighting), describe_sighting(world, sighting))
        )
    for field in _get_visible_fields(world, position):
        sections.append((get_content().field[field].name, [get_content().field[field].text]))
    if not floor.contains_point(position) or floor.memory.item(position) == UNKNOWN_TERRAIN:
        sections.append(("unseen", ["You have not seen that square."]))
    elif not sections or not floor.get_remembered_terrain(position).plain:
        floor_exit = (
            floor.exits.get(position) if floor.get_remembered_terrain(position).stair else None
        )
        sections.append(
            (
                describe_terrain(game, position),
                [
                    _get_terrain_text(floor, position),
                    floor_exit.warning if floor_exit else "",
                ],
            )
        )
    blocks = [
        [format_heading(to_sentence_case(name)), *insert_blank_lines(filter(None, texts))]
        for name, texts in sections
    ]
    return [text for block in blocks for text in ("", *block)][1:]


def list_visible_landmarks(world: World) -> list[Landmark]:
    """Return the visible landmarks other than people, nearest first."""
    floor, player_position = world.floor, world.get_position(PLAYER_ID)
    visible_landmarks = [
        landmark
        for landmark in list_landmarks(world, floor)
        if floor.visible.item(landmark.position)
    ]
    # People are listed as creatures.
    visible_landmarks = [landmark for landmark in visible_landmarks if landmark.kind != "person"]
    return sorted(
        visible_landmarks, key=lambda landmark: compute_distance(player_position, landmark.position)
    )


def is_corpse_landmark(floor: Floor, landmark: Landmark) -> bool:
    """Return whether `landmark` is only corpses, which are too numerous to list."""
    return landmark.kind == "other" and all(
        get_content().fixture[s.fixture].corpse
        for s in floor.remembered_entities[landmark.position]
        if s.fixture
    )
