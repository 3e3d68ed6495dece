import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.backends.terminal.input_parser import InputParser
from game.ui.core.input import Key, Mouse, Paste, is_key_name

ARROWS = "up down right left"
SHIFTED = "shift+up shift+down shift+right shift+left"
NUMPAD = "end down page_down left centre right home up page_up"
ENCODINGS = {
    "arrows": ("^[A^[B^[C^[D", ARROWS),
    "application arrows": ("^OA^OB^OC^OD", ARROWS),
    "xterm, tmux and PuTTY shifted": ("^[1;2A^[1;2B^[1;2C^[1;2D", SHIFTED),
    "rxvt shifted": ("^[a^[b^[c^[d", SHIFTED),
    "xterm numpad": ("^[F^[B^[6~^[D^[E^[C^[H^[A^[5~", NUMPAD),
    "tmux numpad": ("^[4~^[B^[6~^[D^OE^[C^[1~^[A^[5~", NUMPAD),
    "Linux console and PuTTY numpad": ("^[4~^[B^[6~^[D^[G^[C^[1~^[A^[5~", NUMPAD),
    "rxvt numpad": ("^[8~^[B^[6~^[D^[E^[C^[7~^[A^[5~", NUMPAD),
    "numpad with NumLock": ("123456789", "1 2 3 4 5 6 7 8 9"),
    "application numpad": ("^Oq^Or^Os^Ot^Ou^Ov^Ow^Ox^Oy^OM", "1 2 3 4 5 6 7 8 9 enter"),
    "xterm shifted diagonals": ("^[1;2H^[5;2~", "shift+home shift+page_up"),
    "rxvt shifted diagonals": ("^[8$^[6$", "shift+end shift+page_down"),
    "F1 of xterm, rxvt and the Linux console": ("^OP^[11~^[[A", "f1 f1 f1"),
    "controls": ("\x06\r\t\x7f ", "ctrl+f enter tab backspace space"),
    "modifiers": ("^[Z^[1;5A^x", "shift+tab ctrl+up alt+x"),
}  # fmt: skip


def parse_chunks(*chunks):
    parser = InputParser()
    return [event for chunk in chunks for event in parser.feed(chunk)] + parser.flush()


@pytest.mark.parametrize(("input_text", "names"), ENCODINGS.values(), ids=ENCODINGS)
def test_keys_decode_whole_or_a_byte_at_a_time(input_text, names):
    input_text, keys = input_text.replace("^", "\x1b"), [Key(name) for name in names.split()]
    assert parse_chunks(input_text) == parse_chunks(*input_text) == keys


@pytest.mark.parametrize(
    "unknown",
    [
        "[99~",
        "[?62;4c",
        "[12;40R",
        "[I",
        "[200;1u",
        "Oz",
        "]11;rgb:00/00/00\x07",
        "Pjkl\x1b\\",
        "[1;",
    ],
)
def test_an_unknown_sequence_is_dropped_whole(unknown):
    assert parse_chunks(f"\x1b{unknown}\r") == [Key("enter")]


def test_escape_waits_only_briefly_and_can_be_repeated():
    parser = InputParser()
    assert parser.feed("\x1b\x1b") == [Key("escape")]
    assert parser.timeout_seconds < 0.05
    assert parser.flush() == [Key("escape")]


def test_a_paste_is_one_event_however_it_arrives():
    input_text = "\x1b[200~jj\x1b[Ak\r\x1b[201~l"
    assert parse_chunks(input_text) == parse_chunks(*input_text) == [Paste("jj\x1b[Ak\r"), Key("l")]
    assert parse_chunks("\x1b[200~never ended") == []


def test_mouse_reports_in_three_encodings():
    click = Mouse("click", 9, 4)
    assert parse_chunks("\x1b[<0;10;5M\x1b[<0;10;5m\x1b[32;10;5M\x1b[M *%") == [click] * 3
    actions = [event.action for event in parse_chunks("\x1b[<35;1;1M\x1b[<2;1;1M\x1b[<65;1;1M")]
    assert actions == ["move", "right_click", "wheel_down"]


@settings(max_examples=200, deadline=None)
@given(st.text("\x1b\x1b\x1b[[O<;0129~$AMa\x00\r é\udcff"))
def test_any_input_gives_only_valid_key_names(text):
    assert all(is_key_name(event.name) for event in parse_chunks(text) if isinstance(event, Key))


REPLIES = [
    "\x1b[?62;4c",
    "\x1b[6;20;10t",
    "\x1b[?2026;2$y",
    "\x1bP>|kitty(0.41.1)\x1b\\",
    "\x1b_Gi=31;OK\x1b\\",
    "\x1b]11;rgb:00/00/00\x07",
]


def parse_with_stalls(*chunks):
    """Return the key names for `chunks`, with every timeout expiring after each chunk."""
    parser = InputParser()
    events = [event for chunk in chunks for event in parser.feed(chunk) + parser.flush()]
    return [event.name if isinstance(event, Key) else event for event in events]


@pytest.mark.parametrize("remainder", ["[B", "OB", "[1;2B", "[6~", "[<0;3;4M", "[M *%"])
def test_late_remainder_of_a_key_sequence_is_discarded(remainder):
    assert parse_with_stalls("\x1b", remainder + "j") == ["escape", "j"]


def test_paste_that_stalls_after_esc_is_one_event():
    parser = InputParser()
    assert parser.feed("\x1b") + parser.flush() == [Key("escape")]
    assert parser.feed("[200~jj\x1b[201~") == [Paste("jj")]


@pytest.mark.parametrize("character", "O_[P]X^")
def test_escape_followed_by_an_introducer_gives_both_keys(character):
    expected = ["escape", character]
    assert parse_with_stalls("\x1b" + character) == expected
    assert parse_with_stalls("\x1b", character) == expected
    assert parse_with_stalls("\x1b" + character, *"2Gj") == [*expected, *"2Gj"]
    assert parse_with_stalls("\x1b" + character, "B") == [*expected, "B"]
    assert InputParser().feed(f"\x1b{character}\x03") == [*map(Key, expected), Key("ctrl+c")]


def test_keys_typed_after_escape_and_underscore_are_kept():
    assert parse_with_stalls("\x1b_>.\x1b[A") == ["escape", "_", ">", ".", "up"]


@pytest.mark.parametrize("reply", REPLIES)
def test_stalled_reply_emits_at_most_its_ambiguous_prefix(reply):
    for index in range(1, len(reply)):
        prefix_names = parse_with_stalls(reply[:index])
        assert parse_with_stalls(reply[:index], reply[index:] + "j") == [*prefix_names, "j"]
        assert index < 5 or not prefix_names


@pytest.mark.parametrize("reply", REPLIES)
def test_expected_reply_has_no_timeout_and_emits_no_key(reply):
    parser = InputParser()
    parser.is_reply_expected = True
    for character in reply:
        assert parser.feed(character) == []
        assert parser.timeout_seconds is None
    assert parser.feed("j") == [Key("j")]


@settings(max_examples=200, deadline=None)
@given(st.lists(st.text("\x1b\x1b[OP_]>|Gi=1;?M\\", max_size=6)))
def test_ctrl_c_is_delivered_after_any_input(chunks):
    assert parse_with_stalls(*chunks, "\x03")[-1] == "ctrl+c"
