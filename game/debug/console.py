"""Debug console commands: parses and executes a line of text and returns a reply."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple, NoReturn

from game.core.errors import UserError, resolve_name
from game.core.grammar import to_plural
from game.debug.command_parser import IDS_BY_PLACEHOLDER, Usage
from game.debug.state_export import export_game_state, to_tagged_json
from game.ecs.events import Message
from game.ecs.world import PLAYER_ID, World
from game.engine.game import CommandResult
from game.mapgen.json_export import JsonObject
from game.model import commands
from game.storage.filenames import escape_unprintable
from game.storage.session import Session

MAX_EVENTS_DISPLAYED = 20


class ConsoleReply(NamedTuple):
    """The result of a console command, as text and as JSON data."""

    ok: bool
    lines: list[str]  # human-readable output
    data: JsonObject  # JSON output; always has `ok`, and `error` if `ok` is false


class CommandDefinition(NamedTuple):
    """The syntax, help text and handler of a console command."""

    usage: Usage
    description: str
    handler: Callable[..., ConsoleReply]


def create_success_reply(*lines: str, **data: object) -> ConsoleReply:
    return ConsoleReply(True, [*map(escape_unprintable, lines)], {"ok": True, **data})


def create_error_reply(error: str) -> ConsoleReply:
    return ConsoleReply(False, [escape_unprintable(error)], {"ok": False, "error": error})


def _raise_no_screen(_: object) -> NoReturn:
    raise UserError("this console has no screen")


class Console:
    """Executes debug commands on `session`.

    The `keys` callback sends key input to the UI; the `screen` callback returns the screen text and
    optionally saves a PNG. Handler parameters are named after the placeholders of their usage
    strings.
    """

    def __init__(
        self,
        session: Session,
        keys: Callable[[str], None] = _raise_no_screen,
        screen: Callable[[Path | None], list[str]] = _raise_no_screen,
    ) -> None:
        self.session, self._send_keys, self._capture_screen = session, keys, screen
        self.can_unscore = True  # if False, a command that would unscore the run is refused
        self._running = False
        spawn, cheat = self._spawn_entity, self._execute_cheat

        def create_simple_handler(command: commands.Command) -> Callable[[], ConsoleReply]:
            return partial(cheat, command, "Done.")

        table: list[tuple[str, str, Callable[..., ConsoleReply]]] = [
            ("spawn room ROOM [as PLACE]", "build a room, and stand at its door", self._spawn_room),
            ("spawn monster MONSTER [N] [at X Y]", "", partial(spawn, "monster")),
            ("spawn item ITEM [N] [at X Y]", "", partial(spawn, "item")),
            ("spawn trap TRAP [N] [at X Y]", "", partial(spawn, "fixture")),
            ("spawn feature FEATURE [N] [at X Y]", "", partial(spawn, "fixture")),
            ("give ITEM [N]", "put it in the pack", self._give_item),
            ("heal", "restore health, mana and food", create_simple_handler(commands.HealFully())),
            ("level N", "", lambda n: cheat(commands.SetLevel(n), f"Level {n}.")),
            ("subclass SUBCLASS", "take one of the role's two subclasses",
             lambda subclass: cheat(commands.SetSubclass(subclass), "Done.")),
            ("talent TALENT", "learn any talent",
             lambda talent: cheat(commands.AddTalent(talent), "Done.")),
            ("god [off]", "stop all damage to the hero", self._set_god_mode),
            ("worship GOD", "join it, with no altar and no wrath",
             lambda god: cheat(commands.SetGod(god), "Done.")),
            ("piety N", "", lambda n: cheat(commands.SetPiety(n), f"Piety {n}.")),
            ("reveal", "map the floor and its secrets",
             create_simple_handler(commands.RevealFloor())),
            ("kill all", "every foe on the floor", create_simple_handler(commands.KillAll())),
            ("goto PLACE", "", lambda place: cheat(commands.Goto(place), f"On {place}.")),
            ("teleport X Y", "", lambda x, y: cheat(commands.TeleportTo((x, y)), f"At {x} {y}.")),
            *((f"list {to_plural(slot.lower())}", "", partial(self._list_ids, slot))
              for slot in IDS_BY_PLACEHOLDER),
            ("inspect X Y", "the components on a square", self._inspect_cell),
            ("events", "the latest events", self._list_events),
            ("reload", "read the content and the mods again", self._reload_content),
            ("keys TEXT", "type keys; <esc>, <enter>, <tab> and so on", self._handle_keys),
            ("screen [FILE]", "the screen's text, or its picture as a PNG", self._handle_screen),
            ("state", "the turn, the hash, the hero and the floor", self._show_state),
            ("help [COMMAND]", "", self._show_help),
        ]  # fmt: skip
        self.definitions = [
            CommandDefinition(Usage(usage), description, handler)
            for usage, description, handler in table
        ]
        self._definitions_by_keyword: dict[str, list[CommandDefinition]] = {}
        for definition in self.definitions:
            self._definitions_by_keyword.setdefault(definition.usage.keywords[0], []).append(
                definition
            )

    def execute_line(self, line: str) -> ConsoleReply:
        """Execute the console command `line`. A `UserError` becomes an error reply."""
        if self._running:
            return create_error_reply("`keys` cannot type into the console")
        self._running = True
        was_scored = self._world.run.scored
        try:
            definition = self._find_definition(line.split(None, 2))
            reply = definition.handler(**definition.usage.parse_line(line))
            # Only scripts reach this without a confirmation prompt.
            if was_scored and not self._world.run.scored:
                reply.lines.append("This run is now unscored.")
            return reply
        except UserError as error:
            return create_error_reply(str(error))
        finally:
            self._running = False

    def get_completions(self, text: str) -> list[str]:
        """Return the completions of the last word of `text`."""
        *previous_words, prefix = (
            [*text.split(), ""] if text[-1:] in ("", " ") else text.split() or [""]
        )
        words = [
            word
            for definition in self.definitions
            for word in definition.usage.get_next_words(previous_words)
        ]
        return [word for word in dict.fromkeys(words) if word.lower().startswith(prefix.lower())]

    @property
    def _world(self) -> World:
        return self.session.game.world

    def _find_definition(self, words: list[str]) -> CommandDefinition:
        keyword = resolve_name("command", words[0] if words else "", self._definitions_by_keyword)
        definitions = self._definitions_by_keyword[keyword]
        if len(definitions) == 1:
            return definitions[0]
        by_kind = {definition.usage.keywords[1]: definition for definition in definitions}
        if len(words) < 2:
            raise UserError(f"{keyword} what? One of: {', '.join(by_kind)}")
        return by_kind[resolve_name(f"thing to {keyword}", words[1], by_kind)]

    def _require_unscore_permission(self) -> None:
        run = self._world.run
        if run.scored and run.outcome == "playing" and not self.can_unscore:
            raise UserError("this command would unscore the run; pass --unscore to allow that")

    def _execute_cheat(self, command: commands.Command, success_message: str) -> ConsoleReply:
        self._require_unscore_permission()
        return _convert_result(self.session.execute_action(command), success_message)

    def _spawn_room(self, room: str, place: str = "") -> ConsoleReply:
        return self._execute_cheat(commands.SpawnRoom(room, place), f"You stand outside {room}.")

    def _spawn_entity(
        self,
        kind: Literal["monster", "item", "fixture"],
        n: int = 1,
        x: int | None = None,
        y: int = 0,
        **id_argument: str,
    ) -> ConsoleReply:
        (content_id,), position = id_argument.values(), None if x is None else (x, y)
        return self._execute_cheat(
            commands.SpawnEntity(kind, content_id, n, target=position), f"Spawned {n} {content_id}."
        )

    def _give_item(self, item: str, n: int = 1) -> ConsoleReply:
        return self._execute_cheat(commands.Give(item, n), f"Given {n} {item}.")

    def _set_god_mode(self, off: bool = False) -> ConsoleReply:
        """Set god mode instead of toggling it, because a script that resumes a save cannot know its
        state.
        """
        message = "Damage is on." if off else "Nothing can hurt you."
        if self._world.run.god_mode == off:
            return self._execute_cheat(commands.ToggleGod(), message)
        return create_success_reply(message, messages=[])

    def _list_ids(self, placeholder: str) -> ConsoleReply:
        ids = list(IDS_BY_PLACEHOLDER[placeholder]())
        return create_success_reply(" ".join(ids), ids=ids)

    def _inspect_cell(self, x: int, y: int) -> ConsoleReply:
        world, floor, position = self._world, self._world.floor, (x, y)
        if not floor.contains_point(position):
            raise UserError(f"{x} {y} is off the {floor.width}x{floor.height} map")
        entity_ids = [
            *filter(None, [world.creature_by_position.get(position)]),
            *world.objects_by_position.get(position, ()),
        ]
        components = {
            entity: [*map(to_tagged_json, world.get_all_components(entity))]
            for entity in entity_ids
        }
        room = floor.get_room_at(position)
        cell = {
            "terrain": floor.get_terrain(position).id,
            "room": room and room.id,
            "fields": {
                name: grid.item(position) for name, grid in floor.fields.items() if grid[position]
            },
        }
        lines = [
            f"{entity}: {_format_fields(component)}"
            for entity in entity_ids
            for component in components[entity]
        ]
        entities = [{"entity": entity, "components": components[entity]} for entity in entity_ids]
        return create_success_reply(
            _format_fields({"type": f"{x} {y}", **cell}), *lines, **cell, entities=entities
        )

    def _list_events(self) -> ConsoleReply:
        events = [*map(to_tagged_json, self.session.events)]
        return create_success_reply(
            *[*map(_format_fields, events[-MAX_EVENTS_DISPLAYED:])] or ["None yet."], events=events
        )

    def _reload_content(self) -> ConsoleReply:
        self._require_unscore_permission()
        return _convert_result(self.session.reload_content(), "Content read again.")

    def _handle_keys(self, text: str) -> ConsoleReply:
        self.session.last_error = ""
        self._send_keys(text)
        if self.session.last_error:
            return create_error_reply(self.session.last_error)
        return create_success_reply(turn=self._world.run.turn)

    def _handle_screen(self, file: str = "") -> ConsoleReply:
        path = Path(file.strip()) if file else None
        if path and path.suffix.lower() != ".png":
            raise UserError(f"the picture's name must end in .png, unlike {path.name[:60]!r}")
        lines = self._capture_screen(path)
        return create_success_reply(
            *[f"Saved {path}."] if path else map(str.rstrip, lines), lines=lines
        )

    def _show_state(self) -> ConsoleReply:
        state, world = export_game_state(self.session.game), self._world
        (x, y), player, run = world.get_position(PLAYER_ID), state["hero"], world.run
        return create_success_reply(
            f"Turn {run.turn} on {world.floor.floor_id}, {run.outcome}; hash {state['hash']}",
            f"Level {player['level']} {run.role} at {x} {y}, HP {player['hp']}/{player['max_hp']}",
            **state,
        )

    def _show_help(self, command: str = "") -> ConsoleReply:
        by_keyword = self._definitions_by_keyword
        definitions = (
            by_keyword[resolve_name("command", command, by_keyword)]
            if command
            else self.definitions
        )
        lines = [
            f"{definition.usage.text:<27} {definition.description}".rstrip()
            for definition in definitions
        ]
        return create_success_reply(*lines, lines=lines)


def _convert_result(result: CommandResult, success_message: str) -> ConsoleReply:
    if not result.ok:
        return create_error_reply(result.rejection_message)
    messages = [event.text for event in result.events if isinstance(event, Message)]
    return create_success_reply(*messages, success_message, messages=messages)


def _format_fields(data: JsonObject) -> str:
    fields = (f"{key}={json.dumps(value)}" for key, value in data.items() if key != "type")
    return " ".join([data["type"], *fields])
