"""`simulate` and `compare` as they are typed, and the files that they write."""

import csv
import json
import re
import shlex
from html.parser import HTMLParser
from pathlib import Path

import pytest

from rulewright.cli.simulation_runner import swept

SEEDED = ("--games", 40, "--seed", 1)


def rows_of(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_simulate_shows_every_sort_of_figure(cli):
    ran = cli("simulate", "dice", *SEEDED)
    assert (ran.status, ran.err) == (0, "")
    for words in (
        "40 games, 2 players, seed 1, fast engine",
        "Every seat was played by `random`",
        "Seat 2 wins",
        "Draws",
        "Winning margin",
        "Part: Rolled",
        "Seat 1's turns 3.00",
        "Sixes rolled",
        "option turn.action.take",
        "step setup.omen 1.00 100%",
    ):
        assert words in ran.words


def test_the_seed_that_was_reported_repeats_the_run(cli):
    first = json.loads(cli("simulate", "dice", "--games", 20, "--json").out)
    assert (
        json.loads(cli("simulate", "dice", "--games", 20, "--json", "--seed", first["seed"]).out)
        == first
    )


@pytest.mark.parametrize(
    ("game", "games"), [("dice", 60), ("tic_tac_toe", 20), ("goofspiel", 10), ("brethren", 3)]
)
def test_both_engines_give_the_same_report(cli, game, games):
    asked = ("simulate", game, "--games", games, "--seed", 1, "--json", "--jobs", 1)
    asked += ("--set", "fatal_roll=1", "--set", "endless_roll=2") if game == "dice" else ()
    fast, slow = (cli(*asked, "--engine", engine).out for engine in ("fast", "interpreter"))
    slow = slow.replace(" --engine interpreter", "").replace('"interpreter"', '"fast"')
    assert json.loads(fast) == json.loads(slow)


@pytest.mark.parametrize(
    ("typed", "base", "variant"),
    [
        ("dice --with house", ([], 3, 0), (["house"], 3, 1)),
        ("house", ([], 3, 0), (["house"], 3, 1)),
        ("dice --set rounds=2", ([], 3, 0), ([], 2, 0)),
        ("house --set rounds=2", (["house"], 3, 1), (["house"], 2, 1)),
        ("dice --base-with house --set rounds=2", (["house"], 3, 1), (["house"], 2, 1)),
        ("dice --base-set rounds=2 --with house", ([], 2, 0), (["house"], 2, 1)),
    ],
)
def test_what_is_compared_with_what(cli, typed, base, variant):
    ran = cli("compare", *typed.split(), *SEEDED, "--json", house="set head_start = 1")
    sides = (json.loads(ran.out)[side] for side in ("base", "variant"))
    found = [(s["variants"], s["settings"]["rounds"], s["settings"]["head_start"]) for s in sides]
    assert found == [base, variant]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("n=0..3", "0 1 2 3"),
        ("n = 1..-1", "1 0 -1"),
        ("n=0..25 by 10, 99", "0 10 20 99"),
        ("n=small,large", "small large"),
        ("n=[1,2],[3]", "[1,2] [3]"),
    ],
)
def test_the_forms_of_a_sweep(text, values):
    assert swept(text) == ("n", values.split())


@pytest.mark.parametrize("command", ["simulate", "compare"])
def test_a_sweep_has_a_row_for_each_value(cli, command):
    ran = cli(
        command,
        "dice",
        "--sweep",
        "rounds=2..4",
        *SEEDED,
        "-o",
        "s.json",
        "-o",
        "s.html",
        "-o",
        "s.csv",
    )
    assert re.search(r"\n4 .* \*8\.00\n", ran.out) and re.search(r"\n3 .* 6\.00\n", ran.out)
    assert [v["value"] for v in json.loads(Path("s.json").read_text())["values"]] == ["2", "3", "4"]
    assert "<polyline" in Path("s.html").read_text()
    assert [row["rules"] for row in rows_of("s.csv")[:3]] == ["base", "rounds = 2", "rounds = 3"]


@pytest.mark.parametrize("bots", ["random", "search:4,random"])
def test_the_csv_holds_the_games_that_run_plays(cli, bots):
    ran = cli("simulate", "dice", *SEEDED, "--bots", bots, "-o", "games.csv", "--json")
    rows = rows_of("games.csv")
    assert len({row["seed"] for row in rows}) == len(rows) == 40
    assert sum(float(row["wins.1"]) for row in rows) / 40 == json.loads(ran.out)["win_rates"][0]
    for row in rows[:3]:
        game = json.loads(cli("run", "dice", "--bots", bots, "--seed", row["seed"], "--json").out)
        assert game["scores"] == [int(row["score.1"]), int(row["score.2"])]
        assert " and ".join(map(str, game["winners"])) == row["winners"]
    assert {row["measure.low_opening"] for row in rows} == {"", "1", "2"}


