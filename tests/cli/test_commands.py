"""`check`, `test`, `run`, `replay`, `list` and `new`."""

import json
import re
import shlex
from pathlib import Path

import pytest

import rulewright
from rulewright.interpreter.game import compiled_game
from rulewright.library import bundled

GAMES = [name for name, path in bundled().items() if "variants" not in path.parts[-3:]]


def test_check_passes_a_sound_game(cli):
    assert cli("check", "duel") == (0, "Duel, for 2 or 3 players: no errors.\n", "")


def test_check_names_the_place_of_a_mistake_as_text_and_as_data(cli, house_rule):
    file = house_rule("set prise = 3")
    status, out, err = cli("check", file)
    assert (status, out) == (1, "")
    assert "house.rules:3:" in err and "Did you mean `prize`?" in err
    status, out, err = cli("check", file, "--json")
    (found,) = json.loads(out)["diagnostics"]
    assert (status, err, json.loads(out)["ok"]) == (1, "", False)
    assert (found["file"], found["line"], found["source"]) == (file, 3, "set prise = 3")


def test_check_lowers_every_player_count(cli, house_rule):
    file = house_rule("change pieces Card:\n  | name | copies |\n  | ensign | 2 - count(players) |")
    status, _, err = cli("check", file)
    assert status == 1 and "but with 3 players this is -1." in err
    assert cli("check", file, "--players", 2).status == 0


def test_check_only_warns_of_a_base_example_that_a_variant_broke(cli, house_rule):
    file = house_rule("remove ability fathom.played\nremove pieces fathom")
    status, _, err = cli("check", file)
    assert status == 0 and "warning:" in err and "remove example fathom_pays" in err


def test_check_fails_on_an_example_that_is_wrong_by_itself(cli, house_rule):
    status, _, err = cli("check", house_rule("example mine:\n  expect p1.coinz is 0"))
    assert status == 1 and "coinz" in err


def test_test_blames_the_variant_and_its_advice_works(cli, house_rule):
    assert cli("test", "duel").status == 0
    status, out, _ = cli("test", "duel", "--with", house_rule("set prize = 5"))
    assert status == 1 and "The variant `house` breaks the example `fathom_pays`" in out
    removal, replacement = re.findall(r"`(re\w+ example [^`]*)`", out)
    for edit in (removal, f"{replacement}\n  expect prize is 5"):
        assert cli("test", house_rule(f"set prize = 5\n{edit}")).status == 0


def test_coverage_lists_only_what_is_unreached(cli, house_rule):
    assert "Everything is reached" in cli("test", "duel", "--coverage").out
    file = house_rule('trigger idle after turn when player.coins > 99:\n  say "Rich"')
    assert cli("test", file, "--coverage").out.endswith("house.rules:3: trigger idle\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("check brethen", "Did you mean `brethren`?"),
        ("check duel --set prise=1", "--set prise=1: There is no setting"),
        ("check duel --set prize", "--set name=value"),
        ("run duel --players 9", "for 2 or 3 players, not 9"),
        ("run duel --players two", "--players"),
        ("run duel --bots randon", "Did you mean `random`?"),
        ("run duel --bots random:3", "nothing after a colon"),
        ("run duel --players 2 --names a,b,c", "3 players are listed"),
        ("run duel --names Ann,ann", "Two players would be called Ann"),
        ("run duel --names Blue", "Two players would be called Blue"),
        ("run duel --names Ann,,Bo", "empty entry"),
        ("run duel --seat 3", "no seat 3"),
        ("run duel --save duel.rules", "not a saved game"),
        ("run duel --save no/where", "no folder no"),
        ("test duel --only fathom_pay", "Did you mean `fathom_pays`?"),
        ("play", "Say which game"),
        ("play duel --reload", "--resume"),
        ("new 9lives", "cannot be a name"),
        ("new duel", "already exists"),
        ("new brethren", "bundled"),
        ("new sub/mine --of duel", "beside its game"),
        ("chekc duel", "chekc"),
        ("check --\x1b[2J", "control character"),
    ],
)
def test_wrong_usage(cli, folder, arguments, cause):
    before = Path("duel.rules").read_text()
    status, out, err = cli(*arguments.split())
    assert (status, out) == (2, "") and cause in err and "\x1b" not in err
    assert [path.read_text() for path in folder.iterdir()] == [before]


def test_run_agrees_with_its_save_and_with_replay(cli):
    arguments = ("run", "brethren", "--with", "crossfire", "--players", 4, "--seed", 7)
    ran = cli(*arguments, "--save", "game.save")
    assert ran.status == 0 and ran == cli("replay", "game.save")
    data, game = json.loads(cli(*arguments, "--json").out), rulewright.resume("game.save")
    assert (data["scores"], data["winners"]) == (game.scores, game.winners)
    assert data == json.loads(cli("replay", "game.save", "--json").out)
    assert re.search(r"Score +" + " +".join(map(str, game.scores)), ran.out)
    assert game.names[game.winners[0] - 1] in ran.out.splitlines()[-1]


def test_one_seat_is_shown_no_secret_and_no_seed(cli):
    cli("play", "duel", "--seed", 98765, "--save", "game.save")
    for extra in ((), ("--json",)):
        assert "cutlass" in cli("replay", "game.save", *extra).out
        out = cli("replay", "game.save", "--seat", 1, *extra).out
        assert "fathom" in out and "cutlass" not in out and "98765" not in out


