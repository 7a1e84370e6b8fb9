"""Every edit that a variant can make, and how variants stack."""

from itertools import permutations

import pytest
from support import play_randomly, rules_from

import rulewright
from rulewright.interpreter.game import compiled_game

GAME = """
game base for 2 to 4 players
setting gift = 1
choices Mood: calm, angry
kind Card:
  rank: number
kind Player:
  state coins: number = 0
  zone hand: Card, seen by owner
zone deck: Card
state trail: list of number
pieces Card in deck:
  | name | copies | rank |
  | two  | 2      | 2    |
  | ace  | 1      | 14   |
event shown(card: Card)
ability ace.shown:
  add 14 to trail
define score(player: Player) = total of:
  coins = player.coins
  fee = -1
define winners = players with highest score(it)
phase early:
  step one:
    add 1 to trail
  if yes:
    step two:
      add 2 to trail
  step three:
    add gift to p1.coins
phase late:
  do shown(ace)
  move top(deck, 1) to p1.hand
  do act(p1)
rule act(player: Player):
  player chooses action:
    option rest:
      do nothing
    option work:
      add 1 to player.coins
trigger tip after act:
  add 9 to trail
example opening:
  do early
  expect p1.coins is 1
"""


def variant(body, name="house", of="base"):
    return f"variant {name} of {of}\n{body}\n"


def played(*variants, **more):
    game = rules_from(GAME, *variants, **more).new_game(seed=1)
    game.choose(game.decision.options[0])
    return game


@pytest.mark.parametrize(
    ("edit", "expression", "value"),
    [
        ("", "trail", [1, 2, 14, 9]),
        ("set gift = 5", "p1.coins", 5),
        ("replace setting gift = 6", "p1.coins", 6),
        ("remove step early.two", "trail", [1, 14, 9]),
        ("replace step early.two:\n  add 7 to trail", "trail", [1, 7, 14, 9]),
        ("add step early.more:\n  add 7 to trail", "trail", [1, 2, 7, 14, 9]),
        ("add step early.more before two:\n  add 7 to trail", "trail", [1, 7, 2, 14, 9]),
        ("move step early.one after two", "trail", [2, 1, 14, 9]),
        ("add phase dawn before early:\n  add 0 to trail", "trail", [0, 1, 2, 14, 9]),
        ("move phase early after late", "trail", [14, 9, 1, 2]),
        ("remove phase early", "trail", [14, 9]),
        ("remove trigger tip", "trail", [1, 2, 14]),
        ("replace trigger tip before early:\n  add 8 to trail", "trail", [8, 1, 2, 14]),
        ("remove ability ace.shown", "trail", [1, 2, 9]),
        ("replace ability ace.shown:\n  add 5 to trail", "trail", [1, 2, 5, 9]),
        ("add step ace.shown.more:\n  add 5 to trail", "trail", [1, 2, 14, 5, 9]),
        ("trigger t before ace.shown:\n  add 5 to trail", "trail", [1, 2, 5, 14, 9]),
        ("remove option act.action.rest", "p1.coins", 2),
        ("move option act.action.work before rest", "p1.coins", 2),
        ("replace option act.action.rest:\n  add 5 to player.coins", "p1.coins", 6),
        ("add option act.action.steal before rest:\n  add 7 to player.coins", "p1.coins", 8),
        ("forbid act.action as no_rest when action is rest", "p1.coins", 2),
        ("remove part score.fee", "score(p1)", 1),
        ("replace part score.fee = -3", "score(p1)", -2),
        ("add part score.cards = 10 * count(player.hand)", "score(p1)", 10),
        ("modifier doubled of score(player) = score + 4", "score(p1)", 4),
        ("replace define winners = [p2]", "winners", [2]),
        ("add choices Mood: sad", "Mood", ["calm", "angry", "sad"]),
        ("remove choice Mood.calm", "Mood", ["angry"]),
        ("add to kind Player:\n  state luck: number = 3", "p2.luck", 3),
        ("replace state Player.coins: number = 10", "p2.coins", 10),
        ("add attribute Card.weight: number = 2", "ace.weight", 2),
        ("replace zone Player.hand: Card, hidden", "ace.holder", 1),
        ("remove pieces two", "deck", []),
        ("add pieces Card in box:\n  | name | rank |\n  | six | 6 |", "six.rank", 6),
        ("replace pieces Card in box:\n  | name | rank |\n  | two | 3 |", "count(two)", 1),
        (
            "change pieces Card:\n  | name | copies | rank |\n  | two | 3 | |",
            "[count(two), two.rank]",
            [3, 2],
        ),
    ],
)
def test_edit(edit, expression, value):
    assert played(variant(edit)).evaluate(expression) == value


def test_a_zone_can_be_opened():
    opened = played(
        variant("replace zone Player.hand: Card, seen by everyone\nreplace zone deck: Card, hidden")
    )
    closed = played(variant("replace zone deck: Card, hidden"))
    assert [g.view(2).players[0].zones["hand"].pieces[0].row for g in (opened, closed)] == [
        "ace",
        None,
    ]


