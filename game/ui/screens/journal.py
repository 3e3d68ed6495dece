"""Journal screen: quests, branch entrances, pending landmarks and secrets."""

from collections import Counter, defaultdict
from collections.abc import Callable

from game.autoplay.explore import has_matching_key, has_unclaimed_reward
from game.autoplay.landmarks import Landmark, LandmarkKind, is_branch_entrance
from game.core.grammar import join_with_and
from game.ecs.world import World
from game.model.floor import Floor
from game.ui.screens.game_controller import GameController
from game.ui.widgets.buttons import create_key_button
from game.ui.widgets.key_sentences import format_key_sentence
from game.ui.widgets.pager import Pager
from game.ui.widgets.text import KEY_COLOUR, Text, format_section

PENDING_SECTION_TITLES: dict[LandmarkKind, str] = {
    "lock": "Unopened locks",
    "crowd": "Crowded rooms not entered",
    "person": "People",
    "service": "Altars, wells and the like",
}


def create_journal_screen(
    controller: GameController, enable_j_run: Callable[[], None] | None = None
) -> Pager:
    """Return the journal screen. If `enable_j_run` is given, offer to rebind J to run south."""
    floor_cache, keymap = controller.auto_runner.floor_cache, controller.keymap
    landmarks_by_kind: dict[LandmarkKind, list[tuple[Floor, list[Landmark]]]] = defaultdict(list)
    for floor in floor_cache.list_floors():
        by_kind = defaultdict(list)
        for landmark in floor_cache.get_landmarks(floor):
            by_kind[landmark.kind].append(landmark)
        for kind, floor_landmarks in by_kind.items():
            landmarks_by_kind[kind].append((floor, floor_landmarks))
    rows = format_section("Quests", _format_quest_rows(controller.world))
    rows += format_section(
        "Entrances",
        [
            row
            for floor_entry in landmarks_by_kind["stairs"]
            for row in _format_entrance_rows(controller, *floor_entry)
        ],
    )
    for kind, title in PENDING_SECTION_TITLES.items():
        rows += format_section(
            title,
            [
                _format_landmark_row(controller.world, *floor_entry)
                for floor_entry in landmarks_by_kind[kind]
            ],
        )
    rows += format_section("Evidence", _format_evidence_rows(controller.world))
    rows += format_section("Secrets found", _format_secret_rows(controller.world))
    if rows:
        rows += [
            "",
            format_key_sentence(
                "{find} travels to a lock, a person or a thing by name.", keymap, "teal"
            ),
        ]
    rows = rows[1:] or ["Quests, entrances, locks and secrets will be noted here."]
    if enable_j_run is None:
        return Pager("Journal", rows)
    rebind_prompt = [
        ("Did you mean to run south? Press ", "yellow"),
        (create_key_button("J", "J"), KEY_COLOUR),
        (" again, and it always will.", "yellow"),
    ]
    return Pager("Journal", [rebind_prompt, "", *rows], {"J": ("always run south", enable_j_run)})


def _format_quest_rows(world: World) -> list[Text]:
    """Return the latest quest note of each floor and topic."""
    latest_notes = {
        (note.floor_id, note.group): note for note in world.run.notes if note.kind == "quest"
    }
    return [f" {note.floor_id}: {note.text}" for note in latest_notes.values()]


def _format_evidence_rows(world: World) -> list[Text]:
    """Return each inscription that locates a secret; further lines are a drawing."""
    return [
        f"    {line}" if index else f" {note.floor_id}: {line}"
        for note in world.run.notes
        if note.kind == "evidence"
        for index, line in enumerate(note.text.splitlines())
    ]


def _format_secret_rows(world: World) -> list[Text]:
    """Return one row for each secret, or one for each group of secrets on a floor."""
    notes = [note for note in world.run.notes if note.kind == "secret"]
    counts = Counter((note.floor_id, note.group) for note in notes if note.group)
    rows = (
        f" {note.floor_id}: {count} {note.group}"
        if (count := counts[note.floor_id, note.group]) > 1
        else f" {note.floor_id}: {note.text}"
        for note in notes
    )
    return [*dict.fromkeys(rows)]


def _format_entrance_rows(
    controller: GameController, floor: Floor, stairs: list[Landmark]
) -> list[Text]:
    game = controller.game
    rows: list[Text] = []
    for landmark in stairs:
        if is_branch_entrance(floor, landmark.position):
            destination_id = game.resolve_destination(floor.exits[landmark.position])
            is_visited = (
                destination_id in game.stored_floors or destination_id == game.world.floor.floor_id
            )
            destination_suffix = "" if destination_id in landmark.name else f", {destination_id}"
            rows.append(
                f" {floor.floor_id}: "
                f"{landmark.name}{destination_suffix}{'' if is_visited else ', not visited'}"
            )
    return rows


def _format_landmark_row(world: World, floor: Floor, floor_landmarks: list[Landmark]) -> Text:
    """Return one row listing `floor_landmarks`, which are all of one kind."""
    name_counts = Counter(
        landmark.name
        + " that your key fits"
        * (landmark.kind == "lock" and has_matching_key(world, floor, landmark.position))
        + " with a reward for you"
        * (landmark.kind == "person" and has_unclaimed_reward(world, floor, landmark.position))
        for landmark in floor_landmarks
    )
    labels = [name + f" (x{count})" * (count > 1) for name, count in name_counts.items()]
    return f" {floor.floor_id}: {join_with_and(labels)}"