def test_a_fault_in_a_run_prints_a_command_that_repeats_it(cli, house_rule):
    file = house_rule(
        "trigger odd after turn:\n  add 1 / (divisor - roll(2)) to player.coins", "my"
    )
    Path(file).rename("my rule.rules")
    runs = (cli("run", "my rule.rules", "--set", "prize=1 + 2", "--players", 3) for _ in range(9))
    first = next(ran for ran in runs if ran.status)
    assert first.status == 1 and "my rule.rules:4:" in first.err
    assert cli(*shlex.split(first.err.splitlines()[-1])[1:]) == first


@pytest.mark.parametrize("command", [("replay",), ("play", "--resume")])
def test_a_bad_save_is_refused_by_name(cli, command):
    cli("run", "duel", "--save", "game.save")
    Path("cut.save").write_text(Path("game.save").read_text()[:300])
    for file, cause in (("cut.save", "cut off"), ("duel.rules", "not a"), ("none", "cannot be")):
        status, _, err = cli(*command, file)
        assert status == 1 and file in err and cause in err


@pytest.mark.parametrize("command", ["run", "play", "list", "test", "check"])
def test_text_stays_text(cli, command):
    text = Path("duel.rules").read_text().replace('"Duel"', '"[/bold] :smile: \x1b[2J\x9b"')
    Path("duel.rules").write_text(
        text.replace("boasts", "\x1b]0;x\x07").replace("_pays", '_ "[/]"')
    )
    status, out, err = cli(command, "duel", typed=["boast"])
    assert status == 0 and ("[/]" if command == "test" else "[/bold] :smile:") in out
    assert not re.search("[\x1b\x07\x9b]", out + err)


def test_list_reads_every_bundled_header_without_compiling(cli, monkeypatch):
    plunder = rulewright.load("plunder")
    monkeypatch.delattr("rulewright.interpreter.game.CompiledGame")
    listed = {entry["name"]: entry for entry in json.loads(cli("list", "--json").out)}
    assert list(listed) == list(bundled())
    assert listed["crossfire"]["players"] == [3, 4, 5, 6]
    assert (
        listed["plunder"]["notices"] == compiled_game(plunder).ruleset.game.remarks("notice") != []
    )
    out = " ".join(cli("list").out.split())
    assert "Brethren of the Coast, 3 to 6 players" in out and listed["plunder"]["notices"][0] in out
    assert "brethren" not in cli("list", "--players", 2).out


def test_list_game_shows_what_can_be_hooked(cli, house_rule):
    file = house_rule("set prize = count(players)")
    hooks = {
        (h["sort"], h["name"]): h for h in json.loads(cli("list", file, "--json").out)["hooks"]
    }
    assert hooks["setting", "prize"]["detail"] == "= 2 with 2 players; 3 with 3 players"
    assert {"player": "Player", "card": "Card"}.items() <= hooks["decision", "turn.card"][
        "scope"
    ].items()
    assert {
        *(("phase", "setup"), ("rule", "turn"), ("step", "turn.boast"), ("define", "winners")),
        *(("option", "turn.manner.save"), ("part", "score.coins"), ("pieces", "Card")),
    } <= set(hooks)
    out = cli("list", "duel", "--find", "turn.card").out
    assert re.search(r"turn.card +sees player", out) and "prize" not in out
    assert "crossfire" in cli("list", "brethren").out


def test_a_game_in_a_folder_called_rulesets_is_not_the_bundled_one(cli):
    Path("rulesets").mkdir()
    Path("rulesets/mine.rules").write_text(bundled()["hex"].read_text("utf-8"), "utf-8")
    assert "swap_rule" in cli("list", "hex").out
    listed = cli("list", "rulesets/mine.rules")
    assert listed.status == 0 and "swap_rule" not in listed.out


def test_a_new_game_checks_tests_and_runs(cli):
    assert cli("new", "my first-game").status == 0
    for command in ("check", "test", "run"):
        assert cli(command, "my_first_game.rules")[::2] == (0, "")


@pytest.mark.parametrize(
    ("game", "file"), [("deck_builder", "my_own.rules"), ("pirates", "my_own/my_own.rules")]
)
def test_a_copy_of_a_game_plays_like_it_under_its_own_name(cli, game, file):
    assert f"Wrote {file}" in cli("new", "my_own", "--like", game).out
    assert cli("check", file).out.startswith("My own, for")
    copy, original = (cli("run", name, "--seed", "1").out for name in (file, game))
    assert copy.splitlines()[-40:] == original.splitlines()[-40:]
    assert "already exists" in cli("new", "my_own", "--like", game).err


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--like", "to_100"], "new mine --of to_100"),
        (["--like", "pig", "--of", "pig"], "Give one of them"),
        (["--like", "harts"], "Did you mean `hearts`?"),
    ],
)
def test_only_a_bundled_game_is_copied(cli, options, said):
    refused = cli("new", "mine", *options)
    assert (refused.status, said in refused.err, Path("mine.rules").exists()) == (2, True, False)


@pytest.mark.parametrize("game", [*GAMES, "crossfire", "duel.rules"])
def test_a_new_house_rule_works_with_its_suggestions_switched_on(cli, game):
    assert cli("new", "mine", "--of", game).status == 0
    text = Path("mine.rules").read_text()
    Path("mine.rules").write_text(re.sub(r"^# ", "", text, flags=re.MULTILINE))
    assert Path("mine.rules").read_text().count("\nmodifier") == 1
    ran = cli("test", "mine", "--only", "mine_start")
    assert (ran.status, ran.err) == (0, ""), ran.out


def test_a_new_house_rule_runs_as_written(cli):
    cli("new", "mine", "--of", "brethren")
    assert "Mine is in force." in cli("run", "brethren", "--with", "mine.rules").out
