"""The language server, as an editor meets it. One process serves the whole file."""

import json
from pathlib import Path

import pytest
from editors.protocol import CURSOR, Editor, covered
from lsprotocol import types
from pygls.uris import to_fs_path

from rulewright.library import bundled

RAID = Path(__file__).with_name("raid.rules").read_text(encoding="utf-8")
HEAD = "variant house of raid\n"
TAX = HEAD + "trigger tax after turn.sail:\n"
PLAN = HEAD + "strategy bold:\n  for turn.ship:\n    prefer galleon\n"
VETO = HEAD + "reaction veto to turn by rival playing boat from rival.fleet into harbour:\n"
GOODS = HEAD + "choices Good: rum, tar\nstate Player.goods: number for each Good = 1\n"
GOODS += "trigger tax after turn.sail:\n"


@pytest.fixture(scope="module")
def running():
    hover = types.HoverClientCapabilities(content_format=[types.MarkupKind.Markdown])
    abilities = types.TextDocumentClientCapabilities(hover=hover)
    editor = Editor(types.ClientCapabilities(text_document=abilities))
    yield editor
    assert editor.quit() == (0, "")


@pytest.fixture
def editor(running):
    yield running
    for uri in list(running.texts):
        running.close(uri)
    messages, running.messages = running.messages, []
    assert messages == []


@pytest.fixture
def folder(tmp_path):
    """Its name has to be escaped in a URI."""
    folder = tmp_path.resolve() / "my rules é"
    folder.mkdir()
    (folder / "raid.rules").write_text(RAID)
    return folder


@pytest.fixture
def house(editor, folder):
    return lambda text: editor.type(folder / "house.rules", text)


# ---- Diagnostics


def test_a_mistake_is_shown_as_it_is_typed_and_goes_when_mended(house):
    assert house(HEAD).problems() == []
    (found,) = house(text := TAX + "  add prise to player.coins\n").problems()
    assert (covered(text, found.range), found.code) == ("prise", "unknown-name")
    assert found.severity == types.DiagnosticSeverity.Error
    assert "Did you mean `prize`?" in found.message
    assert house(text.replace("prise", "prize")).problems() == []


@pytest.mark.parametrize(
    "body",
    [
        "set prize = 2\nsetting unused = 1\n",
        "replace step turn.sale:\n  do nothing\nsetting a = (\n",
        "set prize = 6 / (count(players) - 3)\n",
        "replace step turn.boast:\n  > Take 2 coins.\n  add prize to player.coins\n",
        "example e for 2 players:\n  expect p1.cash is 0\n",
    ],
)
def test_it_finds_what_check_finds(house, folder, cli, body):
    (folder / "house.rules").write_text(HEAD + body)
    expected = json.loads(cli("check", folder / "house.rules", "--json")[1])["diagnostics"]
    assert expected
    assert [
        (d.code, d.severity.name.lower(), d.range.start.line + 1)
        for d in house(HEAD + body).problems()
    ] == [(d["code"], d["severity"], d["line"]) for d in expected]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_places_are_counted_as_the_editor_counts_them(house, newline):
    text = (TAX + '\tsay "🦜 e\u0301 𠮷" to nobody\n').replace("\n", newline)
    (found,) = house(text).problems()
    assert covered(text, found.range) == "nobody"
    text = text.replace("nobody", f"ship.ow{CURSOR}n")
    edit = house(text).completions()["owner"].text_edit
    assert covered(text.replace(CURSOR, ""), edit.range) == "own"


def test_a_fault_that_shows_in_the_game_is_put_to_the_variant(house, folder):
    text = HEAD + "remove setting prize\n"
    found = house(text).problems()[0]
    assert found.range.start.line == 1
    assert (folder / "raid.rules").as_uri() in {r.location.uri for r in found.related_information}


