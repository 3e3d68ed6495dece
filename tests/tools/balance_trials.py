"""Trials of optional fights, using snapshots of careful bot runs in the main branch without god
mode.
"""

from itertools import takewhile
from typing import NamedTuple

from game.bot.bot import Bot
from game.bot.combat_tactics import approach_target, attack_in_reach
from game.bot.exploration_tactics import (
    descend_stairs,
    explore_nearest_goal,
    force_progress,
    search_for_secrets,
    unlock_doors,
)
from game.bot.runner import MAX_TURNS_PER_FLOOR
from game.bot.strategies import CAREFUL_TACTICS, STRATEGIES, Strategy
from game.bot.survival_tactics import eat_food
from game.core.floor_id import FloorId
from game.ecs.components import AI, Creature, Inventory
from game.ecs.world import PLAYER_ID
from game.engine.game import Game
from game.engine.snapshot import create_snapshot, restore_snapshot
from game.mapgen.core.floor_ids import list_floor_ids
from game.model import commands
from game.rules.occupancy import is_cell_free, iter_cells_by_distance

MAX_TRIAL_TURNS = 3000
MAX_DOORWAY_WAIT_TURNS = 12  # with no enemy in reach
# Nothing left to fight.
NON_COMBAT_TACTICS = (
    None,
    explore_nearest_goal,
    unlock_doors,
    search_for_secrets,
)


class BossTrial(NamedTuple):
    depth: int  # use the snapshot from first arrival at this main-branch depth
    floors: str  # a whole branch, or one floor
    quest_item_id: str = ""  # normally given by the quest leader


BOSS_TRIALS = {
    "minion_of_huhetotl": BossTrial(14, "Arc"),
    "chromatic_dragon": BossTrial(14, "Cav"),
    "master_kaen": BossTrial(14, "Mon"),
    "ixoth": BossTrial(14, "Kni"),
    "nalzok": BossTrial(14, "Pri"),
    "thoth_amon": BossTrial(14, "Bar"),
    "lord_surtur": BossTrial(14, "Val", "boots_of_levitation"),
    "gnoll_geomancer": BossTrial(13, "Mine:1"),
    "saint_roka": BossTrial(13, "Orc:4"),
    "lernaean_hydra": BossTrial(16, "Lair:8"),
    "arachne": BossTrial(16, "Spider:3"),
    "elven_archmage": BossTrial(17, "Elf:3"),
    "vault_castellan": BossTrial(19, "Vaults:5"),
    "ancient_lich": BossTrial(20, "Crypt:3"),
    "royal_jelly_monarch": BossTrial(22, "Slime:6"),
    "asmodeus": BossTrial(25, "Gehenna:3"),
    "antaeus": BossTrial(25, "Cocytus:3"),
    "ereshkigal": BossTrial(25, "Tartarus:3"),
    "dispater": BossTrial(25, "Dis:3"),
}
ROOM_TRIAL_DEPTHS = {
    "rat_warren": 4,
    "gnoll_camp": 4,
    "crab_midden": 4,
    "kobold_den": 8,
    "orc_barracks": 12,
    "bee_hive": 12,
    "mythical_zoo": 17,
    "jelly_pit": 18,
    "morgue": 18,
}
ROOM_APPROACHES = ("middle", "doorway", "everything")


class TrialResult(NamedTuple):
    outcome: str  # "won", "died", or "left" (alive, objective not completed)
    potions_used: int  # healing potions
    floor_id: str = ""
    cause: str = ""


def collect_snapshots(seed, role):
    """Return a snapshot per depth, taken on first arrival, up to the deepest trial or the run's
    end.
    """
    game, snapshots = Game.start_run(seed, role), {}
    bot, run = Bot(game.world, game.step, STRATEGIES["careful"]), game.world.run
    max_trial_depth = max(boss_trial.depth for boss_trial in BOSS_TRIALS.values())
    while (
        run.outcome == "playing"
        and bot.navigator.turn_count < MAX_TURNS_PER_FLOOR
        and max_trial_depth not in snapshots
    ):
        if run.max_depth not in snapshots:
            snapshots[run.max_depth] = create_snapshot(game)
        bot.take_turn()
    return snapshots


class Trial:
    def __init__(self, player_snapshot):
        self.game, self.potions_used = restore_snapshot(player_snapshot, {}), 0
        self.world, self.run = self.game.world, self.game.world.run
        self.run_cheats(commands.HealFully())
        self._end_turn = self.run.turn + MAX_TRIAL_TURNS

    def run_cheats(self, *cheats):
        for cheat in cheats:
            result = self.game.step(cheat)
            assert result.ok, (cheat, result.rejection_message)

    def create_bot(self, tactics):
        return Bot(self.world, self._step, Strategy("prudent", tuple(tactics)))

    def _step(self, command):
        items = self.world.get_component(PLAYER_ID, Inventory).items
        used_item_id = isinstance(command, commands.Use) and items[command.letter].id
        result = self.game.step(command)
        self.potions_used += result.ok and used_item_id == "potion_of_healing"
        return result

    @property
    def is_running(self):
        return self.run.outcome == "playing" and self.run.turn < self._end_turn

    def iter_decisions(self):
        """Yield once per decision while the trial runs; bounded, since a decision may
        take no turn.
        """
        return takewhile(lambda _: self.is_running, range(3 * MAX_TRIAL_TURNS))

    def get_result(self, won):
        outcome = "died" if self.run.outcome == "died" else "won" if won else "left"
        return TrialResult(
            outcome, self.potions_used, self.world.floor.floor_id, self.run.end_cause
        )

    def teleport_near(self, target):
        free_positions = (
            position
            for position in iter_cells_by_distance(self.world, target)
            if is_cell_free(self.world, position)
        )
        self.run_cheats(commands.TeleportTo(next(free_positions)))


