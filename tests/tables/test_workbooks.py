"""XLSX and ODS files, and `rulewright new --from`."""

import datetime
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from odf import namespaces, opendocument, table, text
from support import play_randomly

import rulewright
from rulewright.cli import main
from rulewright.dsl import limits

KIND = "cost: number; rare: yes/no; words: text"
CARDS = [
    ["My cards"],
    [],
    ["", "Title", "Qty", "Cost", "Rare", "Words"],
    ["", "9-Pounder", 2, ("=1+2", 3), True, 'Choose:\nfire, or "pass"'],
    ["", 1812, 1, 0.1 * 3 * 10, False, 2.5],
]
READ = {
    "card_9_pounder": ("9-Pounder", 2, 3, True, 'Choose:\nfire, or "pass"'),
    "card_1812": ("1812", 1, 3, False, "2.5"),
}
CALC = "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"
namespaces.nsdict[CALC] = "calcext"


class Merged(str):
    """A cell that covers the one below it too."""


def write_xlsx(path, sheets):
    with xlsxwriter.Workbook(path) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for row, column, value in ((r, *c) for r, cs in enumerate(rows) for c in enumerate(cs)):
                if isinstance(value, tuple):
                    sheet.write_formula(row, column, value[0], value=value[1])
                elif isinstance(value, datetime.date):
                    sheet.write(row, column, value, book.add_format({"num_format": "d-mmm"}))
                elif isinstance(value, Merged):
                    sheet.merge_range(row, column, row + 1, column, value)
                elif value != "":
                    sheet.write(row, column, value)


def write_ods(path, sheets):
    book = opendocument.OpenDocumentSpreadsheet()
    for title, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=title))
        for values in rows:
            sheet.addElement(row := table.TableRow())
            for value in values or [""]:
                row.addElement(ods_cell(value))
    book.save(path)


def ods_cell(value):
    cell = table.TableCell(numberrowsspanned=2) if isinstance(value, Merged) else table.TableCell()
    if isinstance(value, tuple):
        cell.setAttribute("formula", f"of:{value[0]}")
        if isinstance(value := value[1], str):  # an error, as LibreOffice writes one
            cell.setAttribute("stringvalue", "")
            cell.setAttrNS(CALC, "value-type", "error")
    sorts = {bool: "boolean", int: "float", float: "float", datetime.date: "date"}
    if sort := sorts.get(type(value)):
        cell.setAttribute("valuetype", sort)
        cell.setAttribute("value" if sort == "float" else f"{sort}value", str(value).lower())
    elif value:
        cell.setAttribute("valuetype", "string")
        for line in value.split("\n"):
            cell.addElement(text.P(text=line))
    return cell


@pytest.fixture(params=[("cards.xlsx", write_xlsx), ("cards.ods", write_ods)], ids=["xlsx", "ods"])
def workbook(request, deck):
    name, write = request.param

    def written(**sheets):
        write(name, sheets)
        return name

    return written


def test_values_formulas_and_line_breaks(deck, workbook):
    assert deck.read(None, KIND, file=workbook(Cards=CARDS, Empty=[])) == READ
    assert deck.warnings == []


def test_a_sheet_is_named_or_else_the_first_is_read_with_a_warning(deck, workbook):
    file = workbook(Old=[["name", "cost"], ["a", 1]], Cards=CARDS)
    assert (deck.read(None, KIND, file=file, clauses=' sheet "cards"'), deck.warnings) == (READ, [])
    (warning,) = deck.rules(file=file).warnings
    assert "`Cards`" in warning.hint
    assert deck.faults(file=file, clauses=' sheet "Carts"')[0].hint == "Did you mean `Cards`?"
    file = workbook(Notes=[["Ideas"]], Cards=CARDS)
    assert "`Cards`" in deck.faults(file=file)[0].hint
    assert deck.faults("name\n", clauses=' sheet "Cards"')[0].code == "missing-sheet"


def test_errors_and_dates_are_named_though_the_column_has_a_usual_value(deck, workbook):
    rows = [["name", "cost"], ["two\nlines", ("=1/0", "#DIV/0!")], ["b", datetime.date(2026, 2, 4)]]
    rows += [[("=#REF!", "#REF!"), 1], ["d", 0.5]]
    faults = deck.faults(file=(file := workbook(Notes=[], Cards=rows)))
    assert [(f.file, f.line) for f in faults] == [(f"{file}[Cards]", row) for row in (2, 3, 4, 5)]
    said = ["B2 has `#DIV/0!`", "B3 has `2026-02-04`", "A4 is the error `#REF!`", "B5 has `0.5`"]
    assert all(words in fault.message for words, fault in zip(said, faults, strict=True))


