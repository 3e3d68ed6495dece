"""RNG streams must stay stable: every floor and saved journal depends on them."""

from collections import Counter

from game.core.rng import create_rng, roll_chance, roll_range, roll_triangular


def test_stream_names_are_delimited():
    first_values = {create_rng(*names).random() for names in [("1", "2", 3), ("12", 3), ("1", 23)]}
    assert len(first_values) == 3


def test_any_text_is_a_seed():
    assert (
        create_rng("\udcff 🜏").random()
        == create_rng("\udcff 🜏").random()
        != create_rng("").random()
    )


def test_rolls_cover_exactly_their_range():
    rng = create_rng("rolls")
    uniform_counts = Counter(roll_range(rng, (2, 6)) for _ in range(5000))
    triangular_counts = Counter(roll_triangular(rng, (2, 6)) for _ in range(5000))
    assert sorted(uniform_counts) == sorted(triangular_counts) == [2, 3, 4, 5, 6]
    assert max(uniform_counts.values()) < 1.2 * min(uniform_counts.values())
    assert triangular_counts[4] > triangular_counts[3] > triangular_counts[2]


def test_chance_100_does_not_advance_rng_and_chance_0_never_succeeds():
    rng = create_rng("chance")
    initial_state = rng.getstate()
    assert roll_chance(rng, 100)
    assert rng.getstate() == initial_state
    assert not any(roll_chance(rng, 0) for _ in range(1000))