def test_unsaved_changes_to_the_game_reach_its_variant(editor, house, folder):
    assert house(HEAD + "set prize = 3\n").problems() == []
    editor.type(folder / "raid.rules", RAID.replace("prize", "reward"))
    assert "`prize`" in editor.problems(folder / "house.rules")[0].message
    editor.close((folder / "raid.rules").as_uri())
    assert editor.problems(folder / "house.rules") == []


def test_an_included_file_is_checked_as_part_of_its_game(editor, folder):
    (folder / "raid.rules").write_text(RAID + 'include "parts/tax.rules"\n')
    (folder / "parts").mkdir()
    text = "trigger tax after turn.sail:\n  subtract prize from player.cash\n"
    (found,) = editor.type(folder / "parts" / "tax.rules", text).problems()
    assert covered(text, found.range).endswith("cash")
    editor.type(folder / "parts" / "tax.rules", text.replace("prize", "pri‸ze"))
    assert editor.definition().uri == (folder / "raid.rules").as_uri()


def test_a_table_that_changes_on_disk_is_read_again(editor, house, folder):
    table, changed = folder / "ships.csv", types.DidChangeWatchedFilesParams([])
    (found,) = house(HEAD + 'add pieces Ship in harbour from "ships.csv"\n').problems()
    assert found.code == "missing-file"
    table.write_text(text := "name,sails,flag\nraft,many,red\n")
    editor.tell(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, changed)
    assert [covered(text, found.range) for found in editor.problems(table)] == ["many"]
    table.write_text(text.replace("many", "0"))
    editor.tell(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, changed)
    assert editor.problems(table) == []


def test_closing_a_file_clears_its_mistakes(editor, house, folder):
    assert house("nonsense\n").problems()
    editor.close(editor.uri)
    assert editor.problems(folder / "house.rules") == []


def test_a_document_with_no_file_yet_is_checked(editor):
    text = "variant new of pig\nremove rule nope\n"
    (found,) = editor.type("untitled:Untitled-1", text).problems()
    assert found.range.start.line == 1


# ---- Completion


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        (HEAD + "replace step turn.‸", "sail boast"),
        (HEAD + "replace step turn.bo‸\nset prize = 3\n", "sail boast"),
        (HEAD + "add step turn.tax after ‸", "sail boast"),
        (HEAD + "trigger tax before ‸", "play turn turn.sail turn.boast"),
        (HEAD + "forbid turn.‸", "ship manner"),
        (PLAN + "  for turn.‸", "ship manner"),
        (PLAN + "    ‸", "for prefer"),
        (PLAN + "    prefer options where it.‸", "sails flag name owner holder"),
        (PLAN + "automa ‸", "bold"),
        (PLAN + "replace priorities bold.turn.‸", "ship"),
        (HEAD + "remove option turn.manner.‸", "loudly meekly"),
        (HEAD + "replace part score.‸", "purse"),
        (HEAD + "setting fee = 1\nset ‸", "prize fee"),
        (HEAD + "add pieces Ship in ‸", "harbour"),
        (HEAD + "add pieces Ship in each player.‸", "fleet"),
        ("variant house of route_builder\nreplace map ‸", "county routes"),
        ("variant house of hex\nreplace hex grid ‸", "board"),
        ("variant house of hex\ngrid paths of Cell at edges of ‸", "board"),
        (HEAD + "ring lap of ‸", "Ship Player"),
        (HEAD + "layout sea of Ship matching ‸", "sails flag"),
        (TAX + "  add 1 to player.‸", "coins fleet seat"),
        (TAX + "  if ship.‸", "sails flag name owner holder"),
        (TAX + "  let n = count(harbour where it.owner.‸", "coins fleet seat"),
        (TAX + '  say "{ship.owner.‸', "coins fleet seat"),
        (TAX + "  add max(1 if ship.owner.‸", "coins fleet seat"),
        (TAX + "  if oops oops\n  add 1 to ship.owner.‸", "coins fleet seat"),
        (TAX + "  do ‸", "turn play"),
        (TAX + "  > Pay {sloop.‸", "sails flag"),
        (TAX + "  > Pay ‸", ""),
        (TAX + "  do nothing # ship.‸", ""),
    ],
)
def test_completion_offers_just_what_fits(house, text, offered):
    assert set(house(text).completions()) == set(offered.split())


