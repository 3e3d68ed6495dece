"""Prompts for the input that a command requires, then resends the command with it."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from game.actions.pending_item import get_pending_letter
from game.content.schemas.dialogue import Offer
from game.core.geometry import Point
from game.descriptions.contextual import describe_spell
from game.descriptions.reference import build_item_entry, list_offered_items
from game.ecs.components import Inventory
from game.ecs.events import Message
from game.ecs.world import PLAYER_ID, World
from game.engine.game import CommandResult
from game.model.command_errors import (
    ItemRequiredError,
    OfferRequiredError,
    SpellRequiredError,
    TargetRequiredError,
    ViolationConfirmationRequiredError,
)
from game.model.commands import Cast, Command, PickUp, Throw, Use, Wait
from game.rules.ground_items import find_pickup_sighting
from game.rules.player_knowledge import is_item_identified
from game.rules.religion import find_altar_god
from game.ui.core.icons import Icon
from game.ui.core.screen import Screen
from game.ui.hud.item_comparison import format_item_title, format_item_tooltip
from game.ui.screens.game_controller import GameController
from game.ui.screens.inventory import build_item_entries, format_spell_label
from game.ui.screens.item_preview import add_item_preview
from game.ui.screens.religion import create_god_screen
from game.ui.screens.targeting import TargetingScreen
from game.ui.widgets.menu import Menu, MenuEntry, assign_hotkeys
from game.ui.widgets.prompts import ConfirmPrompt
from game.ui.widgets.text import Line, Text, format_heading


def prompt_for_input(controller: GameController, command: Command, result: CommandResult) -> None:
    """Open the prompt that `result` requests; resend `command` with the player's response."""

    def retry_command(**fields: object) -> None:
        controller.send_command(replace(command, **fields))

    def on_target_selected(position: Point) -> None:
        if isinstance(command, Throw | Use):
            item = controller.world.get_component(PLAYER_ID, Inventory).items[command.letter]
            controller.last_shot, controller.last_shot_item_id = command, item.id
        elif isinstance(command, Cast):
            controller.last_shot, controller.last_shot_item_id = command, ""
        retry_command(target=position)

    stack = controller.stack
    message_texts = [event.text for event in result.events if isinstance(event, Message)]
    match result.input_request:
        case TargetRequiredError(prompt=prompt, power=power):
            inventory = controller.world.get_component(PLAYER_ID, Inventory)
            thrown_item = inventory.items[command.letter] if isinstance(command, Throw) else None
            stack.push(
                TargetingScreen(
                    controller,
                    " ".join([*message_texts, prompt]),
                    power,
                    on_target_selected,
                    thrown_item,
                )
            )
        case ItemRequiredError(prompt=prompt, letters=letters, alteration=operation):
            entries = build_item_entries(
                controller.world, letters, lambda letter: retry_command(choice=letter)
            )
            entries = [add_item_preview(controller.world, operation, entry) for entry in entries]
            stack.push(Menu(prompt, entries, message_texts))
        case OfferRequiredError(prompt=prompt, options=options, offers=offers):
            intro: list[Text] = [
                *(text for text in message_texts if text != prompt),
                [(prompt, "tan")],
            ]
            item_details = [_describe_offered_items(controller.world, offer) for offer in offers]
            icons = [_format_offer_icon(controller.world, offer) for offer in offers]
            entries = _build_offer_entries(
                options, icons, item_details, lambda index: retry_command(offer=index)
            )
            if isinstance(command, PickUp) and (god := find_altar_god(controller.world)):
                label = f"The religion of {god.name}: conduct, gift and powers"
                show_terms = partial(stack.push, create_god_screen(controller))
                available_count = sum(not reason for _, reason in options)
                entries.insert(available_count, MenuEntry(label, show_terms, "p", [label].copy))
            has_item_details = any(item_details)
            menu = Menu("", entries, intro, detail_rows=6 if has_item_details else 3)
            menu.details_repeat_labels = not has_item_details
            stack.push(menu)
        case SpellRequiredError(prompt=prompt, spell_ids=spell_ids, field_name=field_name):
            entries = [
                MenuEntry(
                    format_spell_label(controller.world, spell_id),
                    partial(retry_command, **{field_name: spell_id}),
                    detail=partial(describe_spell, controller.world, spell_id),
                )
                for spell_id in spell_ids
            ]
            stack.push(Menu(prompt, assign_hotkeys(entries)))
        case question if question:
            stack.danger_alert = True
            prompt, confirm_key = (
                " ".join([*message_texts, question.prompt]),
                "Y" if stack.last_key == "y" else "y",
            )
            details = _describe_pickup(controller.world) if isinstance(command, PickUp) else []
            is_violation = isinstance(question, ViolationConfirmationRequiredError)
            answer_field = "accepts_violation" if is_violation else "confirmed"
            on_confirm = partial(retry_command, **{answer_field: True})
            stack.push(ConfirmPrompt(prompt, on_confirm, confirm_key, details))
    if get_pending_letter(controller.world) and not isinstance(stack.top, ConfirmPrompt):
        stack.top.cancel_handler = partial(_confirm_discard, controller, stack.top)


