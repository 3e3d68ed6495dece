"""An `ActionHarness` for a level 12 player with a subclass or a talent."""

from game.content.registry import get_content
from game.ecs.components import AI, Creature, Health
from game.ecs.world import PLAYER_ID
from game.model import commands
from game.model.terrain import get_terrain_table
from game.rules.abilities import get_ability_id, get_cooldown_turns
from game.rules.fov import update_player_perception
from game.rules.resources import get_resource, set_resource
from game.rules.stats import get_stats
from tests.support.action_harness import ADJACENT_POSITION, ActionHarness
from tests.support.ui_driver import UiDriver

ENEMY_HP = 1000


def find_talent_owner(talent_id):
    """Return the role id and the subclass id, or "", whose tiers contain `talent_id`."""
    registry = get_content()
    for role in registry.role.values():
        for owner in (role, *(registry.subclass[key] for key in role.subclasses)):
            if any(talent_id in tier for tier in owner.talent_tiers):
                return role.id, owner.id if owner is not role else ""
    raise KeyError(talent_id)


class BuildHarness(ActionHarness):
    def __init__(self, subclass="", role="", enemy_position=ADJACENT_POSITION, **options):
        roles = get_content().role.values()
        role = role or next(spec.id for spec in roles if subclass in spec.subclasses)
        super().__init__(role=role, enemy_position=enemy_position, **options)
        self.world.get_component(PLAYER_ID, Creature).level = 12
        self.world.get_component(self.enemy, Health).base_max_hp = ENEMY_HP
        self.set_hp(self.enemy, ENEMY_HP)
        if subclass:
            self.execute_command(commands.SetSubclass(subclass))
        self.record_baseline()

    def send_keys(self, keys):
        """Type `keys` on the game screen, and return the screen text."""
        update_player_perception(self.world)
        return UiDriver(self.game).read_screen_text(keys)

    def set_terrain(self, position, terrain_id):
        self.world.floor.terrain[position] = get_terrain_table().code_by_id[terrain_id]

    def get_resources(self):
        resource_ids = get_stats(self.world, PLAYER_ID).resource_ids
        return {key: get_resource(self.world, key) for key in resource_ids}

    def set_resources(self, amount):
        for resource_id in self.get_resources():
            set_resource(self.world, resource_id, amount)

    def get_ability_cooldown(self):
        return get_cooldown_turns(self.world, get_ability_id(self.world))

    def get_enemy_damage(self):
        return ENEMY_HP - self.get_hp(self.enemy)

    def get_allies(self):
        return [
            entity
            for entity, _ in self.world.query(AI)
            if self.world.get_component(entity, Creature).faction == "ally"
        ]
