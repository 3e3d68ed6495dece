"""Post-run reports: unused survival items and missed hidden rooms."""

from collections import Counter
from typing import Any

from msgspec.structs import replace

from game.actions.use import get_item_power
from game.autoplay.floor_cache import FloorCache
from game.content.registry import get_content
from game.content.schemas.effects import (
    Cure,
    Damage,
    Effects,
    Field,
    Heal,
    Leap,
    Place,
    Push,
    Status,
    Summon,
    Teleport,
    iter_nested_effects,
)
from game.core.grammar import join_with_and, to_sentence_case
from game.descriptions.effects import describe_effects
from game.ecs.components import Fixture, GroundItem, Inventory, Position
from game.ecs.world import PLAYER_ID, World
from game.engine.game import Game
from game.engine.serialization import deserialize_floor
from game.model.floor import Floor, Room
from game.model.items import Item
from game.model.terrain import get_terrain_table
from game.rules.item_stats import get_current_charges
from game.rules.naming import format_item_name
from game.rules.player_knowledge import is_item_identified
from game.ui.core.frame import Frame
from game.ui.core.input import Key, Mouse
from game.ui.core.screen import Screen
from game.ui.hud.layout import get_map_area
from game.ui.render.map_renderer import MapRenderer
from game.ui.render.render_state import Overlay
from game.ui.render.render_state_builder import build_inactive_floor_state
from game.ui.widgets.pager import Pager
from game.ui.widgets.text import Text, draw_row, format_key_hints, wrap_text

SURVIVAL_EFFECT_TYPES = Heal | Cure | Teleport | Leap | Push | Summon | Status | Damage | Field


def _get_survival_effects(item: Item) -> Effects:
    """Return the effects of `item` if they can heal or move the player or harm an enemy.

    The effects of a fixture that it places, such as a plant, also count.
    """
    if item.spec.charges and not get_current_charges(item):
        return ()
    for power in filter(None, (item.spec.use, item.spec.lands)):
        placed_fixtures = [
            get_content().fixture[e.fixture] for e in power.effects if isinstance(e, Place)
        ]
        for effects in (power.effects, *(fixture.effects for fixture in placed_fixtures)):
            if any(
                isinstance(effect, SURVIVAL_EFFECT_TYPES) for effect in iter_nested_effects(effects)
            ):
                return effects
    return ()


def list_unused_survival_items(world: World) -> list[Item]:
    """Return the carried items that have survival effects: those that heal or teleport first."""
    items = world.get_component(PLAYER_ID, Inventory).items.values()
    return sorted(filter(_get_survival_effects, items), key=_is_rescue_item, reverse=True)


def _is_rescue_item(item: Item) -> bool:
    effects = iter_nested_effects(_get_survival_effects(item))
    return any(isinstance(effect, Heal | Teleport) for effect in effects)


def create_unused_items_screen(world: World) -> Pager:
    rows: list[Text] = []
    for item in list_unused_survival_items(world):
        identified_suffix = "" if is_item_identified(world, item.id) else f": {item.spec.name}"
        level = get_item_power(world, item)
        rows += [
            [
                (to_sentence_case(format_item_name(world, item)), "white"),
                (identified_suffix, "yellow"),
            ],
            f"  {to_sentence_case(describe_effects(_get_survival_effects(item), level))}.",
        ]
    return Pager("Left unused", rows)


def list_missed_rooms(game: Game) -> list[tuple[Floor, Room]]:
    floors = FloorCache(game).list_floors()
    return [
        (f, room) for f in floors for room in f.rooms if room.kind == "hidden" and not room.entered
    ]


def format_room_title(floor: Floor, room: Room) -> str:
    spec = get_content().room.get(room.id)
    is_door_found = any(not floor.get_remembered_terrain(door).solid for door in room.doors)
    name = spec.name if spec else room.id.replace("_", " ")
    return f"{floor.floor_id}: {name}{' (found, but not entered)' * is_door_found}"


def _list_room_items(game: Game, floor: Floor, room: Room) -> list[str]:
    """Return the identified names of the items in `room`, on the floor or in containers."""
    world, room_mask = game.world, floor.create_mask(())
    room_mask[room.rect.slices] = True
    entities: list[list[Any]]
    if floor is world.floor:
        entities = [list(world.get_all_components(entity)) for entity, _ in world.query(Position)]
    else:
        entities = [
            components
            for _, components in deserialize_floor(game.stored_floors[floor.floor_id]).entities
        ]
    counts: Counter[str] = Counter()
    for components in entities:
        if any(
            isinstance(component, Position) and room_mask.item(component.point)
            for component in components
        ):
            items = [
                component.item for component in components if isinstance(component, GroundItem)
            ]
            items += [
                i
                for component in components
                if isinstance(component, Fixture)
                for i in component.contents
            ]
            for item in items:
                counts[item.spec.name] += item.count
    return [name + f" (x{count})" * (count > 1) for name, count in counts.items()]


class MissedRoomScreen(Screen):
    """Shows a floor as the player remembers it, with one hidden room revealed."""

    is_opaque = True

    def __init__(self, game: Game, floor: Floor, room: Room) -> None:
        self.room, self.map_renderer = room, MapRenderer()
        render_state = build_inactive_floor_state(floor, game.world.run.appearances)
        terrain, room_mask = render_state.terrain.copy(), floor.create_mask(())
        room_mask[room.rect.slices] = True
        terrain[room_mask] = get_terrain_table().apparent_code[floor.terrain[room_mask]]
        self.render_state = replace(render_state, terrain=terrain, visible=room_mask)
        item_names = join_with_and(_list_room_items(game, floor, room))
        self.caption = [
            (f"{format_room_title(floor, room)}. Its door is marked.", "white"),
            (f" Inside: {item_names}." * bool(item_names), "gold"),
        ]

    def draw(self, frame: Frame) -> None:
        door_labels = dict.fromkeys(self.room.doors, ("+", "yellow"))
        overlay = Overlay(
            cursor=(self.room.doors or [self.room.rect.centre])[0], labels=door_labels
        )
        self.map_renderer.draw(frame, get_map_area(frame), self.render_state, overlay)
        for row, line in enumerate(wrap_text(self.caption, frame.width)):
            draw_row(frame, row, line)
        draw_row(frame, frame.height - 1, format_key_hints(("Esc", "back")))

    def handle_key(self, key: Key) -> None:
        if key.name in ("enter", "space"):
            self.close()

    def handle_mouse(self, mouse: Mouse) -> None:
        if mouse.action in ("click", "right_click"):
            self.close()