def _confirm_discard(controller: GameController, prompt_screen: Screen) -> None:
    """Warn that cancelling `prompt_screen` wastes the pending item; return to it if declined."""

    def discard_item() -> None:
        prompt_screen.close()
        controller.send_command(Wait(confirmed=True))

    world = controller.world
    item = world.get_component(PLAYER_ID, Inventory).items[get_pending_letter(world)]
    question = f"You have begun the {item.spec.name}. Cancel, and waste it?"
    controller.stack.push(ConfirmPrompt(question, discard_item))


def _describe_pickup(world: World) -> list[Text]:
    """Return the tooltip of the item that `PickUp` would take, or [] if there is none."""
    target = find_pickup_sighting(world, world.get_position(PLAYER_ID))
    return format_item_tooltip(world, target.item) if target and target.item else []


def _format_offer_icon(world: World, offer: Offer) -> Line:
    """Return the icon of the item that `offer` gives, unless that would identify its kind."""
    items = [item for item in list_offered_items(offer) if is_item_identified(world, item.id)]
    return format_item_title(world, items[0])[:1] if items else [("  ", "grey")]


def _describe_offered_items(world: World, offer: Offer) -> list[str]:
    """Return the rules of the items that `offer` gives, without their flavour text."""
    return [
        paragraph
        for item in list_offered_items(offer)
        for paragraph in build_item_entry(item, world.floor.depth)
        if paragraph != item.spec.text
    ]


def _build_offer_entries(
    options: list[tuple[str, str]],
    icons: list[Line],
    details: list[list[str]],
    on_select: Callable[[int], None],
) -> list[MenuEntry]:
    """Return entries for `options`, available ones first. Hotkeys follow the original order."""
    entries, has_icons = [], any(isinstance(icon[0][0], Icon) for icon in icons)
    for index, (label, unavailable_reason) in enumerate(options):
        text = f"{label} ({unavailable_reason})" if unavailable_reason else label
        # The menu may truncate the label before the reason.
        paragraphs = [text] * bool(unavailable_reason or not details[index]) + details[index]
        line = [
            *(icons[index] if has_icons else ()),
            (text, "dark" if unavailable_reason else "white"),
        ]
        entries.append(MenuEntry(line, partial(on_select, index), detail=paragraphs.copy))
    available: list[MenuEntry] = []
    unavailable: list[MenuEntry] = []
    for entry, (_, unavailable_reason) in zip(assign_hotkeys(entries), options, strict=True):
        (unavailable if unavailable_reason else available).append(entry)
    return [
        *available,
        *[MenuEntry(format_heading("Unavailable"))] * bool(unavailable),
        *unavailable,
    ]
