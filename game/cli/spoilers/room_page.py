"""The spoiler guide's room page."""

from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from game.cli.spoilers.markdown import (
    MarkdownBlocks,
    add_table_of_contents,
    format_entry,
    format_table,
)
from game.content.registry import find_monster_spec, get_content
from game.content.schemas.environment import FixtureSpec
from game.content.schemas.rooms import MonsterRoomSpec, MonsterWeights, PlacementStep, RoomSpec
from game.core.floor_id import FloorId
from game.core.grammar import (
    add_indefinite_article,
    format_range,
    join_with_and,
    to_plural,
    to_sentence_case,
)
from game.descriptions.effects import describe_item_roll
from game.descriptions.formatting import add_label, format_paragraph, join_with_or
from game.mapgen.core.floor_ids import get_regions_by_floor
from game.mapgen.rooms.monster_rooms import compute_monster_percentages
from game.model.item_generation import to_id_tuple
from game.rules.naming import format_monster_name

SECTIONS = {
    "hidden": ("Hidden rooms", "Each lies behind a secret door, with a clue (`;`) nearby."),
    "monster": (
        "Monster rooms",
        "Each is full of sleeping monsters. Search at the door to listen.",
    ),
    "special": ("Special rooms", "Any item that a room needs is elsewhere on its floor."),
    "quest": ("Quest rooms", "Walk into the person there to talk."),
    "boss": ("Arenas and lairs", "The main dungeon's bosses, and the guardians of the runes."),
}


def render_region_table() -> str:
    rows = [
        (
            to_sentence_case(region.name),
            f"{region.branch}:{format_range(region.floors)}",
            format_range(region.depths),
            region.entrance.places if region.entrance else "",
            get_content().status[region.rule].text if region.rule else "",
        )
        for region in {region.id: region for region in get_regions_by_floor().values()}.values()
    ]
    return format_table(("Region", "Floors", "Depth", "Entrance", "Rule"), rows)


def render_room_page() -> MarkdownBlocks:
    blocks = []
    for kind, (title, preface) in SECTIONS.items():
        blocks += [f"## {title}", preface]
        for room in get_content().room.values():
            if room.kind == kind:
                blocks += [
                    _render_room_entry(room),
                    *(_render_monster_room_table(room.horde) if room.horde else ()),
                ]
    return add_table_of_contents(blocks)


def _render_room_entry(room: RoomSpec) -> str:
    registry = get_content()
    required_items = [registry.item[item].name for item in room.asks]
    required_items = [
        add_indefinite_article(name)
        if required_items.count(name) == 1
        else f"{required_items.count(name)} {to_plural(name)}"
        for name in dict.fromkeys(required_items)
    ]
    door = registry.terrain[room.door] if room.door else None
    terrain_spec = registry.terrain[room.floor]
    facts = format_paragraph(
        add_label("always on", room.always or ""),
        _format_depth_range(*room.depths),
        "at most one in a run" * room.once,
        f"its entrance is {add_indefinite_article(door.name)}"
        if door and door.solid and not door.looks_like
        else "",
        f"its ground is {terrain_spec.name}" if not terrain_spec.plain else "",
        f"it lies over {add_indefinite_article(registry.room[room.below].name)}"
        if room.below
        else "",
        add_label("the floor provides", join_with_and(required_items)),
        *(_describe_horde_extras(room.horde) if room.horde else ()),
        add_label("inside", "; ".join(dict.fromkeys(_describe_room_steps(room.place)))),
        *(add_label("solution", solution.text.removesuffix(".")) for solution in room.solutions),
    )
    return format_entry(room.name, [room.text, facts], room.text)


def _describe_horde_extras(horde: MonsterRoomSpec) -> tuple[str, str]:
    devices = [add_indefinite_article(get_content().fixture[key].name) for key in horde.exploits]
    return (
        add_label("its prize", describe_item_roll(horde.prize) if horde.prize else ""),
        add_label("outside", join_with_or(devices) if devices else ""),
    )


def _describe_room_steps(steps: tuple[PlacementStep, ...]) -> Iterator[str]:
    """Describe `steps`; one that is `at` a mark has the depths at which that mark has cells."""
    marking_steps = [s for step in steps for s in (step, *step.also) if s.mark and s.count != 0]
    for step in steps:
        ranges = [_format_depth_range(*s.depths) for s in marking_steps if s.mark == step.at]
        suffix = f" ({' or '.join(ranges)})" if ranges and all(ranges) else ""
        yield from (phrase + suffix for phrase in _describe_step(step))


def _describe_steps(steps: tuple[PlacementStep, ...]) -> list[str]:
    return [phrase for step in steps for phrase in _describe_step(step)]


