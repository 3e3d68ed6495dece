"""Message log: batching, merging of repeats, visible rows and history."""

from collections import Counter
from collections.abc import Hashable, Sequence

from msgspec import DecodeError, Struct, msgpack
from msgspec.structs import replace

from game.content.messages import Tone
from game.core.grammar import join_with_and
from game.ecs.events import Message
from game.ecs.messages import create_message
from game.ecs.run_state import RunState
from game.ui.hud.message_merging import merge_messages
from game.ui.widgets.buttons import KeyLabel, create_key_button
from game.ui.widgets.text import KEY_COLOUR, Line, Span, Text, to_plain_text, wrap_text

MESSAGE_ROW_COUNT = 2
MAX_BATCHES = 400
MAX_RESTORED_MESSAGES = 6
MIN_MESSAGES_TO_MERGE = 3  # merging fewer saves little space and hides the monster names
TONE_COLOURS: dict[Tone, str] = {
    "plain": "white",
    "good": "lime",
    "bad": "red",
    "warning": "yellow",
    "discovery": "cyan",
    "speech": "tan",
}
MERGE_IGNORED_ARGUMENTS = ("subject", "amount")
PICKUP_TEMPLATE_IDS = ("item.picked_up", "item.currency_gained")
ButtonRange = tuple[int, int, str]  # start and end in a message's text, and `KeyLabel.key_name`


class LogEntry(Struct):
    """A message and its repeat count. The field names are stored in saves."""

    message: Message
    times: int = 1
    buttons: tuple[ButtonRange, ...] = ()

    @property
    def text(self) -> str:
        if self.times == 1:
            return self.message.text
        message, repeat_count = merge_messages([self.message] * self.times)
        return message.text + f" (x{repeat_count})" * (repeat_count > 1)


class _SavedLogState(Struct, array_like=True):
    turn: int
    last_logged: list[Message]  # last entry of the run log, to detect stale state
    batches: list[list[LogEntry]]
    has_unread: bool


def _format_batch(batch: Sequence[LogEntry], colour: str = "") -> list[Span]:
    spans: list[Span] = []
    for entry in batch:
        text, text_colour = entry.text, colour or TONE_COLOURS[entry.message.tone]
        separator, offset = " " * bool(spans), 0
        for start, end, key_name in entry.buttons:
            button = create_key_button(text[start:end], key_name)
            spans += (separator + text[offset:start], text_colour), (button, colour or KEY_COLOUR)
            separator, offset = "", end
        spans.append((separator + text[offset:], text_colour))
    return spans


def _format_old_batch(batch: Sequence[LogEntry], width: int, max_rows: int) -> list[Line]:
    """Return the last complete messages of `batch` that fit in `max_rows`, dimmed.

    If none fits, return the last message truncated.
    """
    if max_rows <= 0:
        return []
    if (
        len(batch) >= MIN_MESSAGES_TO_MERGE
        and sum(len(entry.text) + 1 for entry in batch) > width * max_rows
    ):
        batch = _merge_similar_messages(batch)
    count, used_width = 1, len(batch[-1].text)
    while (
        count < len(batch)
        and (used_width := used_width + 1 + len(batch[-count - 1].text)) <= width * max_rows
    ):
        count += 1
    while (
        len(lines := wrap_text(_format_batch(batch[-count:], "dark"), width)) > max_rows
        and count > 1
    ):
        count -= 1
    if len(lines) > max_rows:
        truncated_text = to_plain_text(wrap_text(lines[max_rows - 1], width - 3)[0])
        lines[max_rows - 1] = [(f"{truncated_text.rstrip('.,;')}...", "dark")]
    return lines[:max_rows]


def _merge_entries(entries: Sequence[LogEntry]) -> LogEntry:
    messages = [entry.message for entry in entries for _ in range(entry.times)]
    return LogEntry(*merge_messages(messages), entries[0].buttons)


def _get_merge_key(message: Message) -> Hashable:
    """Return a key shared by messages that differ only in `MERGE_IGNORED_ARGUMENTS`, or None."""
    if not message.is_mergeable:
        return None
    return message.template_id, frozenset(
        item for item in message.arguments.items() if item[0] not in MERGE_IGNORED_ARGUMENTS
    )


def _merge_similar_messages(batch: Sequence[LogEntry]) -> list[LogEntry]:
    """Merge repeated messages, and the same message about different monsters."""
    entries_by_key: dict[Hashable, list[LogEntry]] = {}
    merge_keys = [_get_merge_key(entry.message) for entry in batch]
    counts = Counter(merge_keys)
    for entry, merge_key in zip(batch, merge_keys, strict=True):
        shared_key = merge_key if counts[merge_key] >= MIN_MESSAGES_TO_MERGE else None
        entries_by_key.setdefault(shared_key or entry.message.text, []).append(entry)
    return [_merge_entries(entries) for entries in entries_by_key.values()]


def _merge_pickup_messages(batch: Sequence[LogEntry]) -> Sequence[LogEntry]:
    """Merge the pickup messages of `batch` into one, at the index of the first."""
    pickups = [entry for entry in batch if entry.message.template_id in PICKUP_TEMPLATE_IDS]
    if len(pickups) < 2:
        return batch
    label_by_letter = {}  # the last pickup of each letter has the current total
    count_by_currency: Counter[str | int] = Counter()
    for entry in pickups:
        arguments = entry.message.arguments
        if entry.message.template_id == "item.picked_up":
            label_by_letter[arguments["letter"]] = "{item} [{letter}{total}]".format_map(arguments)
        else:
            count_by_currency[arguments["currency"]] += int(arguments["count"]) * entry.times
    currency_labels = [f"{count} {currency}" for currency, count in count_by_currency.items()]
    items = join_with_and([*label_by_letter.values(), *currency_labels])
    message = create_message("item.picked_up_several", {"items": items}, pickups[0].message.turn)
    merged = [entry for entry in batch if entry.message.template_id not in PICKUP_TEMPLATE_IDS]
    merged.insert(batch.index(pickups[0]), LogEntry(message))
    return merged


