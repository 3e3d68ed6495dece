"""Converts the events of a command into the cues that the player can hear."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from game.content.registry import get_content, get_monster_spec
from game.content.schemas.sounds import SoundTrigger
from game.core.geometry import Point, compute_distance
from game.ecs import events
from game.ecs.components import AI, Creature, Inventory, Player, StatusEffects
from game.ecs.world import PLAYER_ID, World
from game.model import commands
from game.model.items import Item
from game.rules.player_knowledge import is_creature_visible, is_item_identified
from game.rules.search import find_adjacent_unentered_room, list_audible_occupants

HEARING_RADIUS = 12  # with line of sight
MUFFLED_RADIUS = 5  # without it
MUFFLED_GAIN = 0.5
MAX_PAN = 0.8

Subject = tuple[str, ...]  # ids and tags, the most specific first


class Cue(Struct, frozen=True):
    """Something audible. `game.audio.mixer` chooses its sound."""

    trigger: SoundTrigger
    subject: Subject = ()
    gain: float = 1
    pan: float = 0  # -1 is left and 1 is right


class _CreatureSnapshot(Struct, frozen=True):
    creature: Creature
    position: Point
    is_hunting: bool


class CueBuilder:
    """Create one before a command: its events may name creatures that it deletes."""

    def __init__(self, world: World, command: commands.Command) -> None:
        self._world, self._command = world, command
        self._gold = world.get_component(PLAYER_ID, Player).gold
        self._statuses = list(world.get_component(PLAYER_ID, StatusEffects).statuses)
        self._creatures = {
            entity: _CreatureSnapshot(
                world.get_component(entity, Creature),
                world.get_position(entity),
                ai_state.state == "hunting",
            )
            for entity, ai_state in world.query(AI)
        }
        is_search = isinstance(command, commands.Search)
        self._room_cues = _listen_at_door(world) if is_search else []

    def build_cues(self, command_events: Sequence[events.Event]) -> list[Cue]:
        """Return the cues of the finished command, in order."""
        world = self._world
        if world.run.outcome != "playing":
            return [Cue("victory" if world.run.outcome == "won" else "defeat", (world.run.role,))]
        if any(isinstance(event, events.FloorEntered) for event in command_events):
            return [Cue("floor")]  # other events refer to the entities of another floor
        cues = [cue for event in command_events for cue in self._convert_event(event)]
        for status in world.get_component(PLAYER_ID, StatusEffects).statuses:
            if status not in self._statuses:
                is_harmful = get_content().status[status].harmful
                cues.append(Cue("status", (status, "harmful" if is_harmful else "helpful")))
        return [*cues, *self._convert_command(), *self._iter_alerts()]

    def _convert_command(self) -> Iterator[Cue]:
        match self._command:
            case commands.Search():
                yield from self._room_cues or [Cue("search")]
            case commands.Throw():
                yield Cue("throw")
            case commands.Drop():
                yield Cue("drop")
            case commands.Close():
                yield Cue("terrain", ("close",))
            case commands.ChooseTalent() | commands.ChooseSubclass():
                yield Cue("talent")
        if self._command.offer is not None or isinstance(self._command, commands.PickUp):
            gold = self._world.get_component(PLAYER_ID, Player).gold
            yield from [Cue("buy")] * (gold < self._gold)

    def _convert_event(self, event: events.Event) -> Iterator[Cue]:
        world = self._world
        match event:
            case events.Moved(entity=entity) if entity == PLAYER_ID:
                yield Cue("step", (world.floor.get_terrain(event.destination).id,))
            case events.Attacked():
                trigger: SoundTrigger = "hit" if event.hit else "miss"
                subject = self._describe_attack(event)
                yield from self._locate_cue(trigger, subject, self._find_position(event.defender))
            case events.Damaged(entity=entity) if entity == PLAYER_ID and event.amount:
                yield Cue("hurt", (world.run.role,))
            case events.Died():
                subject = self._describe_monster(event.entity)
                yield from self._locate_cue("death", subject, event.position)
            case events.ItemRemoved() if self._is_pickup(event):
                yield Cue("pick_up", self._describe_item(event.item))
            case events.ItemBroken():
                yield from self._locate_cue(
                    "shatter", self._describe_item(event.item), event.position
                )
            case events.ItemLanded():
                yield from self._locate_cue("land", (), event.position)
            case events.ItemEquipped():
                yield Cue("equip", self._describe_item(event.item))
            case events.ItemUnequipped() if isinstance(self._command, commands.Equip):
                yield Cue("unequip", self._describe_item(event.item))
            case events.ItemUsed():
                yield Cue("use", self._describe_item(event.item))
            case events.SpellCast():
                yield Cue("cast", (event.spell_id,))
            case events.Healed():
                yield from self._locate_cue("heal", (), self._find_position(event.entity))
            case events.LevelChanged() if event.level > event.previous_level:
                yield Cue("level_up")
            case events.DoorFound():
                yield from self._locate_cue("secret", (), event.position)
            case events.TerrainChanged():
                subject = (event.previous_terrain, event.force or "")
                yield from self._locate_cue("terrain", subject, event.position)
            case events.PowerReleased():
                yield from self._locate_cue(event.kind, event.tags, event.position)
            case events.FixtureTriggered():
                subject = (event.fixture_id, get_content().fixture[event.fixture_id].kind)
                yield from self._locate_cue("fixture", subject, event.position)
            case events.VisualEffect(kind="rise"):
                yield from self._locate_cue("summon", (), event.cells[0])

    def _iter_alerts(self) -> Iterator[Cue]:
        """Yield the voice of each visible monster that has just begun to hunt."""
        for entity, ai_state in self._world.query(AI):
            snapshot = self._creatures.get(entity)
            if (
                ai_state.state == "hunting"
                and snapshot
                and not snapshot.is_hunting
                and snapshot.creature.faction == "hostile"
                and is_creature_visible(self._world, entity)
            ):
                subject = _describe_creature(snapshot.creature)
                yield from self._locate_cue("voice", subject, self._find_position(entity))

    def _is_pickup(self, event: events.ItemRemoved) -> bool:
        is_underfoot = event.position == self._world.get_position(PLAYER_ID)
        return is_underfoot and isinstance(self._command, commands.PickUp | commands.Move)

    def _find_position(self, entity: int) -> Point | None:
        if self._world.is_alive(entity):
            return self._world.get_position(entity)
        return self._creatures[entity].position if entity in self._creatures else None

    def _describe_monster(self, entity: int) -> Subject:
        if entity in self._creatures:
            return _describe_creature(self._creatures[entity].creature)
        return ()

    def _describe_attack(self, event: events.Attacked) -> Subject:
        if event.missile:
            return self._describe_item(event.missile)
        if event.attacker != PLAYER_ID:
            return self._describe_monster(event.attacker)
        inventory = self._world.get_component(PLAYER_ID, Inventory)
        weapons = (inventory.items[letter] for letter in inventory.equipped)
        return next((self._describe_item(item) for item in weapons if item.spec.damage), ())

    def _describe_item(self, item: Item) -> Subject:
        """Omit the id of an unidentified `item`, which a sound of its own would reveal."""
        is_identified = is_item_identified(self._world, item.id)
        return (item.id, item.spec.item_class) if is_identified else (item.spec.item_class,)

    def _locate_cue(
        self, trigger: SoundTrigger, subject: Subject, position: Point | None
    ) -> Iterator[Cue]:
        """Yield the cue, attenuated and panned, if `position` is within the player's hearing."""
        if position is None:
            return
        player_position = self._world.get_position(PLAYER_ID)
        distance = compute_distance(player_position, position)
        has_line_of_sight = self._world.exposed_mask.item(position)
        if distance <= (HEARING_RADIUS if has_line_of_sight else MUFFLED_RADIUS):
            gain = (1 - distance / (1.5 * HEARING_RADIUS)) * (has_line_of_sight or MUFFLED_GAIN)
            pan = MAX_PAN * (position[0] - player_position[0]) / HEARING_RADIUS
            yield Cue(trigger, subject, gain, pan)


