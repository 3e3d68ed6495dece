"""Print the careful bot's damage and combat actions by source, for each role's two subclasses.

For each seed, both subclasses play the same new D:12 with the same hero, cached just after Tengu.
The hero has no talent, god or artifact. Usage:

    python -m tests.tools.compare_subclasses --seeds 1-8 [--role knight] [--hero-seeds 1-2]
"""

from argparse import ArgumentParser
from collections import Counter

from game.bot.bot import Bot
from game.cli.common.seed_range import parse_seed_range
from game.content.registry import get_content
from game.ecs.components import Creature
from game.ecs.events import Damaged
from game.ecs.world import PLAYER_ID
from game.model import commands
from game.rules.player_knowledge import get_visible_enemies
from tests.tools.hero_cache import NO_BUILD_STRATEGY, add_cache_arguments, load_hero
from tests.tools.pick_trials import observe_effects, run_commands, start_new_floor

SUBCLASS_TIER = 2  # the index of D:11 in `HERO_DEPTHS`
MAX_DECISIONS = 700  # on one floor
MIN_LISTED_PERCENT = 2
ACTION_NAMES = {
    commands.Attack: "melee",
    commands.Throw: "missile",
    commands.Use: "item",
    commands.Move: "step",
    commands.Wait: "wait",
    commands.Search: "search",
}


class SourceTally:
    """Counts actions taken with an enemy in view, and the damage that enemies take."""

    def __init__(self):
        self.actions, self.damage = Counter(), Counter()
        self._hook_names = {}  # by the `id` of a `Damaged` event of the current command

    def play_floor(self, game):
        run, depth = game.world.run, game.world.run.max_depth
        bot = Bot(game.world, lambda command: self._step(game, command), NO_BUILD_STRATEGY)
        with observe_effects(self._record_hook):
            for _ in range(MAX_DECISIONS):
                if run.outcome != "playing" or run.max_depth > depth:
                    break
                bot.take_turn()

    def _record_hook(self, context, events):
        if context.is_reaction:
            name = context.source_name.removeprefix("your ").removeprefix("being ")
            self._hook_names.update(dict.fromkeys(map(id, events), f"*{name}*"))

    def _step(self, game, command):
        is_in_combat = bool(get_visible_enemies(game.world))
        factions = {entity: creature.faction for entity, creature in game.world.query(Creature)}
        self._hook_names.clear()
        result = game.step(command)
        action = ACTION_NAMES.get(type(command), "other")
        if isinstance(command, commands.Cast):
            spell = get_content().spell[command.spell]
            action = "spell" if spell.mana else f"**{spell.name}**"
        self.actions[action] += result.ok and is_in_combat
        for event in result.events:
            if isinstance(event, Damaged) and factions.get(event.entity) == "hostile":
                source = "allies" if factions.get(event.source) == "ally" else "traps and statuses"
                if event.source == PLAYER_ID:
                    source = self._hook_names.get(id(event), action)
                self.damage[source] += event.amount
        return result


def format_shares(counts):
    shares = [
        (name, round(100 * count / counts.total())) for name, count in (+counts).most_common()
    ]
    return ", ".join(f"{name} {share}%" for name, share in shares if share >= MIN_LISTED_PERCENT)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", default="1-8", help="one floor for each")
    parser.add_argument("--role", choices=list(get_content().role))
    add_cache_arguments(parser)
    args = parser.parse_args()
    hero_seeds = parse_seed_range(args.hero_seeds)
    print("| Role | Subclass | Damage dealt | Actions with an enemy in view |\n|---|---|---|---|")
    for role_id in [args.role] if args.role else get_content().role:
        for subclass_id in get_content().role[role_id].subclasses:
            tally = SourceTally()
            for index, seed in enumerate(parse_seed_range(args.seeds)):
                hero_seed = hero_seeds[index % len(hero_seeds)]
                hero_snapshot = load_hero(args.cache, role_id, hero_seed, SUBCLASS_TIER)
                game = start_new_floor(hero_snapshot, SUBCLASS_TIER, str(seed))
                run_commands(game, [commands.SetSubclass(subclass_id)])
                tally.play_floor(game)
            name = get_content().subclass[subclass_id].name
            cells = (role_id, name, format_shares(tally.damage), format_shares(tally.actions))
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
