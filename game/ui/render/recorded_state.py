"""Builds the input of the map renderers from a recorded frame."""

import msgspec
import numpy as np

from game.content.schemas.environment import FieldSpec
from game.core.masks import Grid
from game.descriptions.appearance import RecordedSighting, Renderable
from game.model.terrain import get_terrain_table
from game.recording.frames import HEALTH_SCALE, RecordedField, RecordedFrame, RecordedSprite
from game.ui.render.render_state import RenderState

FALLBACK_TERRAIN = "floor"  # drawn for a terrain id that is no longer defined


def build_recorded_state(frame: RecordedFrame) -> RenderState:
    scene, code_by_id = frame.scene, get_terrain_table().code_by_id

    def get_grid(name: str) -> Grid:
        return np.frombuffer(frame.grids[name], np.uint8).reshape(scene.size)

    terrain_codes = [code_by_id.get(t, code_by_id[FALLBACK_TERRAIN]) for t in scene.terrain_ids]
    creatures = {
        position: _create_renderable(monster, health / HEALTH_SCALE)
        for monster, position, health in zip(
            scene.monsters, scene.monster_positions, scene.monster_health, strict=True
        )
    }
    creatures[scene.position] = _create_renderable(scene.player, scene.hp / max(scene.max_hp, 1))
    return RenderState(
        floor_id=scene.floor_id,
        palette=scene.palette,
        terrain=np.array(terrain_codes, np.uint8)[get_grid("terrain")],
        visible=get_grid("visible") > 0,
        searched=get_grid("searched") > 0,
        tints=get_grid("tints"),
        fields={field.id: get_grid(f"field {field.id}") for field in scene.fields},
        field_specs={field.id: _create_field_spec(field) for field in scene.fields},
        sightings={
            position: tuple(
                RecordedSighting(_create_renderable(s), s.is_item, s.price) for s in sprites
            )
            for position, sprites in frame.objects.items()
        },
        appearances={},
        creatures=creatures,
        player_position=scene.position,
        telegraphed_cells=scene.telegraphed_cells,
        turn=frame.turn,
    )


def _create_renderable(sprite: RecordedSprite, hp_fraction: float = 1) -> Renderable:
    return Renderable(
        sprite.glyph,
        sprite.colour,
        sprite.sprite,
        tinted=sprite.tinted,
        status_icon=sprite.status_icon,
        hp_fraction=hp_fraction,
        dimmed=sprite.dimmed,
        entity=sprite.entity,
        is_dead=sprite.is_dead,
    )


def _create_field_spec(field: RecordedField) -> FieldSpec:
    keys = field._asdict() | {"name": field.id}
    keys["force"] = "fire" if keys.pop("is_fire") else None
    return msgspec.convert(keys, FieldSpec)
