"""What clears each side branch and quest, derived from the content."""

from typing import NamedTuple

from game.content.registry import get_content, get_monster_spec
from game.content.schemas.rooms import PlacementStep
from game.core.floor_id import MAIN_BRANCH, FloorId, is_quest_portal
from game.mapgen.core.floor_ids import find_matching_floor_ids, get_prefabs_by_floor

ALL_BRANCHES = "all"


class BranchGoal(NamedTuple):
    """What clears one side branch or quest."""

    branch: str
    depth: int  # of its hardest floor
    goal_flags: tuple[str, ...]  # all are set once its last floor is cleared
    entrance_floor_ids: tuple[str, ...]  # one of these has the entrance
    leader_id: str = ""  # a quest's leader
    reward_flags: tuple[str, ...] = ()  # set once the leader has paid

    @property
    def parent_branch(self) -> str:
        return get_branch(self.entrance_floor_ids[0]) if self.entrance_floor_ids else MAIN_BRANCH

    @property
    def first_floor_id(self) -> str:
        return str(FloorId(self.branch, 1))


def get_branch(floor_id: str) -> str:
    return FloorId.parse(floor_id).branch


def list_branch_goals() -> dict[str, BranchGoal]:
    """Return the goal of each branch that has a rune and of each role's quest, by branch."""
    registry, goals = get_content(), {}
    for region in registry.region.values():
        if region.rune and region.entrance:
            floor_ids = tuple(find_matching_floor_ids(region.entrance.places))
            flags = (f"took:{region.rune}",)
            goals[region.branch] = BranchGoal(region.branch, region.depths[1], flags, floor_ids)
    portal_floor_ids = _list_quest_portal_floor_ids()
    for branch in filter(None, (role.quest for role in registry.role.values())):
        prefabs = [p for f, p in get_prefabs_by_floor().items() if get_branch(f) == branch]
        for step in (step for prefab in prefabs for step in prefab.legend.values()):
            if isinstance(step, PlacementStep) and isinstance(step.monster, str):
                for offer in get_monster_spec(step.monster).offers:
                    if offer.needs and offer.unless:
                        depth = max(prefab.depth for prefab in prefabs)
                        goals[branch] = BranchGoal(
                            branch, depth, offer.needs, portal_floor_ids, step.monster, offer.unless
                        )
    return goals


def _list_quest_portal_floor_ids() -> tuple[str, ...]:
    floor_ids = (
        floor_id
        for region in get_content().region.values()
        for room in region.promises
        if is_quest_portal(room.leads)
        for floor_id in find_matching_floor_ids(room.places)
    )
    return tuple(dict.fromkeys(floor_ids))