def _describe_step(step: PlacementStep) -> Iterator[str]:
    """Yield a phrase for each entity that `step` and its nested steps place, excluding scenery."""
    phrases = [*_describe_direct_contents(step), *_describe_steps(step.also)]
    if choices := _describe_alternatives(step.one_of):
        phrases.append(" or ".join(choices))
    if not phrases:
        return
    qualifiers = [
        "for each square" * (step.each and step.count is None),
        f"on {step.percent:g}% of squares" if step.percent not in (None, 100) else "",
        f"{step.chance:g}% chance" if step.chance < 100 else "",
        f"on {step.places}" if step.places else "",
        _format_depth_range(*step.depths),
    ]
    qualifier_text = ", ".join(filter(None, qualifiers))
    for phrase in phrases:
        for number in (step.count, step.times, "many" if step.percent == 100 else None):
            if number not in (None, 1):
                times = number if isinstance(number, str) else format_range(number or 0)
                phrase = f"{times} × {phrase.removeprefix('a ').removeprefix('an ')}"
        yield f"{phrase} ({qualifier_text})" if qualifier_text else phrase


def _describe_alternatives(steps: tuple[PlacementStep, ...]) -> list[str]:
    """Describe each of `steps`, with its probability unless that depends on the floor."""
    weights = [step.weight for step in steps if not isinstance(step.weight, tuple)]
    has_fixed_weights = len(weights) == len(steps) and not any(
        s.places or _format_depth_range(*s.depths) for s in steps
    )
    percentages = (
        [f" ({100 * w / sum(weights):.3g}%)" for w in weights]
        if has_fixed_weights
        else [""] * len(steps)
    )
    descriptions = [join_with_and(_describe_steps((step,))) for step in steps]
    return [
        description + percentage
        for description, percentage in zip(descriptions, percentages, strict=True)
        if description
    ]


def _format_depth_range(min_depth: int, max_depth: int) -> str:
    if max_depth < 99:
        return (
            f"down to depth {max_depth}"
            if min_depth <= 1
            else f"at depth {format_range((min_depth, max_depth))}"
        )
    return f"from depth {min_depth}" if min_depth > 1 else ""


def _describe_direct_contents(step: PlacementStep) -> Iterator[str]:
    registry = get_content()
    fixtures = [registry.fixture[name] for name in to_id_tuple(step.feature)]
    notable = ["hidden " * step.hidden + spec.name for spec in fixtures if not _is_scenery(spec)]
    monsters = [format_monster_name(name) for name in to_id_tuple(step.monster)]
    contents_text = join_with_and([describe_item_roll(item_roll) for item_roll in step.holds])
    for names in filter(None, ([add_indefinite_article(name) for name in notable], monsters)):
        yield join_with_or(names) + (f" holding {contents_text}" if contents_text else "")
    if step.local:
        yield "a local monster"
    if step.item or step.item_class or step.loot:
        yield describe_item_roll(replace(step, chance=100)) + " for sale" * step.for_sale
    for terrain_spec in (registry.terrain[name] for name in to_id_tuple(step.terrain)):
        if terrain_spec.hazard or terrain_spec.stair:
            yield terrain_spec.name
    if step.field:
        yield registry.field[step.field].name


def _is_scenery(spec: FixtureSpec) -> bool:
    return spec.kind == "feature" and (
        spec.blocks or not (spec.offers or spec.trigger or spec.corpse)
    )


def _render_monster_room_table(horde: MonsterRoomSpec) -> MarkdownBlocks:
    """Return a table with one row for each sequence of floors that have the same monster
    probabilities.
    """
    floor_ids = [
        floor_id
        for floor_id in get_regions_by_floor()
        if compute_monster_percentages(horde.monsters, floor_id)
    ]

    def get_row_key(floor_id: str) -> tuple[str, str, str]:
        return (
            FloorId.parse(floor_id).branch,
            _format_percentages(horde.monsters, floor_id),
            _format_percentages(horde.bosses, floor_id),
        )

    rows = []
    for (branch, monster_shares, boss_shares), group in groupby(floor_ids, get_row_key):
        floors = [FloorId.parse(floor_id).number for floor_id in group]
        is_contiguous = floors[-1] - floors[0] == len(floors) - 1
        floor_label = (
            format_range((floors[0], floors[-1])) if is_contiguous else ", ".join(map(str, floors))
        )
        rows.append((f"{branch}:{floor_label}", monster_shares, boss_shares))
    count_text = format_range(horde.count) if horde.count else f"Up to {horde.cap}"
    return [format_table(("Floors", f"{count_text} monsters (%)", "Leader (%)"), rows)]


def _format_percentages(rows: tuple[MonsterWeights, ...], floor_id: str) -> str:
    weights = sorted(compute_monster_percentages(rows, floor_id).items(), key=lambda pair: -pair[1])
    registry = get_content()
    return ", ".join(
        f"{(find_monster_spec(registry, name) or registry.template[name]).name} {percentage:.0f}"
        for name, percentage in weights
        if percentage >= 0.5
    )
