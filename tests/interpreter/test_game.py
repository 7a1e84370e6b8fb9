"""The Python calls."""

import copy
import json
from collections import Counter

import pytest
from support import play_randomly

import rulewright
from rulewright.dsl.graph.model import GENERATOR
from rulewright.interpreter import chance
from rulewright.interpreter.game import game_state

EARN = """
take turns as player counting round until round > 2:
  player chooses wage from 0 to 2
  add 6 / wage + roll(1) to player.coins
"""


def test_an_illegal_answer_lists_the_legal_ones_and_changes_nothing(start):
    game = start(EARN)
    before = game_state(game).machine.image()
    with pytest.raises(
        rulewright.IllegalAnswer, match=r"cannot choose 'x' for `wage`\. Choose 0, 1 or 2\."
    ) as caught:
        game.choose("x")
    with pytest.raises(rulewright.IllegalAnswer, match="waits for seat 1"):
        game.choose(1, player=2)
    assert caught.value.options == ("0", "1", "2")
    assert game_state(game).machine.image() == before


def test_a_fault_in_play_leaves_the_game_as_it_was(start):
    game = start(EARN)
    game.choose(1)
    before = (game_state(game).machine.image(), game.log(), game.answers)
    with pytest.raises(rulewright.RulesError, match="divides by zero"):
        game.choose(0)
    assert (game_state(game).machine.image(), game.log(), game.answers) == before
    game.choose(2)
    assert game.scores == [7, 4, 0]


def test_the_end(start):
    game = start(EARN)
    for wage in (1, 2, 1, 1, 2, 1):
        assert (game.over, game.winners) == (False, [])
        game.choose(wage)
    assert (game.over, game.finished, game.scores, game.winners) == (
        True,
        True,
        [14, 8, 14],
        [1, 3],
    )
    assert game.pending == []
    with pytest.raises(rulewright.IllegalAnswer, match="over"):
        game.choose(1)


def test_the_limit_ends_a_game_as_unfinished(start):
    game = play_randomly(start("repeat:\n  p1 chooses n from 1 to 2", "limit 5 decisions"))
    assert (game.over, game.finished, game.winners, len(game.answers)) == (True, False, [], 5)


@pytest.mark.parametrize("duplicate", [rulewright.Game.copy, copy.copy, copy.deepcopy])
def test_a_copy_goes_its_own_way(start, duplicate):
    game = start(EARN)
    game.choose(1)
    other = duplicate(game)
    other.choose(2)
    assert (game.scores, other.scores) == ([7, 0, 0], [7, 4, 0])
    assert other.log()[: len(game.log())] == game.log()


def test_a_decision_keeps_its_wording_after_the_game_moves_on(start):
    game = start(
        'repeat 2 times:\n  p1 chooses n from 1 to 2 asking "You have {p1.coins}."\n'
        "  add n to p1.coins"
    )
    first = game.decision
    game.choose(2)
    assert (first.prompt, game.decision.prompt) == ("You have 0.", "You have 2.")


def test_a_word_agrees_with_its_number(start):
    assert (
        start('say "{p1.coins + 1} coin(s) in {p1.coins} box(es)"').log()[-1].text
        == "1 coin in 0 boxes."
    )


def test_options_merge_only_when_nothing_tells_them_apart(start):
    game = start("move deck to table\nset first(three).damage = 1\np1 may choose card from table")
    assert game.decision.options == ("two", "three_1", "three_2", "four", "ace", "nothing")
    assert game.decision.labels[1:3] == ("Three (damage 0)", "Three (damage 1)")


def test_a_sorted_list_keeps_its_order_only_when_face_up(start):
    ask = 'p1 may choose card from {} sorted by highest it.rank declining "Pass"'
    face_up = start("move deck to table\n" + ask.format("table")).decision
    in_hand = start("move deck to p1.hand\n" + ask.format("p1.hand")).decision
    assert face_up.labels == ("Ace", "Four", "Three", "Two", "Pass")
    assert in_hand.options == ("two", "three", "four", "ace", "nothing")


def test_evaluate_gives_plain_values(start):
    game = start("move top(deck, 2) to p2.hand", names=["Ann"])
    values = [
        game.evaluate(e)
        for e in ("p2.hand", "ace.holder", "ace.suit", "first(table)", "1 < 2", '"{p1}!"')
    ]
    assert values == [["four", "ace"], 2, "hearts", None, True, "Ann!"]
    with pytest.raises(rulewright.RulesError, match="Did you mean `hand`"):
        game.evaluate("p1.hnad")


