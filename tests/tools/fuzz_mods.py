"""Generates random mods from the schemas, and plays those that `check` accepts.

Usage: python -m tests.tools.fuzz_mods FIRST_SEED LAST_SEED
"""

import sys
import tempfile
import traceback
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from random import Random
from unittest.mock import patch

from game.cli.main import main
from game.content.form_text import create_example, format_toml
from game.content.forms import get_keys
from game.content.limits import STAT_BOUNDS
from game.content.registry import SCHEMA_BY_FAMILY, get_content
from game.content.tag_validation import FIELD_VOCABULARIES
from game.effects import dispatch
from game.engine.game import Game
from game.model import commands
from game.storage.mods import ModSet, activate_mods
from tests.support.random_player import choose_random_command

TURN_COUNT = 200
MAX_EFFECTS_PER_COMMAND = 20_000
ENTRY_ID = "fuzz"
FIXED_KEYS = {
    "monster": {},
    "item": {"item_class": "wand"},
    "status": {},
    "resource": {},
    "fixture": {},
    "room": {"kind": "special", "always": "D:1"},
}
# Random values for these would almost never be valid.
SKIPPED_KEYS = {"id", "map", "legend", "phases", "role", "width", "height", "when", "weakness"} | {
    name for _, names, _ in FIELD_VOCABULARIES for name in names.split()
}


class ModGenerator:
    """Generates values that match their forms, often at the limits."""

    def __init__(self, seed):
        self.rng, self.content = Random(seed), get_content()

    def generate_text(self):
        return "".join(
            f"[{family}]\n{ENTRY_ID} = "
            f"{format_toml(self.generate_keys(SCHEMA_BY_FAMILY[family], 0) | fixed_keys)}\n"
            for family, fixed_keys in FIXED_KEYS.items()
        )

    def generate_keys(self, schema, depth):
        config, keys = schema.__struct_config__, get_keys(schema)
        probability = min(0.4, (2 if depth else 12) / len(keys))
        return ({config.tag_field: config.tag} if config.tag else {}) | {
            name: self.generate_value(key.form, depth + 1)
            for name, key in keys.items()
            if (key.is_required and name != "id")
            or (name not in SKIPPED_KEYS and depth < 4 and self.rng.random() < probability)
        }

    def generate_value(self, form, depth):
        rng, (low, high) = self.rng, form.bounds
        match form.kind:
            case "boolean":
                return rng.random() < 0.5
            case "integer" | "number":
                value = rng.choice(
                    [low, high, min(max(rng.randint(0, 9), low), high), (low + high) // 2]
                )
                return int(value) if form.kind == "integer" else value
            case "string" if form.families:
                ids = list(getattr(self.content, form.families[0]))
                is_generated = form.families[0] in FIXED_KEYS and rng.random() < 0.5
                return ENTRY_ID if is_generated or not ids else rng.choice(ids)
            case "string" if not form.pattern and high > 1:
                return f"text {rng.randrange(1000)}"
            case "choice":
                return rng.choice(form.choices)
            case "list":
                length = rng.randint(low, max(low, 2 if depth < 5 else 0))
                return [self.generate_value(form.children[0], depth) for _ in range(length)]
            case "tuple":
                values = [self.generate_value(child, depth) for child in form.children]
                return sorted(values) if form.is_range else values
            case "table":
                name, value = (self.generate_value(child, depth) for child in form.children)
                if form.limits.is_stat_table and name in STAT_BOUNDS:
                    value = rng.choice((*STAT_BOUNDS[name], 1))
                return {name: value}
            case "union":
                return self.generate_value(rng.choice(form.children), depth)
            case "struct":
                return self.generate_keys(form.struct, depth)
        return create_example(form)


def check_generated_mod(seed, directory):
    """Write the mod for `seed` to `directory`. Return whether `check` accepts and activates it."""
    activate_mods(ModSet())
    (directory / "mod.toml").write_text(ModGenerator(seed).generate_text(), encoding="utf-8")
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        return main(["check", str(directory), "--jobs", "1"]) == 0


def play_active_mod(seed):
    """Play `TURN_COUNT` turns with every generated entry. Return the turn that the run reached."""
    rng, game = Random(seed), Game.start_run(str(seed), "monk", scored=False)
    game.step(commands.ToggleGod())
    game.step(commands.Give(ENTRY_ID, 1))
    game.step(commands.SpawnEntity("fixture", ENTRY_ID, 3))
    original_dispatch, effect_count = dispatch._dispatch_effect, 0

    def count_effect(*arguments):
        nonlocal effect_count
        effect_count += 1
        assert effect_count <= MAX_EFFECTS_PER_COMMAND
        return original_dispatch(*arguments)

    with patch.object(dispatch, "_dispatch_effect", count_effect):
        for index in range(TURN_COUNT * 10):
            if game.world.run.turn >= TURN_COUNT or game.world.run.outcome != "playing":
                break
            if index % 100 == 0:
                game.step(commands.SpawnEntity("monster", ENTRY_ID, 2))
            effect_count = 0
            game.step(choose_random_command(game, rng) if index % 3 else commands.Wait())
    return game.world.run.turn


def run_seeds(seeds):
    accepted_count = failure_count = 0
    with tempfile.TemporaryDirectory() as directory:
        for seed in seeds:
            if check_generated_mod(seed, Path(directory)):
                accepted_count += 1
                try:
                    play_active_mod(seed)
                except Exception:
                    failure_count += 1
                    print(f"seed {seed}: {traceback.format_exc(limit=-3)}", flush=True)
    print(f"{accepted_count} of {len(seeds)} mods accepted; {failure_count} failed in play")
    return int(failure_count > 0)


if __name__ == "__main__":
    sys.exit(run_seeds(range(int(sys.argv[1]), int(sys.argv[2]) + 1)))
