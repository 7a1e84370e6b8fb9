"""What has been released goes on working. The corpus in this folder is added to, never edited.

The tests that find it incomplete call for a new file in `rules/`, a new function in `program.py`, a
new line in `commands.txt`, or a run of `record.py`.
"""

import ast
import inspect
import json
import shutil
import zlib
from base64 import urlsafe_b64decode
from pathlib import Path

import pytest
import typer.main
from frozen import program
from frozen.forms import every_form, forms_used
from frozen.record import GAMES, HERE, names_of, released_names, standing
from shell import status_of
from support import failures, play_randomly
from wasm_lockstep import examples_in_step

import rulewright
from rulewright.cli.application import application
from rulewright.interpreter import saves
from rulewright.interpreter.game import compiled_game, game_state
from rulewright.library import bundled
from rulewright.simulation.options import Options
from rulewright.workbench.exporting.links import Linked, changes_in
from rulewright.workbench.table import referee
from rulewright.workbench.table.open_tables import Tables
from rulewright.workbench.table.stored_table import Opening

RULES = [
    path
    for path in sorted((HERE / "rules").glob("*.rules"))
    if path.read_text(encoding="utf-8").startswith("language 1\n")
]
COMMANDS = (HERE / "commands.txt").read_text(encoding="utf-8").splitlines()[1:]


@pytest.fixture
def copy_of_rules(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / "rules", tmp_path / "rules"))


@pytest.mark.parametrize("path", RULES, ids=lambda path: path.stem)
def test_rules_pass_their_examples_and_play(path):
    rules = rulewright.load(path)
    assert failures(rules) == ""
    assert play_randomly(rules.new_game(seed=1)).finished


def test_the_rules_run_on_the_fast_engine_and_print():
    rules = rulewright.load(HERE / "rules" / "extended.rules")
    assert examples_in_step(rules) > len(compiled_game(rules).program.examples)
    assert "Everything added" in rulewright.print_sheet(rules).text


def test_the_rules_use_every_form():
    with forms_used() as used:
        for path in RULES:
            rulewright.load(path)
    assert every_form() - used == set()


@pytest.mark.parametrize("name", [*GAMES, "late_carnival"])
def test_a_saved_game_opens(name):
    path = HERE / "saves" / f"{name}.save"
    game = rulewright.resume(path)
    assert game.over
    assert json.loads(json.dumps(standing(game))) == json.loads(
        path.with_suffix(".json").read_text()
    )


def test_a_workbenchs_game_opens(tmp_path):
    tables = Tables(shutil.copytree(HERE / "tables", tmp_path / "tables"), crews=[None])
    table, seat = tables.seat_of("the-second-seat")
    game, _ = saves.loads(table.stored.saved, "the table")
    assert (seat, game.answers, tables.unreadable) == (2, [(1, "square", "b2")], [])


def test_a_game_with_workbooks_notes_and_links_goes_on(tmp_path):
    tables = Tables(shutil.copytree(HERE / "tables", tmp_path / "tables"), crews=[None])
    table, seat = tables.seat_of("another-noted-seat")
    went_on = referee.answer(table.stored, seat, "b1")
    reopened = referee.begin(Opening(saved=(HERE / "saves/late_carnival.save").read_text("utf-8")))
    for each in (went_on, reopened):
        assert (each.over, len(each.tokens)) == (True, 2)
        assert game_state(saves.loads(each.saved, "the table")[0]).notes == ((7, "Too much luck?"),)


def test_a_save_finds_its_rules_by_relative_paths(tmp_path, monkeypatch):
    shutil.copytree(HERE / "rules", tmp_path / "rules")
    shutil.copy(HERE / "saves" / "late_carnival.save", tmp_path)
    monkeypatch.chdir(tmp_path)
    assert status_of("rulewright play --resume late_carnival.save --reload") == 0


def test_a_link_opens():
    packed = (HERE / "link.txt").read_text().strip().partition("#rule=")[2]
    linked = Linked.model_validate_json(zlib.decompress(urlsafe_b64decode(f"{packed}==")))
    found = changes_in(linked, shipped=[])
    assert "Quick" in found["title"] and "37" in found["html"] and linked.settings == {"sides": "8"}


def test_later_versions_are_refused_as_such(tmp_path):
    save, rules = tmp_path / "later.save", tmp_path / "later.rules"
    save.write_text(json.dumps({"format": saves.FORMAT, "version": 999, "moves": []}))
    with pytest.raises(rulewright.SaveError, match=r"later\.save was saved in format 999"):
        rulewright.resume(save)
    rules.write_text("language 999\ngame later for 2 players\nnew forms -> of some sort\n")
    with pytest.raises(rulewright.RulesError, match="written in language 999") as caught:
        rulewright.load(rules)
    assert len(caught.value.diagnostics) == 1


@pytest.mark.parametrize("name", sorted(path.stem for path in (HERE / "names").glob("*.txt")))
def test_bundled_names_stay_and_are_all_recorded(name):
    assert names_of(name) == released_names(name)


def test_every_bundled_ruleset_has_its_names_recorded():
    assert {path.stem for path in (HERE / "names").glob("*.txt")} == set(bundled())


@pytest.mark.parametrize("use", program.USES)
def test_the_program_runs(use, copy_of_rules):
    use()


def test_the_program_uses_every_public_name():
    nodes = ast.walk(ast.parse(Path(program.__file__).read_text(encoding="utf-8")))
    fields = ("attr", "arg", "name")
    used = {getattr(node, field, None) for node in nodes for field in fields}
    public = set(rulewright.__all__)
    for thing in (getattr(rulewright, name) for name in rulewright.__all__):
        bases = [base for base in getattr(thing, "__mro__", ()) if base.__name__.endswith("Data")]
        members = {}
        for part in (*bases, thing):
            members |= {**vars(part), **inspect.get_annotations(part)}
        public.update(members if inspect.isclass(thing) else ())
        for call in filter(inspect.isfunction, (thing, *members.values())):
            if not call.__name__.startswith("_"):
                public.update(inspect.signature(call).parameters)
    assert {name for name in public - used if name[0] != "_"} == set()


def test_the_commands_run(copy_of_rules):
    assert [line for line in COMMANDS if status_of(line)] == []


def test_the_commands_use_every_flag():
    used = {(words[1], word) for words in map(str.split, COMMANDS) for word in words}
    for name, command in typer.main.get_command(application()).commands.items():
        flags = {flag for p in command.params for flag in (*p.opts, *p.secondary_opts)}
        assert {flag for flag in flags if flag[0] == "-" and (name, flag) not in used} == set()


def test_the_program_uses_every_keyword_of_an_experiment():
    nodes = ast.walk(ast.parse(Path(program.__file__).read_text(encoding="utf-8")))
    assert Options.__annotations__.keys() - {getattr(node, "arg", None) for node in nodes} == set()
