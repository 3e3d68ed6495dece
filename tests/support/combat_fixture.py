"""A `MapFixture` whose player has enough HP to survive long fights."""

from game.ecs.components import AI, Creature, Health
from game.ecs.events import Damaged
from game.ecs.world import PLAYER_ID
from game.model import commands
from game.rules.damage import apply_damage
from game.rules.stats import get_max_hp
from tests.support.map_fixture import DEFAULT_MAP, MapFixture

PLAYER_HP = 5000


class CombatFixture(MapFixture):
    """A `MapFixture` with a high-HP player that records the damage taken."""

    def __init__(self, map_text=DEFAULT_MAP, **options):
        super().__init__(map_text, **options)
        player_health = self.world.get_component(PLAYER_ID, Health)
        player_health.hp = player_health.base_max_hp = PLAYER_HP
        self.damage_taken = 0  # cumulative, because the player's HP regenerates

    def execute_command(self, command):
        result = super().execute_command(command)
        damage_events = [event for event in result.events if isinstance(event, Damaged)]
        self.damage_taken += sum(
            damage_event.amount
            for damage_event in damage_events
            if damage_event.entity == PLAYER_ID
        )
        return result

    def wait_turns(self, turns=1):
        for _ in range(turns):
            self.execute_command(commands.Wait())

    def spawn_hunting_monster(self, kind, position, **options):
        """Spawn a monster that is already hunting the player."""
        entity = self.spawn_monster(kind, position, **options)
        ai_state = self.get_ai_state(entity)
        ai_state.state, ai_state.goal, ai_state.sees_player = (
            "hunting",
            self.world.get_position(PLAYER_ID),
            True,
        )
        return entity

    def get_ai_state(self, entity):
        return self.world.get_component(entity, AI)

    def find_monsters(self, kind):
        return [e for e, creature in self.world.query(Creature) if creature.kind == kind]

    def wait_until(self, condition, max_turns=80):
        """Wait until `condition()` is true; fail after `max_turns` turns."""
        for _ in range(max_turns):
            if condition():
                return
            self.wait_turns()
        assert condition(), self.log_text

    def damage_to_percent(self, entity, hp_percent):
        """Reduce `entity` to `hp_percent` of its maximum HP with the player as the source, then
        wait one turn.
        """
        amount = self.get_hp(entity) - get_max_hp(self.world, entity) * hp_percent // 100
        apply_damage(self.world, entity, amount, PLAYER_ID, "a test")
        self.wait_turns()