def test_the_number_of_players_is_checked(start):
    with pytest.raises(ValueError, match="2 to 4 players, not 5"):
        start(EARN, players=5)
    with pytest.raises(ValueError, match=r"^Not three\.$"):
        start(EARN, 'require count(players) is not 3 saying "Not three."')


def test_the_generator_is_xoshiro128_star_star_seeded_by_splitmix64():
    """The expected values are the published outputs of both generators' reference code."""
    m = [0] * GENERATOR + [1, 2, 3, 4]
    assert chance.draw(m, [2**32] * 5) == [11520, 0, 5927040, 70819200, 2031721883]
    chance.seed_generator(m, 0)
    low, high = (word % 2**32 for word in m[GENERATOR : GENERATOR + 2])
    assert high << 32 | low == 0xE220A8397B1DCDAF


def test_shuffles_are_even():
    m = [0] * GENERATOR + [1, 2, 3, 4]
    counts = Counter(tuple(chance.drawn_order(m, 3)) for _ in range(6000))
    assert len(counts) == 6
    assert all(900 < count < 1100 for count in counts.values())


def test_scripted_chance_comes_first_and_is_checked(start):
    body = "set trail = [roll(6), roll(6), roll(6)]"
    seeded = start(body).evaluate("trail")
    assert start(body, chance=rulewright.ScriptedChance([6, 1])).evaluate("trail") == [
        6,
        1,
        seeded[2],
    ]
    with pytest.raises(rulewright.ChanceError, match="cannot show 7"):
        start(body, chance=rulewright.ScriptedChance([7]))
    with pytest.raises(rulewright.ChanceError, match="no 'ace' left"):
        start("shuffle deck", chance=rulewright.ScriptedChance([["ace"] * 7]))


@pytest.fixture
def saved(tmp_path):
    variant = tmp_path / "rich.rules"
    variant.write_text("variant rich of brethren\nset booty = 9\n")
    game = rulewright.load("brethren", [variant], {"secrecy_fee": 2}).new_game(
        4, 7, names=["Zo\u00eb"]
    )
    rulewright.save(play_randomly(game, decisions=60), tmp_path / "game.json")
    variant.unlink()
    return game, tmp_path / "game.json"


def test_a_save_needs_no_other_file_and_plays_on_alike(saved):
    game, path = saved
    resumed = rulewright.resume(path)
    assert (resumed.names, resumed.rules.settings(4)) == (game.names, game.rules.settings(4))
    assert play_randomly(resumed).log() == play_randomly(game).log()
    record = json.loads(path.read_text(encoding="utf-8"))
    assert record["answers"][1][:2] == [1, "harbour"]
    assert record["answers"][1][2].startswith("spanish_board_")
    assert "cannon_card" in record["chance"][0]


def test_a_save_replays_its_recorded_chance_not_its_seed(saved):
    game, path = saved
    path.write_text(json.dumps(json.loads(path.read_text(encoding="utf-8")) | {"seed": 8}))
    assert rulewright.resume(path).view() == game.view()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut off"),
        (lambda text: "", "not a Rulewright saved game"),
        (lambda text: '{"format": "chess"}', "not a Rulewright saved game"),
        (lambda text: "[" * 100_000, "not a Rulewright saved game"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "saved in format 2"),
        (lambda text: text.replace('"players": 4', '"players": "four"'), "damaged at `players`"),
        (lambda text: text.replace('"players": 4', '"players": 9'), "goes wrong at the start"),
        (lambda text: text.replace('[1, "harbour", "s', '[1, "harbour", "x', 1), "at answer 2"),
        (lambda text: text.replace('[1, "harbour"', '[1, "port"', 1), "the record has `port`"),
        (lambda text: text.replace('"cannon_card#2", ', "", 1), "goes wrong at the start"),
    ],
)
def test_a_damaged_save_is_refused_by_name(saved, damage, message):
    _, path = saved
    path.write_text(damage(path.read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(rulewright.SaveError, match=message) as caught:
        rulewright.resume(path)
    assert str(path) in str(caught.value)


def test_a_failed_save_leaves_the_old_one_whole(saved, monkeypatch):
    game, path = saved
    before = path.read_bytes()

    def disk_full(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(rulewright.SaveError, match="No space left"):
        rulewright.save(play_randomly(game), path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]
