import pytest

from rulewright.dsl.inflection import plural_of


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("die", "dice"),
        ("Thief", "Thieves"),
        ("black sheep", "black sheep"),
        ("Jack of hearts", "Jacks of hearts"),
        ("HMS", "HMS"),
        ("A", "As"),
        ("10", "10s"),
    ],
)
def test_plurals(one, many):
    assert plural_of(one) == many