def test_additions_accumulate_in_listed_order():
    texts = {n: variant(f"trigger t{n} after act:\n  add {n} to trail", f"v{n}") for n in (5, 6)}
    for order in permutations(texts):
        assert played(*map(texts.get, order)).evaluate("top(trail, 3)") == [9, *order]


@pytest.mark.parametrize("what", ["step early.x{n} after one", "phase x{n} after early"])
def test_things_added_after_one_anchor_run_in_listed_order(what):
    texts = {n: variant(f"add {what.format(n=n)}:\n  add {n} to trail", f"v{n}") for n in (5, 6, 7)}
    for order in permutations(texts):
        trail = played(*map(texts.get, order)).evaluate("trail")
        assert [n for n in trail if n in texts] == list(order)


def test_an_addition_stays_behind_when_its_anchor_moves():
    edits = [
        "add step early.x after one: add 5 to trail",
        "move step early.one after three",
        "add step early.y after one: add 6 to trail",
    ]
    assert played(variant("\n".join(edits))).evaluate("trail") == [5, 2, 1, 6, 14, 9]


def test_preference_carries_over():
    texts = [variant(f"set gift = {n}", f"v{n}") for n in (5, 6, 7)]
    texts[0] += "prefer v6 over v7\nprefer v5 over v6\n"
    assert {played(*order).evaluate("gift") for order in permutations(texts)} == {5}
    with pytest.raises(rulewright.RulesError, match="each preferred over the other"):
        played(texts[0] + "prefer v7 over v5\n", *texts[1:])


@pytest.mark.parametrize(
    ("value", "preference", "result"),
    [(6, "", 6), (7, "prefer side over upper", 7), (7, "prefer upper over side", 6)],
)
def test_only_the_top_of_a_stack_contests_a_setting(value, preference, result):
    files = {"lower.rules": variant("set gift = 5", "lower")}
    upper = variant("set gift = 6", "upper", of="lower")
    for texts in permutations([upper, variant(f"set gift = {value}\n{preference}", "side")]):
        assert played(*texts, files=files).evaluate("gift") == result


def test_a_bundle_s_own_value_settles_a_clash_among_its_members():
    files = {f"{n}.rules": variant(f"set gift = {v}", n) for n, v in (("a", 5), ("b", 6))}
    bundle = "variant friday of base with a, b\nset gift = 7\n"
    assert played(bundle, files=files).evaluate("gift") == 7


def test_prefer_drops_only_the_cells_that_clash():
    one = variant("change pieces Card:\n  | name | rank |\n  | two | 3 |\nprefer a over b", "a")
    other = variant("change pieces Card:\n  | name | rank | copies |\n  | two | 4 | 5 |", "b")
    for texts in permutations([one, other]):
        assert played(*texts).evaluate("[two.rank, count(two)]") == [3, 5]


def test_a_variant_of_a_variant_overrides_it_and_brings_it_along():
    files = {"lower.rules": variant("set gift = 5\nremove trigger tip", "lower")}
    game = played(variant("set gift = 6", "upper", of="lower"), files=files)
    assert game.rules.variants == ("lower", "upper")
    assert game.evaluate("[p1.coins, last(trail)]") == [6, 14]


def test_a_bundle_settles_its_members_and_the_player_counts():
    files = {f"{n}.rules": variant(f"set gift = {v}", n) for n, v in (("a", 5), ("b", 6))}
    bundle = "variant friday of base for 3 or 6 players with a, b\nprefer a over b\n"
    game = played(bundle, files=files)
    assert (game.rules.variants, game.rules.players) == (("a", "b", "friday"), (3, 6))
    assert game.evaluate("p1.coins") == 5


CLASHES = [
    ("set gift = 5", "set gift = 6", "p1.coins", 5),
    ("remove step early.one", "replace step early.one:\n  add 7 to trail", "first(trail)", 2),
    ("replace step early.one:\n  add 7 to trail", "remove step early.one", "first(trail)", 7),
    (
        "replace phase early:\n  add 7 to trail",
        "add step early.x before one:\n  add 8 to trail",
        "first(trail)",
        7,
    ),
    (
        "add step early.x before one:\n  add 8 to trail",
        "replace phase early:\n  add 7 to trail",
        "first(trail)",
        8,
    ),
    ("trigger a before early.one:\n  add 8 to trail", "remove step early.one", "trail[2]", 1),
    (
        "trigger a instead of early.one:\n  add 7 to trail",
        "trigger b instead of early.one:\n  add 8 to trail",
        "first(trail)",
        7,
    ),
    ("state pot: number = 1", "state pot: number = 2", "pot", 1),
    ("change pieces Card:\n  | name | rank |\n  | two | 3 |", "remove pieces two", "two.rank", 3),
    ("replace part score.fee = 4", "replace define score(player: Player) = 0", "score(p2)", 4),
    ("state pot: number = 1", "state pot: number = 1", "pot", 1),
    ("choices Wind: north", "choices Wind: south", "Wind", ["north"]),
    ("move step early.one after three", "move step early.three after one", "first(trail)", 2),
    ("move step early.three after one", "move step early.one after three", "first(trail)", 1),
    (
        "forbid act.action as idle when action is rest",
        "trigger a instead of act:\n  do nothing",
        "p1.coins",
        2,
    ),
    (
        "trigger t before early.one:\n  add 8 to trail",
        "replace phase early:\n  add 7 to trail",
        "first(trail)",
        8,
    ),
]