def run_boss_trial(player_snapshot, boss_id):
    """Clear the reachable part of each floor; cheats bypass stairs, locks and boulders."""
    trial, boss_trial = Trial(player_snapshot), BOSS_TRIALS[boss_id]
    world = trial.world
    if boss_trial.quest_item_id:
        trial.run_cheats(commands.Give(boss_trial.quest_item_id, 1))
        inventory = world.get_component(PLAYER_ID, Inventory)
        trial.run_cheats(
            commands.Equip(
                next(c for c, i in inventory.items.items() if i.id == boss_trial.quest_item_id)
            )
        )
    bot = trial.create_bot(t for t in CAREFUL_TACTICS if t not in (descend_stairs, force_progress))
    floor_ids = [
        floor_id
        for floor_id in list_floor_ids()
        if boss_trial.floors in (floor_id, FloorId.parse(floor_id).branch)
    ]
    for _ in trial.iter_decisions():
        if f"killed:{boss_id}" in trial.run.flags:
            break
        if world.floor.floor_id != floor_ids[0] and bot.last_tactic in NON_COMBAT_TACTICS:
            trial.run_cheats(commands.Goto(floor_ids[0]))
        if bot.take_turn() or not trial.is_running or world.floor.floor_id != floor_ids[0]:
            continue
        if len(floor_ids) > 1:
            del floor_ids[0]
        elif boss_positions := [
            world.get_position(e)
            for e, creature in world.query(Creature)
            if creature.kind == boss_id
        ]:
            trial.teleport_near(boss_positions[0])
            bot.navigator.chase_steps.clear()
    return trial.get_result(f"killed:{boss_id}" in trial.run.flags)


def run_room_trial(player_snapshot, room_id, approach):
    """Spawn `room_id` on an otherwise empty floor, wake its monsters and fight them."""
    trial = Trial(player_snapshot)
    world, floor_id = trial.world, trial.world.floor.floor_id
    # The floor is revealed so that the bot can path to a monster that flees from the room.
    trial.run_cheats(commands.KillAll(), commands.RevealFloor(), commands.SpawnRoom(room_id))
    room, monsters = world.floor.rooms[-1], _list_hostiles(world)
    if approach == "middle":
        trial.teleport_near(room.rect.centre)
    room.entered = True
    for monster in monsters:
        ai_state = world.get_component(monster, AI)
        ai_state.state, ai_state.goal = "hunting", world.get_position(PLAYER_ID)

    def wait_at_doorway(observation, navigator):
        navigator.wait_turns += 1
        return commands.Wait() if navigator.wait_turns < MAX_DOORWAY_WAIT_TURNS else None

    def enter_room(observation, navigator):
        return navigator.resume_path(observation, "risk") or navigator.plan_unsafe_path(
            observation,
            "risk",
            observation.floor.create_mask(world.get_position(m) for m in _list_hostiles(world)[:1]),
        )

    tactics = (
        CAREFUL_TACTICS[: CAREFUL_TACTICS.index(attack_in_reach)]
        if approach == "everything"
        else (eat_food,)
    )
    bot = trial.create_bot(
        (*tactics, attack_in_reach, wait_at_doorway, approach_target, enter_room)
    )
    for _ in trial.iter_decisions():
        if world.floor.floor_id != floor_id or not _list_hostiles(world):
            break
        bot.take_turn()
    return trial.get_result(world.floor.floor_id == floor_id and not _list_hostiles(world))


def _list_hostiles(world):
    return [
        e
        for e, creature in world.query(Creature)
        if creature.faction == "hostile" and world.is_alive(e)
    ]


def run_all_trials(job):
    """Return the result of each trial whose depth the `(seed, role)` in `job` reaches."""
    snapshots = collect_snapshots(*job)
    results = {
        boss_id: run_boss_trial(snapshots[e.depth], boss_id)
        for boss_id, e in BOSS_TRIALS.items()
        if e.depth in snapshots
    }
    for room_id, depth in ROOM_TRIAL_DEPTHS.items():
        if depth in snapshots:
            results |= {
                (room_id, approach): run_room_trial(snapshots[depth], room_id, approach)
                for approach in ROOM_APPROACHES
            }
    return results
