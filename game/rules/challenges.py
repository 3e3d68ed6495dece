"""The run's challenges and their changes to each new floor."""

from game.content.registry import get_content
from game.content.schemas.conducts import ChallengeSpec
from game.core.rng import create_rng, roll_chance
from game.ecs.components import AI, Challenges, Creature, StatusEffects
from game.ecs.world import PLAYER_ID, World
from game.model.terrain import UNKNOWN_TERRAIN


def get_challenges(world: World) -> list[ChallengeSpec]:
    """Return the specs of the run's challenges, in content order."""
    challenges = world.try_component(PLAYER_ID, Challenges)
    return [get_content().challenge[key] for key in challenges.ids] if challenges else []


def get_champion_name(world: World, monster: int) -> str:
    """Return the name of the champion status of `monster`, or "" if it has none."""
    if not (statuses := world.get_component(monster, StatusEffects).statuses):
        return ""
    status_ids = (key for challenge in get_challenges(world) for key in challenge.champions)
    return next((get_content().status[key].name for key in status_ids if key in statuses), "")


def apply_challenges_to_floor(world: World) -> None:
    """Darken the current floor and promote its champions. Call it once for each floor."""
    for challenge in get_challenges(world):
        if challenge.dark:
            _remove_lighting(world)
        if challenge.champions:
            _assign_champion_statuses(world, challenge)


def _remove_lighting(world: World) -> None:
    """Unlight the floor, and forget the field of view that was computed on arrival."""
    floor = world.floor
    floor.lit[:] = False
    floor.memory[floor.visible] = UNKNOWN_TERRAIN
    for position in list(filter(floor.visible.item, floor.remembered_entities)):
        del floor.remembered_entities[position]
    world.set_floor(floor)  # drops the cached field of view


def _assign_champion_statuses(world: World, challenge: ChallengeSpec) -> None:
    rng = create_rng(world.run.seed, "champions", challenge.id, world.floor.floor_id)
    for _, (_, creature, status_effects) in world.get_components(AI, Creature, StatusEffects):
        is_eligible = creature.faction == "hostile" and not creature.boss
        if is_eligible and roll_chance(rng, challenge.champion_chance):
            status_effects.statuses[rng.choice(challenge.champions)] = 0