@pytest.mark.parametrize(
    ("text", "offered", "not_offered"),
    [
        (TAX + "  add pr‸", "prize ship player count", "manner sails shuffle"),
        (PLAN + "    prefer sloop when pl‸", "player options prize", "manner shuffle"),
        (PLAN + "  for turn.manner:\n    prefer ‸", "loudly ship options", "shuffle"),
        (TAX + "  ‸", "shuffle player", "trigger"),
        (HEAD + "‸", "trigger replace", "prize"),
        ("variant house of ‸", "brethren", "prize"),
        (HEAD + "example e:\n  answer p1 with ‸", "sloop loudly", "ship"),
    ],
)
def test_completion_among_many(house, text, offered, not_offered):
    found = set(house(text).completions())
    assert found & {*offered.split(), *not_offered.split()} == set(offered.split())


def test_a_completion_says_what_it_is(house):
    item = house(TAX + "  add ship.‸").completions()["sails"]
    assert (item.detail, item.documentation) == ("sails: number", "More sails, more speed.")


def test_completion_outlives_a_broken_first_line(house):
    house(HEAD).problems()
    assert set(house("variant house of rai\nset ‸").completions()) == {"prize"}


# ---- Hover


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            HEAD + "set prize = 1\ntrigger tax after turn.sa‸il:\n  do nothing\n",
            "**Set sail.** Send out a ship, and take 1 coin.",
        ),
        (TAX + "  add pri‸ze to player.coins\n", "What a raid pays."),
        (TAX + "  add sh‸ip.sails to player.coins\n", "ship: Ship"),
        (TAX + "  shu‸ffle harbour\n", "Shuffle the harbour."),
        (TAX + "  add ship.sa‸ils to\n", "More sails, more speed."),
        (PLAN.replace("bold", "bo‸ld"), "Prefer the galleon."),
        (PLAN + "replace priorities bold.turn.sh‸ip: prefer sloop\n", "Prefer the sloop."),
        (PLAN.replace("prefer", "pre‸fer"), "Prefer the galleon."),
        (VETO.replace("veto", "ve‸to") + "  cancel\n", "may put a ship from their fleet"),
        (VETO + "  shu‸ffle harbour\n", "Shuffle the harbour."),
        (VETO + "  add bo‸at.sails to rival.coins\n", "boat: Ship"),
        (HEAD + "rounds de‸al until deal > 2\n", "play another deal"),
        (GOODS + "  player pa‸ys 2 * rum\n", "Pay 2 rum."),
        (GOODS + "  player off‸ers rum for tar to mate in players\n", "1 rum in exchange for"),
    ],
)
def test_hover_gives_the_printed_text(house, text, said):
    assert said in house(text).hover()


def test_hover_keeps_an_authors_words_as_text(house):
    said = house(HEAD + "setting f‸ee = 1\n  > <b>Bold</b> [link](x) *stars*\n").hover()
    assert "Bold" in said
    assert not any(markup in said.replace("\\<", "") for markup in ("<b>", "[link](x)", "*stars*"))


def test_there_is_no_hover_in_a_comment(house):
    assert house(TAX + "  shuffle harbour # pri‸ze\n").hover() is None


# ---- Definition


