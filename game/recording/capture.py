"""Captures what the player can see of a `World`."""

from functools import partial

from game.content.registry import get_content, get_monster_spec
from game.descriptions.appearance import (
    Renderable,
    build_creature_renderables,
    create_remembered_renderable,
)
from game.ecs.components import Creature, Health, Inventory, Player, StatusEffects
from game.ecs.world import PLAYER_ID, World
from game.model.terrain import get_terrain_table
from game.recording.effects import capture_effects
from game.recording.frames import (
    HEALTH_SCALE,
    MAX_RECORDED_MESSAGES,
    RecordedField,
    RecordedFrame,
    RecordedMessage,
    RecordedObjects,
    RecordedSprite,
    Scene,
)
from game.rules.naming import format_item_name
from game.rules.player_knowledge import get_visible_monsters
from game.rules.stats import get_max_hp, get_max_mana, get_stats
from game.rules.telegraphs import get_telegraphed_cells


def capture_frame(world: World) -> RecordedFrame:
    """Return the player's view of `world`. It shares no mutable state with `world`."""
    floor, run = world.floor, world.run
    field_masks = {
        field_id: mask
        for field_id, strength in floor.fields.items()
        if (mask := (strength > 0) & floor.visible).any()
    }
    grids = {
        "terrain": floor.memory,
        "visible": floor.visible,
        "searched": floor.searched,
        "tints": floor.tints,
    } | {f"field {field_id}": mask for field_id, mask in field_masks.items()}
    log = run.log[-MAX_RECORDED_MESSAGES:]
    return RecordedFrame(
        run.turn,
        _capture_scene(world, tuple(map(_capture_field, field_masks))),
        {name: grid.tobytes() for name, grid in grids.items()},
        world.get_cached(
            _capture_objects,
            (dict(floor.remembered_entities), len(run.identified)),
            partial(_capture_objects, world),
        ),
        world.get_cached(
            RecordedMessage,
            log,
            lambda: tuple(RecordedMessage(m.text, m.tone, m.turn) for m in log),
        ),
    )


def _capture_scene(world: World, fields: tuple[RecordedField, ...]) -> Scene:
    floor, content, position = world.floor, get_content(), world.get_position(PLAYER_ID)
    player, inventory = (
        world.get_component(PLAYER_ID, Player),
        world.get_component(PLAYER_ID, Inventory),
    )
    monsters = get_visible_monsters(world)
    creatures = {
        world.get_position(monster): world.get_component(monster, Creature) for monster in monsters
    }
    renderables = build_creature_renderables(world)
    player_renderable = renderables.pop(position)
    # An order that is stable while they move keeps `Scene.monsters` out of most deltas.
    cells = sorted(renderables, key=lambda cell: (renderables[cell].entity, cell))
    equipped_items = [inventory.items[letter] for letter in inventory.equipped]
    statuses = [content.status[s] for s in world.get_component(PLAYER_ID, StatusEffects).statuses]
    return Scene(
        floor_id=floor.floor_id,
        floor_title=floor.title,
        palette=floor.palette,
        size=(floor.width, floor.height),
        terrain_ids=tuple(get_terrain_table().ids),
        fields=fields,
        player=_capture_sprite(player_renderable),
        position=position,
        monsters=tuple(_capture_sprite(renderables[cell], creatures.get(cell)) for cell in cells),
        monster_positions=tuple(cells),
        monster_health=tuple(
            int(renderables[cell].hp_fraction * HEALTH_SCALE + 1e-6) for cell in cells
        ),
        telegraphed_cells=tuple(get_telegraphed_cells(world)),
        effects=tuple(capture_effects(world, monsters)),
        role=content.role[world.run.role].name,
        level=world.get_component(PLAYER_ID, Creature).level,
        hp=max(world.get_component(PLAYER_ID, Health).hp, 0),
        max_hp=get_max_hp(world, PLAYER_ID),
        mana=player.mana if player.spells else 0,
        max_mana=get_max_mana(world) if player.spells else 0,
        strength=get_stats(world, PLAYER_ID).strength,
        gold=player.gold,
        statuses=tuple((spec.name, spec.colour) for spec in statuses),
        equipment=world.get_cached(
            _capture_scene,
            (equipped_items, len(world.run.identified)),
            lambda: tuple(format_item_name(world, item) for item in equipped_items),
        ),
        end_cause=world.run.end_cause,
    )


def _capture_field(field_id: str) -> RecordedField:
    spec = get_content().field[field_id]
    return RecordedField(field_id, spec.glyph, spec.colour, spec.spreads, spec.force == "fire")


def _capture_objects(world: World) -> RecordedObjects:
    appearances, identified = world.run.appearances, world.run.identified
    return {
        position: tuple(
            _capture_sprite(
                create_remembered_renderable(sighting, appearances, identified),
                is_item=sighting.item is not None,
                price=sighting.price,
            )
            for sighting in sightings
        )
        for position, sightings in world.floor.remembered_entities.items()
        if sightings
    }


def _capture_sprite(
    renderable: Renderable, creature: Creature | None = None, is_item: bool = False, price: int = 0
) -> RecordedSprite:
    return RecordedSprite(
        renderable.glyph,
        renderable.colour,
        renderable.sprite,
        renderable.tinted,
        renderable.status_icon,
        renderable.dimmed,
        is_item,
        get_monster_spec(creature.kind).name if creature else "",
        bool(creature and get_monster_spec(creature.kind).boss),  # not a monster room's leader
        renderable.entity,
        price,
        renderable.is_dead,
    )
