"""What the player knows on one turn. Tactics use only this and the remembered map."""

from functools import cached_property
from typing import NamedTuple

from game.bot.damage_estimates import (
    estimate_effect_damage,
    estimate_max_hook_damage,
    estimate_melee_damage,
)
from game.bot.inventory_view import InventoryView
from game.content.registry import get_monster_spec
from game.content.schemas import effects as fx
from game.content.schemas.creatures import MonsterSpec
from game.core.geometry import Point, compute_distance
from game.core.portable_math import sum_in_order
from game.ecs.components import AI, Creature, Health, Inventory, Player, StatusEffects
from game.ecs.run_state import TICKS_PER_TURN
from game.ecs.world import PLAYER_ID, World
from game.rules.combat import compute_max_melee_damage
from game.rules.player_knowledge import get_visible_monsters
from game.rules.stats import Stats, get_health_percent, get_max_hp, get_stats
from game.rules.telegraphs import get_telegraphed_cells


class Enemy(NamedTuple):
    """A visible hostile monster, with damage estimates relative to the player."""

    entity: int
    position: Point
    distance: int
    hp: int
    health_percent: float
    awake: bool
    spec: MonsterSpec
    stats: Stats
    damage_dealt: float  # mean per turn, to the player
    damage_taken: float  # mean per turn, from the player's melee attacks
    has_ranged_attack: bool
    winding_up: bool

    @property
    def turns_to_kill(self) -> float:
        """Expected turns of the player's melee attacks needed to kill it."""
        return self.hp / max(self.damage_taken, 0.5) + 0.5

    @property
    def mobile(self) -> bool:
        return "pinned" not in self.spec.flags and "aquatic" not in self.spec.flags


class Observation:
    """The player's state and the visible monsters on one turn."""

    def __init__(self, world: World, inventory_view: InventoryView) -> None:
        self.inventory_view, self.items = inventory_view, inventory_view.items
        self.world, self.floor, self.player_position = (
            world,
            world.floor,
            world.get_position(PLAYER_ID),
        )
        self.stats = get_stats(world, PLAYER_ID)
        self.player, self.inventory = (
            world.get_component(PLAYER_ID, Player),
            world.get_component(PLAYER_ID, Inventory),
        )
        self.statuses = world.get_component(PLAYER_ID, StatusEffects).statuses
        self.hp, self.max_hp = (
            world.get_component(PLAYER_ID, Health).hp,
            get_max_hp(world, PLAYER_ID),
        )
        visible = self.floor.visible
        self.visible_monsters = [
            m for m in get_visible_monsters(world) if visible.item(world.get_position(m))
        ]
        hostile = [
            m
            for m in self.visible_monsters
            if world.get_component(m, Creature).faction == "hostile"
        ]
        self.enemies = [self._evaluate_enemy(monster) for monster in hostile]  # nearest first
        # Enemies that are awake and able to attack.
        self.attackers = [
            enemy
            for enemy in self.enemies
            if enemy.awake and (enemy.mobile or enemy.distance == 1 or enemy.has_ranged_attack)
        ]

    def _evaluate_enemy(self, monster: int) -> Enemy:
        world, ai_state = self.world, self.world.get_component(monster, AI)
        creature, position = world.get_component(monster, Creature), world.get_position(monster)
        spec, stats = get_monster_spec(creature.kind), get_stats(world, monster)
        player_health_percent = get_health_percent(world, PLAYER_ID)
        monster_health_percent = get_health_percent(world, monster)
        ranged_damage = sum_in_order(
            estimate_effect_damage(
                effect, creature.level, stats, self.stats, self.hp, player_health_percent
            )
            / max(ability.cooldown, 1)
            for ability in spec.abilities
            for effect in ability.effects
            if isinstance(effect, fx.Damage) and not ability.windup
        )
        return Enemy(
            monster,
            position,
            compute_distance(self.player_position, position),
            world.get_component(monster, Health).hp,
            monster_health_percent,
            ai_state.state in ("hunting", "wandering"),
            spec,
            stats,
            max(estimate_melee_damage(stats, self.stats, player_health_percent), ranged_damage),
            estimate_melee_damage(self.stats, stats, monster_health_percent),
            ranged_damage > 0,
            ai_state.windup is not None,
        )

    @property
    def level(self) -> int:
        return self.world.get_component(PLAYER_ID, Creature).level

    @cached_property
    def telegraphed_cells(self) -> list[Point]:
        return get_telegraphed_cells(self.world)

    @cached_property
    def expected_hp_loss(self) -> float:
        """Expected HP lost while killing every attacker, most dangerous first."""
        hp_loss = turns = 0.0
        for enemy in sorted(
            self.attackers, key=lambda enemy: -enemy.damage_dealt / enemy.turns_to_kill
        ):
            turns += enemy.turns_to_kill
            hp_loss += enemy.damage_dealt * turns
        return hp_loss

    @cached_property
    def worst_turn_damage(self) -> float:
        """Pessimistic estimate of one turn's damage, assuming telegraphed attacks are dodged."""
        attacker_damages = [
            (
                compute_max_melee_damage(self.world, enemy.entity, PLAYER_ID)
                + estimate_max_hook_damage(enemy.stats, "on_hit")
            )
            * -(-max(self.stats.attack_ticks, TICKS_PER_TURN) // enemy.stats.attack_ticks)
            if enemy.distance <= enemy.stats.reach + (enemy.stats.move_ticks < TICKS_PER_TURN)
            and enemy.damage_dealt
            else 3 * enemy.damage_dealt * enemy.has_ranged_attack
            for enemy in self.attackers
            if not enemy.winding_up
        ]
        status_damage = estimate_max_hook_damage(self.stats, "each_turn")
        return (
            0.3 * max(attacker_damages, default=0)
            + 0.55 * sum_in_order(attacker_damages)
            + 1.5 * status_damage
        )