def _describe_creature(creature: Creature) -> Subject:
    """Tags are listed from general to specific, as in `["undead", "mummy"]`."""
    tags = list(get_monster_spec(creature.kind).tags)
    return (creature.kind, *["boss"] * creature.boss, *reversed(tags))


def _find_most_typical(creatures: list[Creature]) -> Creature:
    """Return a creature with the most common general tag, and among those the most common kind."""
    kind_counts = Counter(creature.kind for creature in creatures)
    tags = {kind: tuple(get_monster_spec(kind).tags)[:1] for kind in kind_counts}
    tag_counts = Counter(tags[creature.kind] for creature in creatures)
    return max(creatures, key=lambda c: (tag_counts[tags[c.kind]], kind_counts[c.kind]))


def _listen_at_door(world: World) -> list[Cue]:
    """Return the cues of the adjacent unentered room: its commonest monsters and its leaders."""
    room = find_adjacent_unentered_room(world, world.get_position(PLAYER_ID))
    if not room:
        return []
    occupants = list_audible_occupants(world, room)
    if not occupants:
        return [Cue("silence")]
    followers = [creature for creature, _ in occupants if not creature.boss]
    speakers = [_find_most_typical(followers)] if followers else []
    speakers += [creature for creature, _ in occupants if creature.boss]
    cues = [Cue("voice", _describe_creature(creature), 0.8) for creature in speakers]
    is_any_asleep = any(ai_state.state == "asleep" for _, ai_state in occupants)
    return cues + [Cue("snore")] * is_any_asleep