def target(editor):
    """The file's name, and the line with the target marked in it."""
    place = editor.definition()
    path = Path(to_fs_path(place.uri))
    text = editor.texts.get(place.uri) or path.read_text(encoding="utf-8")
    line, start, end = text.split("\n")[place.range.start.line], place.range.start, place.range.end
    marked = f"{line[: start.character]}<{covered(text, place.range)}>{line[end.character :]}"
    return path.name, marked.strip()


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (HEAD + "replace step turn.bo‸ast:\n  do nothing\n", "step <boast>:"),
        (HEAD + "remove step tu‸rn.boast\n", "rule <turn>(player: Player):"),
        (HEAD + "set pri‸ze = 5\n", 'setting <prize> "Prize" = 2'),
        (TAX + "  add sh‸ip.sails to\n", "player chooses <ship> from player.fleet"),
        (TAX + "  add ship.sa‸ils to player.coins\n", "<sails>: number"),
        (TAX + "  if ship.flag is bl‸ack: do nothing\n", "choices Flag: red, <black>"),
        (TAX + "  if ship is slo‸op: do nothing\n", "| <sloop>   | 1     | red   |"),
        (PLAN.replace("ship", "sh‸ip"), "player chooses <ship> from player.fleet"),
        (PLAN + "automa bo‸ld plays p2\n", "strategy <bold>:"),
        ("variant house of ra‸id\n", "<>language 1"),
    ],
)
def test_definition_leads_from_a_variant_into_its_game(house, text, line):
    assert target(house(text)) == ("house.rules" if "bold" in line else "raid.rules", line)


def test_definition_leads_into_a_bundled_game(house):
    editor = house("variant house of brethren\nreplace step turn.dr‸aw:\n  do nothing\n")
    assert editor.definition().uri == bundled()["brethren"].as_uri()
    assert target(editor)[1].startswith("step <draw>")


# ---- Outline and formatting


def sketch(symbols):
    return " ".join(s.name + (f"({sketch(s.children)})" if s.children else "") for s in symbols)


def test_the_outline_nests_steps_and_decisions(editor, folder):
    symbols = editor.type(folder / "raid.rules", RAID).outline()
    assert sketch(symbols) == (
        "raid prize Flag(red black) Ship(sails flag) Player(coins fleet) harbour"
        " Ship(sloop galleon) score(purse) winners play"
        " turn(sail(ship) boast(manner(loudly meekly)))"
    )
    sail = symbols[-1].children[0]
    assert covered(RAID, sail.selection_range) == "sail"
    assert covered(RAID, sail.range) == RAID[RAID.index("step sail") : RAID.index("\n  step boast")]


def test_the_outline_of_a_variant_passes_over_a_broken_line(house):
    symbols = house(HEAD + "set prize = 3\nsetting = =\nremove step turn.boast\n").outline()
    assert [(symbol.detail, symbol.name) for symbol in symbols[1:]] == [
        ("set setting", "prize"),
        ("remove step", "turn.boast"),
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_formatting(house, newline):
    typed = (TAX + '\tsay "🦜"\n\n\n\tadd  1 to player . coins #🦜').replace("\n", newline)
    tidy = (TAX + '  say "🦜"\n\n  add 1 to player.coins  #🦜\n').replace("\n", newline)
    assert house(typed).formatted() == tidy
    assert house(tidy).formatted() == tidy


def test_a_quick_fix_replaces_the_misspelt_word(editor, house):
    house(f"{HEAD}set prise{CURSOR} = 2\n")
    (fix,) = editor.fixes()
    ((edit,),) = fix.edit.changes.values()
    assert (covered(f"{HEAD}set prise = 2\n", edit.range), edit.new_text) == ("prise", "prize")


def test_formatting_a_broken_file_says_why_not(editor, house):
    assert house(text := HEAD + "set  prize = (\n").formatted() == text
    assert editor.messages.pop().startswith("Not formatted, because of line 2:")


def test_every_request_is_answered_while_a_file_is_typed(editor, house):
    text = TAX + '  if count([s for s in harbour]) > 1:\n    say "🦜 {ship.sails}" # é\n'
    for end in range(0, len(text), 5):
        house(text[:end] + CURSOR)
        offered, _, _ = editor.completions(), editor.hover(), editor.definition()
        assert {item.text_edit.range.end.line for item in offered.values()} <= {
            editor.position.line
        }
        assert all(symbol.range.start <= symbol.range.end for symbol in editor.outline())
