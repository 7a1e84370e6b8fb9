"""What the page is given to draw, with no server or browser between."""

import json
import random

import pytest

from rulewright.workbench.selection import Draft, Selection
from rulewright.workbench.table import game_cache, referee, snapshots
from rulewright.workbench.table.snapshots import Reader
from rulewright.workbench.table.stored_table import Opening, Seat

FIRST = Reader(1, host=False)
RACE = """language 1
game race for 2 players
kind Card:
  steps: number
kind Player:
  state x: number = 1
zone deck: Card, hidden
pieces Card in deck:
  | name | steps |
  | slow | 2     |
  | fast | 5     |
picture lane:
  draw players at it.x, it.seat as "#" for it
define score(player: Player) = player.x
define winners = players with highest score(it)
phase play:
  shuffle deck
  do turn(p1)
  p2 chooses rest from [yes, no]
rule turn(player: Player):
  let hidden = top(deck).steps
  player chooses way:
    option walk:
      add 1 to player.x
    option gamble:
      add 1 to player.x
      add hidden to player.x
    option peek:
      if hidden is 5: add 3 to player.x
    option dare:
      if roll(6) > hidden: add 1 to player.x
    option duck:
      if roll(6) < 3: add 1 to player.x
    option try:
      let needed = player.x + 2
      if roll(6) >= needed: add 1 to player.x
"""


def opened(game, players=2, seed=1, **selection):
    if "\n" in game:
        game, selection["draft"] = "a.rules", Draft(name="a.rules", text=game)
    chosen = Selection(game=game, players=players, **selection)
    seats = [Seat(), *[Seat(player="random")] * (players - 1)]
    return referee.begin(Opening(selection=chosen, seats=seats, seed=seed))


def played(table, until):
    """At random, until that holds of the first seat's snapshot."""
    chance = random.Random(1)
    while not until(state := snapshots.snapshot(table, FIRST)):
        if table.bots_due:
            table = referee.advance(table)
        else:
            table = referee.answer(table, 1, chance.choice(state["decision"]["options"])["name"])
    return table, state


def test_a_preview_stops_short_of_every_secret_and_of_chance():
    tables = [opened(RACE, seed=seed) for seed in range(6)]
    assert len({referee.game_at(t).game.evaluate("top(deck)") for t in tables}) == 2
    for table in tables:
        found = snapshots.previews(table, FIRST)["previews"]
        assert {option: [g["x"] for g in ghosts] for option, ghosts in found.items()} == {
            "walk": [200],
            "gamble": [200],
        }


@pytest.mark.parametrize(
    ("option", "needed"), [("try", "3 or more"), ("duck", "2 or less"), ("dare", None)]
)
def test_a_die_says_whose_it_is_and_what_it_needed_unless_that_is_secret(option, needed):
    table = referee.answer(opened(RACE), 1, option)
    (throw,) = snapshots.snapshot(table, FIRST)["table"]["dice"]
    assert (throw["seat"], throw.get("needed")) == (1, needed)
    assert throw.get("made") == (needed and (throw["dice"][0][1] >= 3) == (option == "try"))


def test_a_trick_has_a_moment_that_lingers_and_then_stays_as_the_last_one():
    table, state = played(opened("hearts", 4), lambda s: "takes the trick" in str(s["log"]))
    log = [line["text"] for line in state["log"]]
    taken = next(at for at, text in enumerate(log) if "takes the trick" in text)
    moment = snapshots.moments(table, FIRST, taken - 1)["moments"][0]
    (lying,) = (zone for zone in moment["table"]["zones"] if zone["name"] == "table")
    assert moment["lingers"]
    assert state["table"]["zones"][-1]["label"] == f"Last trick, to {log[taken].split()[0]}"
    for zone in (lying, state["table"]["zones"][-1]):
        names = [state["table"]["players"][p["by"] - 1]["name"] for p in zone["pieces"]]
        plays = [
            f"{n} plays the {p['label'].lower()}."
            for n, p in zip(names, zone["pieces"], strict=True)
        ]
        assert plays == [text for text in log[:taken] if " plays " in text]


def test_scores_are_told_when_the_rule_of_a_display_has_ended():
    _, state = played(opened("libertalia"), lambda s: "Voyage 2 begins" in str(s["log"]))
    at = next(at for at, line in enumerate(state["log"]) if "scores" in line)
    assert state["log"][at + 1]["text"] == "Voyage 2 begins."
    assert state["log"][at]["scores"]["scores"] == [p["score"] for p in state["table"]["players"]]


def test_the_choices_of_a_turn_stay_marked_until_it_ends():
    table = opened("brethren", 3)
    for option in ("galleon", "spanish_board_2"):
        table = referee.answer(table, 1, option)
    table, state = played(table, lambda s: True)
    boards = state["table"]["zones"][0]["pieces"]
    assert state["chosen"] == ["Galleon", "Spanish board 2"]
    assert [board.get("chosen") for board in boards] == [None, True, None]
    figures = {(f["label"], f["value"], f.get("of")) for f in boards[1]["facts"] if "figure" in f}
    assert figures == {("Cards to a reckoning", "0", 6), ("Strength", "3", None)}
    assert played(table, lambda s: "Which ship" in s["decision"]["prompt"])[1]["chosen"] == []


def test_a_figure_that_rests_on_a_secret_is_left_out():
    text = (
        f'{RACE}display table:\n  figure "Top" = top(deck).steps\n  figure "Left" = count(deck)\n'
    )
    facts = snapshots.snapshot(opened(text), FIRST)["table"]["facts"]
    assert [(fact["label"], fact["value"]) for fact in facts] == [("Left", "2")]


def test_a_variant_that_takes_away_what_a_display_shows_need_not_mend_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = 'setting par = 3\ndisplay table:\n  figure "Par" = par\n  figure "Left" = count(deck)\n'
    (tmp_path / "race.rules").write_text(RACE + shown)
    (tmp_path / "bare.rules").write_text("language 1\nvariant bare of race\nremove setting par\n")
    state = snapshots.snapshot(opened("race.rules", variants=["bare.rules"]), FIRST)
    assert [fact["label"] for fact in state["table"]["facts"]] == ["Left"]


def test_a_pack_that_is_being_drafted_lies_before_its_holder():
    _, state = played(opened("sealed_deck"), lambda s: "you keep" in str(s["decision"]))
    own, other = (
        {z["label"]: z for z in p["zones"]}["Pack: ships"] for p in state["table"]["players"]
    )
    assert all(piece["label"] in state["decision"]["prompt"] for piece in own["pieces"])
    assert '"row":' not in json.dumps(other)


def test_a_picture_is_still_there_when_a_table_is_opened_again(tmp_path, monkeypatch):
    from PIL import Image

    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (8, 8)).save("art.png")
    (tmp_path / "race.rules").write_text(f'{RACE}look Card:\n  picture: "art.png"\n')
    table = opened("race.rules")
    game_cache._games.clear()
    name = snapshots.lore(table)["faces"]["slow"]["picture"]
    assert snapshots.picture(table, name)["data"].startswith("data:image/jpeg;base64,")
