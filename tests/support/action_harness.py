"""A test map with a dummy enemy, which reports every state change caused by an action."""

from game.content.registry import get_content
from game.ecs.components import AI, Creature, Fixture, GroundItem, Health, NextTurn
from game.ecs.world import PLAYER_ID
from game.engine.snapshot import compute_state_hash
from game.model import commands
from game.model.terrain import get_terrain_table
from game.rules.combat import resolve_strike
from game.rules.stats import get_max_hp, get_max_mana
from game.systems.base import dispatch_pending_events
from tests.support.map_fixture import DEFAULT_MAP, MapFixture

PLAYER_POSITION, ADJACENT_POSITION, TARGET_POSITION = (8, 5), (9, 5), (11, 5)
UNREACHABLE_TICK = 10**9


class AnyMatcher:
    """Compares equal to any value."""

    def __eq__(self, other):
        return True


ANY = AnyMatcher()


class InRange:
    """Compares equal to any number from `low` to `high` inclusive."""

    def __init__(self, low, high):
        self.low, self.high = low, high

    def __eq__(self, other):
        return self.low <= other <= self.high

    def __repr__(self):
        return f"{self.low}..{self.high}"


def join_sorted(names):
    return " ".join(sorted(names))


class ActionHarness(MapFixture):
    """The player has 50 of 100 HP and 130 food; the enemy has 100 HP and never acts."""

    def __init__(
        self,
        map_text=DEFAULT_MAP,
        *,
        enemy="dummy",
        enemy_position=TARGET_POSITION,
        role="dummy",
        **options,
    ):
        super().__init__(map_text, role=role, **options)
        health = self.world.get_component(PLAYER_ID, Health)
        health.base_max_hp += 100 - get_max_hp(self.world, PLAYER_ID)
        health.hp, self.player.food, self.player.mana = 50, 130, 4
        self.enemy = self.spawn_dummy(enemy_position, enemy) if enemy else None
        self.record_baseline()

    def spawn_dummy(self, position, content_id="dummy"):
        """Spawn a monster at `position` that is aware of the player and never takes a turn."""
        entity = self.spawn_monster(content_id, position)
        self.world.get_component(entity, NextTurn).ready_tick = UNREACHABLE_TICK
        self.world.get_component(entity, AI).sees_player = True
        return entity

    def set_hp(self, entity, hp):
        self.world.get_component(entity, Health).hp = hp

    def record_baseline(self):
        self._baseline_numbers, self._baseline_states = (
            self.get_numeric_state(),
            self.get_discrete_state(),
        )

    def get_numeric_state(self):
        world, player = self.world, self.player
        return {
            "hp": self.get_hp(),
            "max_hp": get_max_hp(world, PLAYER_ID),
            "mana": player.mana,
            "max_mana": get_max_mana(world),
            "strength": player.strength,
            "level": world.get_component(PLAYER_ID, Creature).level,
            "gold": player.gold,
            "food": round(player.food, -1),
            "damage_dealt": -self.get_hp(self.enemy),
        }

    def get_discrete_state(self):
        world, is_enemy_alive = self.world, self.world.is_alive(self.enemy)
        other_creatures = [
            creature
            for entity, creature in world.query(Creature)
            if entity not in (PLAYER_ID, self.enemy)
        ]
        return {
            "you": join_sorted(self.get_statuses()),
            "at": world.get_position(PLAYER_ID),
            "place": world.floor.floor_id,
            "enemy_statuses": join_sorted(self.get_statuses(self.enemy))
            if is_enemy_alive
            else "gone",
            "enemy_position": world.get_position(self.enemy) if is_enemy_alive else None,
            "allies": join_sorted(
                creature.kind for creature in other_creatures if creature.faction == "ally"
            ),
            "hostiles": join_sorted(
                creature.kind for creature in other_creatures if creature.faction == "hostile"
            ),
            "fields": join_sorted(world.floor.fields),
            "terrain": join_sorted(
                {get_terrain_table().ids[code] for code in world.floor.terrain.flat}
            ),
            "fixtures": join_sorted(fixture.id for _, fixture in world.query(Fixture)),
            "ground_items": join_sorted(
                ground_item.item.id for _, ground_item in world.query(GroundItem)
            ),
            "spells": join_sorted(self.player.spells),
        }

    def get_changes(self):
        """Return each numeric delta and each changed discrete value since `record_baseline`."""
        numbers, states = self.get_numeric_state(), self.get_discrete_state()
        return {
            key: value - self._baseline_numbers[key]
            for key, value in numbers.items()
            if value != self._baseline_numbers[key]
        } | {key: state for key, state in states.items() if state != self._baseline_states[key]}

    def get_inventory_counts(self):
        return {item.id: item.count for item in self.inventory.items.values()}

    def equip_item(self, content_id, **options):
        letter = self.give_item(content_id, **options)
        self.inventory.equipped.append(letter)
        return letter

    def use_item(self, content_id, **command_options):
        letter = (
            self.equip_item(content_id)
            if get_content().item[content_id].item_class == "charm"
            else self.give_item(content_id)
        )
        self.record_baseline()
        return self.execute_command(commands.Use(letter, **command_options))

    def throw_item(self, content_id, target=TARGET_POSITION):
        return self.execute_command(
            commands.Throw(self.give_item(content_id), target=target, confirmed=True)
        )

    def cast_spell(self, spell, target=TARGET_POSITION):
        self.player.spells.append(spell)
        self.player.base_mana += 10 - get_max_mana(self.world)
        self.player.mana = 10
        self.record_baseline()
        return self.execute_command(commands.Cast(spell, target=target))

    def receive_enemy_hit(self):
        resolve_strike(self.world, self.enemy, PLAYER_ID, always_hits=True)
        dispatch_pending_events(self.world)

    def assert_rejected(self, command):
        """Assert that `command` fails without changing state; return the rejection or
        prompt text.
        """
        initial_hash = compute_state_hash(self.game)
        result = self.game.step(command)
        assert not result.ok
        assert compute_state_hash(self.game) == initial_hash
        return result.input_request.prompt if result.input_request else result.rejection_message


def get_item_ids_by_class(*classes):
    return {spec.id for spec in get_content().item.values() if spec.item_class in classes}


def get_fixture_ids_by_kind(kind):
    return {spec.id for spec in get_content().fixture.values() if spec.kind == kind}


def collect_side_effects(harness, action, repeat_count=40):
    """Call `action` `repeat_count` times; return the sorted names of effects other than direct
    damage.
    """
    side_effects, bystander = set(), harness.spawn_dummy((9, 4))
    for _ in range(repeat_count):
        harness.world.set_position(harness.enemy, ADJACENT_POSITION)
        for entity in (harness.enemy, PLAYER_ID):
            harness.set_hp(entity, 100 if entity != PLAYER_ID else 50)
            harness.get_statuses(entity).clear()
        harness.player.food = 500
        harness.set_hp(bystander, 100)
        action()
        side_effects |= {
            *harness.get_statuses(harness.enemy),
            *(f"you_{status}" for status in harness.get_statuses()),
        }
        side_effects |= (
            {"pushed"} if harness.world.get_position(harness.enemy) != ADJACENT_POSITION else set()
        )
        side_effects |= {"splash"} if harness.get_hp(bystander) < 100 else set()
        side_effects |= {"healed"} if harness.get_hp() > 51 else set()
    return join_sorted(side_effects)
