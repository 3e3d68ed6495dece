"""The wording of a restriction, shared by prompts and descriptions."""

from game.content.registry import get_content
from game.content.schemas.conducts import ActionKind, Restriction
from game.core.grammar import add_indefinite_article

# The verb, and the object used when `only` is empty.
ACTION_PHRASES: dict[ActionKind, tuple[str, str]] = {
    "use": ("use", "any item"),
    "equip": ("equip", "anything"),
    "throw": ("throw", "anything"),
    "cast": ("cast", "any spell"),
    "buy": ("buy", "anything"),
    "strike": ("strike", "in melee"),
    "aim": ("aim", "at a foe"),
    "ascend": ("go upstairs", ""),
    "descend": ("go down", ""),
}
TAG_PHRASES = {
    "healing": "anything that heals",
    "invisibility": "anything that turns you invisible",
    "teleportation": "anything that teleports you",
    "main_dungeon": "in the main dungeon",
    "enemy_in_view": "with a foe in view",
    "secret_left": "while a hidden room on the floor is undiscovered",
}


def _describe_tag(action: ActionKind, tag: str) -> str:
    registry = get_content()
    if tag in TAG_PHRASES:
        return TAG_PHRASES[tag]
    if action in ("strike", "aim"):
        return tag.removeprefix("is:").replace("_", " ")
    if tag in registry.item:
        return add_indefinite_article(registry.item[tag].name)
    spec = registry.item_class.get(tag) or registry.spell.get(tag)
    name = spec.name if spec else f"{tag} spell"
    return name if tag in registry.spell else f"any {name}"


def describe_restriction(restriction: Restriction) -> str:
    """Return `restriction` as a verb phrase, such as "equip any shield".

    Of `restriction.when`, this covers `foes_beside`; `game.descriptions.conducts` adds the rest.
    """
    action, (verb, default_object) = restriction.action, ACTION_PHRASES[restriction.action]
    included, excluded = (
        " or ".join(_describe_tag(action, tag) for tag in tags)
        for tags in (restriction.only, restriction.unless)
    )
    if included and action in ("strike", "aim"):
        included = f"{'at ' * (action == 'aim')}a foe that is {included}"
    enemy_count = restriction.when.foes_beside if restriction.when else 0
    phrases = (
        verb,
        included or default_object,
        excluded and f"(except {excluded})",
        f"with {enemy_count} or more foes adjacent" if enemy_count else "",
    )
    return " ".join(filter(None, phrases))