class MessageLog:
    """Messages grouped into batches, one batch per player input."""

    def __init__(self, initial_messages: Sequence[Message] = ()) -> None:
        self._batches: list[list[LogEntry]] = []
        self._has_unread = False  # the last batch belongs to the latest input
        # Repeats of the last batch's only message that belong to earlier inputs.
        self._earlier_repeat_count = 0
        self._row_cache: dict[tuple[int, tuple[Span, ...], bool], list[Line]] = {}
        for previous, message in zip((None, *initial_messages), initial_messages, strict=False):
            if previous and previous.turn != message.turn:
                self.mark_read()
            self.add_message(message)

    @classmethod
    def from_run_log(cls, log: Sequence[Message]) -> "MessageLog":
        """Build a message log from `log`.

        The last turn's messages are shown as unread unless they exceed `MAX_RESTORED_MESSAGES`.
        """
        messages = cls(log)
        if messages._batches and len(messages._batches[-1]) > MAX_RESTORED_MESSAGES:
            messages.mark_read()
        return messages

    def serialize_state(self, run: RunState) -> bytes:
        """Encode the visible batches, which include UI-only messages such as travel stop
        reasons.
        """
        return msgpack.encode(
            _SavedLogState(
                run.turn, run.log[-1:], self._batches[-MESSAGE_ROW_COUNT:], self._has_unread
            )
        )

    @classmethod
    def from_saved_state(cls, run: RunState, data: bytes) -> "MessageLog":
        """Restore the output of `serialize_state`; use `run.log` if `data` is invalid or stale."""
        try:
            saved_state = msgpack.decode(data, type=_SavedLogState)
        except DecodeError:  # no saved state
            return cls.from_run_log(run.log)
        if (saved_state.turn, saved_state.last_logged) != (
            run.turn,
            run.log[-1:],
        ) or not saved_state.batches:
            return cls.from_run_log(run.log)
        texts = {entry.message.text for batch in saved_state.batches for entry in batch}
        first_turn = saved_state.batches[0][0].message.turn
        messages = cls([m for m in run.log if m.turn < first_turn or m.text not in texts])
        messages._batches += saved_state.batches
        messages._has_unread, messages._earlier_repeat_count = saved_state.has_unread, 0
        return messages

    def mark_read(self) -> None:
        if self._has_unread:
            self._has_unread = False
            self._row_cache.clear()

    def add_key_sentence(self, line: Line, turn: int) -> None:
        """Add the plain text of `line` as a message, keeping each `KeyLabel` as a button."""
        buttons, offset = [], 0
        for text, _ in line:
            if isinstance(text, KeyLabel):
                buttons.append((offset, offset + len(text), text.key_name))
            offset += len(text)
        self.add_message(Message(to_plain_text(line), "plain", turn))
        self._batches[-1][-1].buttons = tuple(buttons)

    def add_message(self, message: Message) -> None:
        self._row_cache.clear()
        last_batch = self._batches[-1] if self._batches else []
        if (
            last_batch
            and last_batch[-1].message.text == message.text
            and (self._has_unread or len(last_batch) == 1)
        ):
            self._earlier_repeat_count = (
                self._earlier_repeat_count if self._has_unread else last_batch[-1].times
            )
            last_batch[-1].times += 1
        # The input produced more than a repeat: start a new batch.
        elif self._has_unread and self._earlier_repeat_count:
            repeat = LogEntry(
                replace(last_batch[0].message, turn=message.turn),
                last_batch[0].times - self._earlier_repeat_count,
                last_batch[0].buttons,
            )
            last_batch[0].times, self._earlier_repeat_count = self._earlier_repeat_count, 0
            self._batches.append([repeat, LogEntry(message)])
        elif self._has_unread:
            last_batch.append(LogEntry(message))
        else:
            self._earlier_repeat_count = 0
            self._batches.append([LogEntry(message)])
            del self._batches[:-MAX_BATCHES]
        self._has_unread = True

    def format_rows(
        self, width: int, hint: tuple[Span, ...] = (), keeps_hint: bool = False
    ) -> list[Line]:
        """Return all unread lines, then fill up to `MESSAGE_ROW_COUNT` with `hint` and
        older lines. With `keeps_hint`, `hint` may add rows.
        """
        if (key := (width, hint, keeps_hint)) not in self._row_cache:
            lines = (
                wrap_text(_format_batch(_merge_pickup_messages(self._batches[-1])), width)
                if self._has_unread
                else []
            )
            if len(lines) > MESSAGE_ROW_COUNT:
                lines = wrap_text(
                    _format_batch(
                        _merge_similar_messages(_merge_pickup_messages(self._batches[-1]))
                    ),
                    width,
                )
            hint_lines = wrap_text(hint, width) if hint else []
            if len(lines) + len(hint_lines) * (not keeps_hint) <= MESSAGE_ROW_COUNT:
                lines += hint_lines
            older_batches = self._batches[: len(self._batches) - self._has_unread][
                -MESSAGE_ROW_COUNT:
            ]
            for batch in reversed(older_batches):
                lines = (
                    _format_old_batch(
                        _merge_pickup_messages(batch), width, MESSAGE_ROW_COUNT - len(lines)
                    )
                    + lines
                )
            self._row_cache[key] = lines
        return self._row_cache[key]

    def format_history(self) -> list[Text]:
        return [
            [(f"{batch[0].message.turn:>5} ", "dark"), *_format_batch(batch)]
            for batch in self._batches
        ]
