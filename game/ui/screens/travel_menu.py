"""Destination menus: floors, remembered landmarks and visible objects."""

from functools import partial

from game.autoplay.landmarks import (
    Landmark,
    format_bearing,
    get_remembered_entity_name,
    is_branch_entrance,
)
from game.autoplay.travel import find_floor_routes
from game.content.registry import get_item_class
from game.core.geometry import Point, compute_distance
from game.ecs.world import PLAYER_ID, World
from game.model.floor import Floor
from game.rules.player_knowledge import get_visible_monsters
from game.ui.hud.cell_description import (
    describe_sighting,
    is_corpse_landmark,
    list_visible_landmarks,
    summarize_cell,
)
from game.ui.hud.monster_list import format_monster_group
from game.ui.screens.examine import ExamineScreen
from game.ui.screens.game_controller import GameController, TravelTarget
from game.ui.widgets.menu import Menu, MenuEntry, assign_hotkeys
from game.ui.widgets.prompts import FilterMenu
from game.ui.widgets.text import Text


def _show_destination_menu(
    controller: GameController, title: str, entries: list[MenuEntry]
) -> None:
    """Show `entries`, preceded by any interrupted travel target so that Enter resumes it."""
    if travel_target := controller.travel_target:
        label = [("Go on to ", "grey"), (travel_target.name, "white")]
        entries = [MenuEntry(label, partial(controller.start_travel, travel_target)), *entries]
    controller.stack.push(FilterMenu(title, entries))


def show_floor_menu(controller: GameController) -> None:
    game, floor_cache = controller.game, controller.auto_runner.floor_cache
    entries = [
        MenuEntry(
            [
                (f"{floor_id:12}", "white"),
                (
                    floor_cache.get_floor(floor_id).title
                    if floor_id in game.stored_floors
                    else "not visited",
                    "grey",
                ),
            ],
            partial(controller.start_travel, TravelTarget(floor_id, floor_id)),
        )
        for floor_id, stairs in find_floor_routes(game, floor_cache).items()
        if stairs
    ]
    if entries or controller.travel_target:
        _show_destination_menu(controller, "Travel to which floor?", entries)
    else:
        controller.show_message("You know of no way off this floor yet.")


def show_landmark_menu(controller: GameController) -> None:
    """Show one entry per landmark name and floor, targeting the nearest. Scenery is listed last."""
    world, player_position, floor_cache = (
        controller.world,
        controller.world.get_position(PLAYER_ID),
        controller.auto_runner.floor_cache,
    )
    object_entries: list[MenuEntry] = []
    scenery_entries: list[MenuEntry] = []
    for floor in floor_cache.list_floors():
        landmarks_by_name: dict[str, list[Landmark]] = {}
        floor_landmarks = [
            landmark
            for landmark in floor_cache.get_landmarks(floor)
            if not is_corpse_landmark(floor, landmark)
        ]
        if floor is world.floor:
            floor_landmarks.sort(
                key=lambda landmark: compute_distance(player_position, landmark.position)
            )
        else:  # `show_floor_menu` covers ordinary stairs
            floor_landmarks = [
                landmark
                for landmark in floor_landmarks
                if landmark.kind != "stairs" or is_branch_entrance(floor, landmark.position)
            ]
        for landmark in floor_landmarks:
            landmarks_by_name.setdefault(landmark.name, []).append(landmark)
        for landmark, *others in landmarks_by_name.values():
            location_text = (
                format_bearing(player_position, landmark.position)
                if floor is world.floor
                else floor.floor_id
            )
            count_suffix = f" (+{len(others)} more)" * bool(others)
            label = [
                (f"{location_text:9} ", "grey"),
                (landmark.name, "white"),
                (count_suffix, "grey"),
            ]
            travel_target = TravelTarget(
                f"{landmark.name} on {floor.floor_id}", floor.floor_id, landmark.position
            )
            entry = MenuEntry(
                label,
                partial(controller.start_travel, travel_target),
                detail=partial(_describe_landmark, world, floor, landmark),
                tags=_get_search_tags(floor, landmark),
            )
            (scenery_entries if landmark.kind == "other" else object_entries).append(entry)
    _show_destination_menu(controller, "Travel to what?", object_entries + scenery_entries)


def _describe_landmark(world: World, floor: Floor, landmark: Landmark) -> list[str]:
    """Return the detail text for `landmark`, so that shop items can be compared in the menu."""
    if landmark.kind == "stairs":
        return [floor.exits[landmark.position].warning]
    matching_sightings = [
        s
        for s in floor.remembered_entities.get(landmark.position, ())
        if get_remembered_entity_name(world, s) == landmark.name
    ]
    return describe_sighting(world, matching_sightings[0]) if matching_sightings else []


def _get_search_tags(floor: Floor, landmark: Landmark) -> str:
    """Return extra search terms for `landmark`, such as "weapon", "shop" or "D:3"."""
    sightings = (
        floor.remembered_entities.get(landmark.position, ())
        if landmark.kind in ("item", "ware", "prize")
        else ()
    )
    class_names = [get_item_class(sighting.item.id).name for sighting in sightings if sighting.item]
    return " ".join([floor.floor_id, *class_names, "shop" * (landmark.kind == "ware")])


def show_visible_objects_menu(controller: GameController) -> None:
    world, player_position = controller.world, controller.world.get_position(PLAYER_ID)
    rows: list[tuple[Text, Point]] = [
        (format_monster_group(world, [monster]), world.get_position(monster))
        for monster in get_visible_monsters(world)
    ]
    rows += [
        (
            [(m.name, "white"), (f", {format_bearing(player_position, m.position)}", "grey")],
            m.position,
        )
        for m in list_visible_landmarks(world)
        if not is_corpse_landmark(world.floor, m)
    ]
    entries = [
        MenuEntry(
            label,
            partial(_open_examine_screen, controller, position),
            detail=partial(summarize_cell, controller.game, position),
        )
        for label, position in rows
    ]
    if entries:
        controller.stack.push(Menu("In view", assign_hotkeys(entries), detail_rows=3))
    else:
        controller.show_message("There is nothing of note in view.")


def _open_examine_screen(controller: GameController, position: Point) -> None:
    controller.stack.push(ExamineScreen(controller, position))
