"""Files as people save them give the same game as clean ones."""

import os
from textwrap import indent

import pytest
from support import play_randomly

import rulewright
from rulewright.dsl.formatting.formatter import formatted_file

GAME = """\
language 1
game tiles "Tiles" for 2 players
> Take the best tile.

choices Colour: red, sky_blue

kind Tile:
  worth: number
  colour: Colour
  shiny: yes/no

kind Player:
  zone hand: Tile

zone pool: Tile

pieces Tile in pool:
  | name  | copies | worth | colour   | shiny |
  | plain | 4      | -1    | red      | no    |
  | jewel | 2      | 5     | sky_blue | yes   |

define score(player: Player) = sum(tile.worth for tile in player.hand) - 1
define winners = players with highest score(it)

phase play:
  # A comment can open a block.
  take turns as player until empty(pool):
    player chooses tile from pool asking "Which tile?"
    move tile to player.hand
"""
TABLE = GAME[GAME.index("pieces Tile") : GAME.index("define score")]
CSV = "name,copies,worth,colour,shiny\nplain,4,-1,red,no\njewel,2,5,sky_blue,yes\n"


def outcome(path):
    game = rulewright.load(path).new_game(seed=1)
    tiles = [
        (tile.row, *(reading.value for reading in tile.printed.values()))
        for tile in game.view().zones["pool"].pieces
    ]
    return tiles, game.decision.prompt, play_randomly(game).scores


CLEAN = ([("plain", -1, "red", False)] * 4 + [("jewel", 5, "sky_blue", True)] * 2, "Which tile?")


def assert_is_the_clean_game(path):
    tiles, prompt, scores = outcome(path)
    assert (tiles, prompt) == CLEAN
    assert sum(scores) == 4