@pytest.mark.parametrize(
    "how", ["--bots random", "--bots random,search:2 --engine interpreter"], ids=["fast", "slow"]
)
def test_a_game_that_goes_wrong_is_counted_apart_with_a_command_that_repeats_it(cli, how):
    house = "trigger slip after turn when player.rolled is 6: add 1 / head_start to player.taken"
    typed = f"simulate dice --with house --set endless_roll=2 {how} -o g.csv --json"
    ran = cli(*typed.split(), "--games", 20, "--seed", 1, house=house)
    data, rows = json.loads(ran.out), rows_of("g.csv")
    assert ran.status == 1 and data["finished"] + data["failed"] + data["unfinished"] == 20
    assert {s["command"] for s in data["setbacks"]} == {row["reproduce"] for row in rows} - {""}
    assert len(data["setbacks"]) == 20 - data["finished"]
    failed, unfinished = data["setbacks"][0], data["setbacks"][-1]
    assert "house.rules:3" in failed["message"]
    assert failed["message"] in cli(*shlex.split(failed["command"])[1:]).err
    assert "unfinished" in cli(*shlex.split(unfinished["command"])[1:]).out


@pytest.mark.parametrize(
    "typed", ["simulate house", "compare house", "simulate house --sweep rounds=1,2"]
)
def test_a_report_on_games_that_all_failed(cli, typed):
    house = "measure broken = 1 / head_start"
    ran = cli(*typed.split(), *SEEDED, "-o", "r.html", "-o", "r.json", house=house)
    assert ran.status == 1 and "40 failed on a fault in the rules" in ran.words
    assert "house.rules:3" in ran.out and "For the other 30, add `-o games.csv`." in ran.out
    assert "40 failed games" in Path("r.html").read_text()


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.names, self.attributes, self.text = set(), set(), ""
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.names.add(tag)
        self.attributes |= {name for name, _ in attrs}

    def handle_data(self, data):
        self.text += data


def test_users_text_stays_text_and_the_page_needs_nothing_else(cli):
    label = "=1+1 <script src=x></script> [red]é[/b] :smile:"
    house = f'measure odd "{label}" = rounds'
    typed = ("simulate", "house", "--sweep", "rounds=1,2", *SEEDED, "-o", "r.html", "-o", "r.csv")
    ran = cli(*typed, house=house)
    page = Tags(Path("r.html").read_text(encoding="utf-8"))
    assert label in ran.words and label in page.text and "svg" in page.names
    assert not page.names & {"script", "link", "img"} and not page.attributes & {"src", "href"}
    assert "url(" not in page.text and "@import" not in page.text
    cells = {cell for row in rows_of("r.csv") for cell in (*row, *row.values())}
    assert not [cell for cell in cells if re.match(r"\s*[=+@-]", cell)]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("simulate dice --games 0", "games must be from 1"),
        ("simulate dice --jobs 0", "jobs must be from 1"),
        ("simulate dice --players 9", "for 2 to 4 players, not 9"),
        ("simulate dice --players 2 --bots random,random,random", "3 bots for 2 players"),
        ("simulate dice --bots serch", "Did you mean `search`?"),
        ("simulate dice --bots search:0", "as in `search:200`"),
        ("simulate dice --bots search:many", "as in `search:200`"),
        ("simulate dice --bots nowhere:Bot", "No module named 'nowhere'"),
        ("simulate dice --engine fats", "Did you mean `fast`?"),
        ("simulate dice -o report.pdf", "End its name in .html, .json or .csv"),
        ("simulate dice -o nowhere/r.html", "there is no folder nowhere"),
        ("simulate dice -o a.csv -o b.csv", "only one .csv"),
        ("simulate dice -o cards.csv", "is not from a simulation"),
        ("compare dice", "Say what to compare"),
        ("compare dice --sweep rounds", "needs a setting and its values"),
        ("compare dice --sweep rounds=1..x", "needs a setting and its values"),
        ("compare dice --sweep rounds=1..9999999999", "from 1 to 50 values"),
        ("compare dice --sweep round=1..2", "Did you mean `rounds`?"),
        ("compare dice --sweep rounds=yes -o old.csv", "--sweep rounds=yes"),
    ],
)
def test_wrong_usage_is_refused_and_nothing_is_lost(cli, folder, typed, message):
    (folder / "cards.csv").write_text("name,rank\n")
    (folder / "old.csv").write_text("rules,seed,status,winners\n")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    ran = cli(*typed.split())
    assert (ran.status, ran.out) == (2, "") and message in ran.err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
