"""Tells a stranded player how to get back."""

from game.ecs.events import Searched, Waited
from game.ecs.world import PLAYER_ID, World
from game.rules.stranding import is_player_stranded

RECENT_MESSAGE_COUNT = 10  # the hint is not repeated while it is among this many latest messages


def has_recent_stranding_hint(world: World) -> bool:
    recent_messages = world.run.log[-RECENT_MESSAGE_COUNT:]
    return any(message.template_id == "branch.stranded" for message in recent_messages)


def log_stranding_hint(world: World, event: Waited | Searched) -> None:
    if isinstance(event, Waited) and event.entity != PLAYER_ID:
        return
    if not has_recent_stranding_hint(world) and is_player_stranded(world):
        world.log_message("branch.stranded")