@pytest.mark.parametrize(("one", "other", "expression", "value"), CLASHES)
def test_a_conflict_shows_both_places_and_prefer_settles_it(one, other, expression, value):
    for texts in permutations([variant(one, "one"), variant(other, "other")]):
        with pytest.raises(rulewright.RulesError) as caught:
            rules_from(GAME, *texts)
        (conflict,) = caught.value.diagnostics
        assert conflict.code == "conflict"
        assert {conflict.span.variant, conflict.related[0][1].variant} == {"one", "other"}
        settled = played(texts[0] + "prefer one over other\n", texts[1])
        assert settled.evaluate(expression) == value


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("set gift = 5", "set gift = 5"),
        ("remove step early.one", "remove step early.one"),
        ("replace step early.one:\n  add 7 to trail", "move step early.one after three"),
        (
            "replace step early.one:\n  add 7 to trail",
            "trigger t after early.one:\n  add 8 to trail",
        ),
        (
            "change pieces Card:\n  | name | rank |\n  | two | 3 |",
            "change pieces Card:\n  | name | copies |\n  | two | 1 |",
        ),
        ("kind Player:\n  state a: number", "kind Player:\n  state b: number"),
        ("add choices Mood: sad", "add choices Mood: glad"),
        ("forbid act.action as f when action is rest", "trigger t instead of act: do act(player)"),
        (
            "trigger t before early.one:\n  add 8 to trail",
            "replace phase early:\n  step one:\n    add gift to trail",
        ),
        ("remove example opening", "replace example opening:\n  expect yes"),
    ],
)
def test_edits_that_agree(one, other):
    for texts in permutations([variant(one, "one"), variant(other, "other")]):
        assert play_randomly(rules_from(GAME, *texts).new_game()).finished


def test_the_users_settings_come_last():
    assert played(variant("set gift = 5"), settings={"gift": 8}).evaluate("p1.coins") == 8


def test_the_variant_that_breaks_an_example_is_named():
    texts = [
        variant("remove trigger tip", "a"),
        variant("set gift = 2", "b"),
        variant("remove part score.fee", "c"),
    ]
    (result,) = rulewright.run_examples(rules_from(GAME, *texts))
    assert (result.passed, result.broken_by) == (False, "b")


def test_an_example_that_a_variant_cuts_off_does_not_stop_the_game():
    rules = rules_from(GAME, variant("remove phase early"))
    assert play_randomly(rules.new_game()).finished
    assert [result.broken_by for result in rulewright.run_examples(rules)] == ["house"]


def test_examples_for_a_count_that_a_variant_rules_out_are_left_out():
    narrow = "variant pairs of base for 4 players\nexample own:\n  expect count(players) is 4\n"
    game = GAME.replace("example opening:", "example opening for 2 players:")
    results = rulewright.run_examples(rules_from(game, narrow))
    assert [(result.name, result.passed) for result in results] == [("own", True)]


def test_the_log_knows_rule_line_and_variant():
    entry = played(variant("trigger bonus after act:\n  add 2 to player.coins")).log()[-1]
    assert entry.text == "Red's coins rise by 2, to 3."
    assert (entry.rule, entry.file, entry.line, entry.variant) == (
        "bonus",
        "variant1.rules",
        3,
        "house",
    )


def test_lowering_is_deterministic():
    first, second = (
        compiled_game(rules_from(GAME, variant("set gift = 2"))).graph(3) for _ in range(2)
    )
    assert repr(first) == repr(second)
    assert "path='early.two'" in repr(first)


@pytest.mark.parametrize("preference", ["", "prefer later over earlier\n"])
@pytest.mark.parametrize(
    ("edit", "banked"),
    [
        ("set gift = 9", 9),
        ("replace step gifts.hand_out:\n  add 7 to p1.banked", 7),
        ("add step gifts.more after hand_out:\n  add 1 to p1.banked", 4),
        ("remove phase gifts", 0),
    ],
)
def test_a_variant_can_edit_what_an_earlier_one_added(edit, banked, preference):
    earlier = """
        variant earlier of pig
        setting gift = 3
        add phase gifts before play:
          step hand_out:
            add gift to p1.banked
        """
    rules = rules_from("pig", earlier, f"variant later of pig\n{preference}{edit}\n")
    assert rules.new_game(seed=1).evaluate("p1.banked") == banked