def test_a_formula_that_was_never_worked_out_is_no_empty_cell(deck):
    write_xlsx("cards.xlsx", {"Cards": [["name", "cost"], ["a", ("=1+1", "")]]})
    assert "saved with no value" in deck.faults(file="cards.xlsx")[0].hint


def test_a_merged_cell_counts_for_each_of_its_rows(deck, workbook):
    rows = deck.read(file=workbook(Cards=[["name", "cost"], ["a", Merged("4")], ["b"], ["c"]]))
    assert [row[2] for row in rows.values()] == [4, 4, 0]


def test_a_save_holds_each_sheet_that_it_read(deck, workbook):
    file = workbook(More=[["name", "cost"], ["extra", 1]], Cards=CARDS)
    more = f'pieces Card in deck from "{file}" sheet "More"'
    rules = deck.rules(None, KIND, file=file, clauses=' sheet "Cards"', more=more)
    rulewright.save(play_randomly(rules.new_game(seed=1)), "game.save")
    Path(file).unlink()
    assert deck.rows_of(rulewright.resume("game.save").rules) == {
        "extra": ("extra", 1, 1, False, ""),
        **READ,
    }


def test_a_damaged_old_or_huge_workbook_is_refused(deck, workbook, monkeypatch):
    whole = Path(file := workbook(Cards=CARDS)).read_bytes()
    with zipfile.ZipFile("letter.docx", "w") as letter:
        letter.writestr("word/document.xml", "<document/>")
    old = b"\xd0\xcf\x11\xe0" + bytes(600)
    for data in (whole[: len(whole) // 2], old, Path("letter.docx").read_bytes()):
        assert deck.faults(data, file=file)[0].code == "unreadable-workbook"
    monkeypatch.setattr(limits, "SHEET_CELLS", 29)
    assert "row 5 and column 6" in deck.faults(whole, file=file)[0].message
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 1000)
    assert "unpacks to over" in deck.faults(whole, file=file)[0].message


def test_new_works_out_the_kind_from_the_columns(deck, workbook, capsys):
    rows = [
        ["Spring deck"],
        [
            "#",
            "Card Name",
            "Qty",
            "Card Type",
            "VP",
            "Rare",
            "Pays",
            "Needs",
            "Power",
            "Owner",
            "Art",
        ],
        [1, "Raider", 2, "Sea Dog", 1, "x", "1, 2", "", 1, "Ann"],
        [2, "Deck", 1, "Ship", "", "", 3, "Raider", "X", "Bo"],
        [3, "9-Pounder", 3, "Ship", 4, "", "", "Deck", 2, "Cy"],
        [4, "Cook", 1, "Sea Dog", "-", "x", "", "", 3, "Di"],
        ["", "Total", 7],
    ]
    file = workbook(Notes=[["Ideas"]], Cards=rows)
    assert main(["new", "spring", "--from", file, "--sheet", "Cards"]) == 0
    said, rules = capsys.readouterr().out, rulewright.load("spring.rules")
    assert "7 cards in 4 rows" in said and "I4 has `X`" in said
    assert list(deck.rows_of(rules).items())[:2] == [
        ("raider", ("Raider", 2, 1, "sea_dog", 1, True, [1, 2], None, "1", "Ann")),
        ("card_deck", ("Deck", 1, 2, "ship", 0, False, [3], "raider", "X", "Bo")),
    ]
    assert [warning.code for warning in rules.warnings] == ["total-row"]
    assert sum(play_randomly(rules.new_game(seed=1)).scores) == 14
    assert main(["fmt", "--check", "spring.rules"]) == 0


def test_new_copies_a_table_from_elsewhere_and_names_its_bad_cells(deck, capsys):
    Path("cards.csv").write_text("Level;Qty\nOne, or so;2\nTwo;2-4\n")
    Path("games").mkdir()
    assert main(["new", "games/mine", "--from", "cards.csv"]) == 1
    assert "cell B3" in capsys.readouterr().err
    Path("games/cards.csv").write_text("Level;Qty\nOne, or so;2\n")
    assert deck.rows_of(rulewright.load("games/mine.rules")) == {
        "card_1": ("card 1", 2, "One, or so")
    }
    for words in (["--from", "cards.csv"], ["--from", "lost.csv"], ["--sheet", "Cards"]):
        assert main(["new", "games/other", *words]) == 2
    assert not Path("games/other.rules").exists()
