import subprocess
import sys

import pytest


def run_with_deferred_tcod(statements):
    prelude = (
        "import sys; from game.core.lazy_package import *\n"
        "defer_package_init('tcod'); skip_tcod_dll_check()"
    )
    subprocess.run([sys.executable, "-c", f"{prelude}\n{statements}"], check=True)


def test_game_screen_imports_no_sdl_wrapper():
    run_with_deferred_tcod("import game.ui.screens.game; assert 'tcod.event' not in sys.modules")


@pytest.mark.skipif(sys.platform == "win32", reason="tcod needs the parser on Windows")
def test_tcod_works_without_the_c_parser():
    run_with_deferred_tcod(
        "import tcod.los; assert tcod.los.bresenham((0, 0), (2, 1)).tolist()[-1] == [2, 1]\n"
        "assert 'pycparser' not in sys.modules"
    )


@pytest.mark.parametrize("module", ["backends.sdl.backend", "audio.device", "art.png"])
def test_modules_that_need_more_of_tcod_still_import(module):
    run_with_deferred_tcod(f"import game.{module}")


def test_missing_attribute_runs_package_init():
    run_with_deferred_tcod("import tcod.path; assert tcod.__version__ and tcod.context.Context")


def test_game_screen_imports_other_screens_and_sprite_renderers_on_first_use():
    run_with_deferred_tcod(
        "import game.ui.screens.game; from game.ui import screens\n"
        "assert 'game.ui.screens.inventory' not in sys.modules\n"
        "assert 'game.ui.render.tile_renderer' not in sys.modules\n"
        "assert screens.inventory.show_inventory and not hasattr(screens, 'no_such_module')"
    )


def test_new_run_imports_the_turn_modules_when_idle_and_not_before(tmp_path):
    run_with_deferred_tcod(
        "import pathlib, game.ui.screens.game; from game.storage.save_directory import *\n"
        f"directory = SaveDirectory(pathlib.Path({str(tmp_path)!r}))\n"
        "session = directory.create_session('A', 'monk', '1')\n"
        "names = 'actions.move effects.summon ai.behaviour recording.capture'.split()\n"
        "assert not any(f'game.{name}' in sys.modules for name in names)\n"
        "session.run_idle_tasks()\n"
        "assert all(f'game.{name}' in sys.modules for name in names)"
    )


def test_numpy_works_without_its_docstrings():
    run_with_deferred_tcod(
        "from game.core.lazy_package import skip_numpy_docstrings; skip_numpy_docstrings()\n"
        "import numpy; assert numpy.arange(4).sum() == 6 and not numpy.ndarray.take.__doc__"
    )