SAVED_AS = {
    "plain": GAME.encode(),
    "BOM": GAME.encode("utf-8-sig"),
    "UTF-16": GAME.encode("utf-16"),
    "UTF-16 big-endian, no mark": GAME.encode("utf-16-be"),
    "Windows-1252": GAME.replace("best", "b\u00e9st \u2013").encode("cp1252"),
    "CRLF": GAME.replace("\n", "\r\n").encode(),
    "CR": GAME.replace("\n", "\r").encode(),
    "tabs": GAME.replace("\n    ", "\n\t\t").replace("\n  ", "\n\t").encode(),
    "wide indent": GAME.replace("\n    ", "\n" + " " * 9).replace("\n  ", "\n     ").encode(),
    "no final newline": GAME.rstrip().encode(),
    "comment after the last line": (GAME.rstrip() + "  # done").encode(),
    "comment as the last line": (GAME + "# done").encode(),
    "trailing spaces": GAME.replace("\n", "  \n").encode(),
    "curly quotes": GAME.replace(' "', " \u201c").replace('"', "\u201d").encode(),
    "non-breaking spaces": GAME.replace("  ", "\u00a0\u00a0").replace(" to ", "\u00a0to ").encode(),
    "long dashes": GAME.replace("-", "\u2013").encode(),
    "minus signs": GAME.replace("-", "\u2212").encode(),
    "code fences": f"```rules\n{GAME}```\n".encode(),
    "a margin throughout": indent(GAME, "    ").encode(),
    "a margin but on the first line": indent(GAME, "\t").lstrip().encode(),
    "fenced, in a list": indent(f"~~~\n{GAME}~~~\n", "   ").encode(),
    "soft line breaks": GAME.replace("\n", "\x0b").encode(),
    "a soft break after a comment": GAME.replace("    move", "    # Take it.\x0b    move").encode(),
    "a separator after prose": GAME.replace("    move", "    > Take it.\u2028    move").encode(),
    "a soft break within prose": GAME.replace("the best", "the\x0bbest").encode(),
    "zero widths in names": GAME.replace("zone pool", "\u200bzone po\u200bo\u2060l\u200e").encode(),
    "a zero width for a space": GAME.replace("zone pool", "zone\u200bpool").encode(),
    "Markdown rule": GAME.replace("shiny |\n", "shiny |\n  |---|:--:|---|---|---|\n").encode(),
    "other scripts": GAME.replace("hand", "\u624b\u672d")
    .replace("tile ", "tuil\u00e9 ")
    .replace("tile.w", "tuile\u0301.w")
    .encode(),
    "spreadsheet habits": GAME.replace("sum(", "SUM(").replace("| yes ", "| TRUE").encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_rules_as_saved(form, tmp_path):
    path = tmp_path / "my games" / "tiles.rules.txt"
    path.parent.mkdir()
    path.write_bytes(SAVED_AS[form])
    assert_is_the_clean_game(path)
    assert_is_the_clean_game(path.with_suffix(""))


def test_pasted_rules_are_formatted_clean_and_keep_their_emoji_and_line_numbers(tmp_path):
    clean = GAME.replace("Which tile?", "Which \U0001f3f4\u200d\u2620?")
    pasted = indent(f"```\n{clean}```\n", "  ").replace("hand:", "ha\u200bnd:")
    assert formatted_file(pasted.encode(), "tiles.rules").decode() == clean
    (tmp_path / "tiles.rules").write_text(pasted.replace("until", "untl"), encoding="utf-8")
    assert refusal(tmp_path / "tiles.rules").line == 28


EXPORTED_AS = {
    "commas": CSV,
    "semicolons": CSV.replace(",", ";"),
    "tabs": CSV.replace(",", "\t"),
    "separator line": "sep=;\n" + CSV.replace(",", ";"),
    "header case and spaces": CSV.replace("name,copies", " Name , COPIES"),
    "title": "Tiles, second edition\n\n" + CSV,
    "empty rows and columns": "".join(f",{line},,\n,,,\n" for line in CSV.splitlines()),
    "decimals": CSV.replace(",4,", ",4.0,").replace("-1", "-1.00"),
    "decimal commas": CSV.replace(",", ";").replace(";4;", ";4,0;"),
    "truth values": CSV.replace("no", "FALSE").replace("yes", "Yes"),
    "ones and zeros": CSV.replace("no", "0").replace("yes", "1"),
    "choices as words": CSV.replace("sky_blue", "Sky Blue").replace("red", "RED"),
    "all quoted": "".join(f'"{line}"\n'.replace(",", '","') for line in CSV.splitlines()),
    "BOM and CRLF": "\ufeff" + CSV.replace("\n", "\r\n"),
}


@pytest.mark.parametrize("form", EXPORTED_AS)
def test_tables_as_exported(form, tmp_path):
    (tmp_path / "my tiles.csv").write_bytes(EXPORTED_AS[form].encode())
    path = tmp_path / "tiles.rules"
    path.write_text(GAME.replace(TABLE, 'pieces Tile in pool from "my tiles.csv"\n'))
    assert_is_the_clean_game(path)


def refusal(path):
    with pytest.raises(rulewright.RulesError) as caught:
        rulewright.load(path)
    return caught.value.diagnostics[0]


@pytest.mark.parametrize("number", ["1.234", '"1,234"', "2.5", "(3)", "1.01E+03"])
def test_an_ambiguous_number_names_its_cell(number, tmp_path):
    (tmp_path / "tiles.csv").write_text(CSV.replace(",5,", f",{number},"))
    path = tmp_path / "tiles.rules"
    path.write_text(GAME.replace(TABLE, 'pieces Tile in pool from "tiles.csv"\n'))
    found = refusal(path)
    assert (found.file.rpartition("/")[2], found.line) == ("tiles.csv", 3)
    assert "`worth`" in found.message
    assert number.strip('"') in found.message


def test_a_column_of_notes_is_left_out_with_one_warning(tmp_path):
    (tmp_path / "tiles.csv").write_text(CSV.replace("\n", ",remarks\n"))
    path = tmp_path / "tiles.rules"
    path.write_text(GAME.replace(TABLE, 'pieces Tile in pool from "tiles.csv"\n'))
    assert_is_the_clean_game(path)
    assert [warning.code for warning in rulewright.load(path).warnings] == ["unknown-column"]
    (tmp_path / "tiles.csv").write_text(CSV.replace("copies", "coppies"))
    assert refusal(path).hint == "Did you mean `copies`?"


def test_a_table_that_csv_cannot_read(tmp_path):
    (tmp_path / "tiles.csv").write_text(CSV + '"' + "x" * 200_000)
    path = tmp_path / "tiles.rules"
    path.write_text(GAME.replace(TABLE, 'pieces Tile in pool from "tiles.csv"\n'))
    assert refusal(path).code == "unreadable-table"


def test_includes_are_read_once_from_below_the_including_file(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "all.rules").write_text('include "table.rules"\ninclude "table.rules"')
    (tmp_path / "parts" / "table.rules").write_text(TABLE)
    (tmp_path / "tiles.rules").write_text(GAME.replace(TABLE, 'include "parts/all.rules"\n'))
    assert_is_the_clean_game(tmp_path / "tiles.rules")


@pytest.mark.parametrize("way", ["../other.rules", "link.rules", "{outside}"])
def test_rules_read_only_their_own_folder(way, tmp_path):
    outside, folder = tmp_path / "other.rules", tmp_path / "game"
    outside.write_text(TABLE)
    folder.mkdir()
    (folder / "link.rules").symlink_to(outside)
    include = f'include "{way.format(outside=outside)}"\n'
    (folder / "tiles.rules").write_text(GAME.replace(TABLE, include))
    assert refusal(folder / "tiles.rules").code == "outside-folder"


def test_an_include_cycle(tmp_path):
    (tmp_path / "more.rules").write_text('include "tiles.rules"')
    (tmp_path / "tiles.rules").write_text(GAME + 'include "more.rules"')
    assert refusal(tmp_path / "tiles.rules").code == "include-cycle"


def test_a_file_that_is_not_text(tmp_path):
    (tmp_path / "tiles.rules").write_bytes(b"PK\x03\x04\x14\x00\x06\x00" + bytes(range(256)))
    assert refusal(tmp_path / "tiles.rules").code == "not-text"


def test_a_name_that_no_file_can_have(tmp_path):
    assert refusal(os.fspath(tmp_path / ("x" * 5000))).code == "unreadable-file"


def test_limits_on_files(tmp_path):
    (tmp_path / "large.rules").write_text(GAME + "#" * 2_000_000)
    assert refusal(tmp_path / "large.rules").code == "file-too-large"
    for number in range(201):
        (tmp_path / f"{number}.rules").touch()
    (tmp_path / "tiles.rules").write_text(
        GAME + "".join(f'include "{n}.rules"\n' for n in range(201))
    )
    assert refusal(tmp_path / "tiles.rules").code == "too-many-files"


def test_a_variant_finds_the_game_beside_it(tmp_path):
    (tmp_path / "tiles.rules").write_text(GAME)
    (tmp_path / "few.rules").write_text("variant few of tiles\nremove pieces plain")
    assert rulewright.load(tmp_path / "few.rules").new_game().decision.options == ("jewel",)
