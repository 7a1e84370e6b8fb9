"""A cell gives the value that was meant, or a message with its address."""

import pytest

import rulewright
from rulewright.dsl.encoding import decode

BAD_NUMBERS = {
    "2-4": "range",
    "2 \u2013 4": "range",
    "1/2": "fraction",
    "1 1/2": "fraction",
    "2026-01-02": "date",
    "1/2/2026": "date",
    "04-Feb": "date",
    "n/a": "leave the cell empty",
    "#DIV/0!": "formula gives an error",
    "$3": "Write just `3`",
    "3 gold": "Write just `3`",
    "50%": "Write just `50`",
    "X": "one whole number",
    "=B2*2": "formula's text",
    "2.5": "plain whole number",
    "9999999999": "Numbers go up to",
}


def test_every_bad_cell_is_named_in_one_run(deck):
    rows = "".join(f"Card {n},{text},{text}\n" for n, text in enumerate(BAD_NUMBERS))
    faults = iter(deck.faults(f"name,copies,cost\n{rows}"))
    for row, (text, advice) in enumerate(BAD_NUMBERS.items(), 2):
        for column in "BC":
            fault = next(faults)
            assert f"cell {column}{row} has `{text}`" in fault.message
            assert advice in fault.hint
    assert next(faults, None) is None


@pytest.mark.parametrize("text", ["4,00", "1,000", "1/3/6", "1, 2-4", "1, 2.5", "1.5"])
def test_a_list_that_could_be_misread(deck, text):
    (fault,) = deck.faults(f"name;pays\nA;{text}\n", "pays: list of number")
    assert f"cell B2 has `{text}`" in fault.message


def test_lists_as_people_type_them(deck):
    table = 'name,pays\nA,"1,2,3"\nB,1; -2\nC,"4\n5"\nD,1 to 3\nE,-\nF,4.00\nG,"1, bonus"\n'
    rows = deck.read(table, "pays: list of number", more="setting bonus = 7")
    assert [row[2] for row in rows.values()] == [
        [1, 2, 3],
        [1, -2],
        [4, 5],
        [1, 2, 3],
        [],
        [4],
        [1, 7],
    ]
    assert deck.warnings == []


def test_formulas_that_name_a_setting_still_work(deck):
    table = "name,copies,cost\nA,size/2,size-4\nB,count(players),x\n"
    rows = deck.read(table, more="setting size = 6\nsetting x = 9")
    assert (rows, deck.warnings) == ({"a": ("A", 3, 2), "b": ("B", 2, 9)}, [])


def test_a_cost_may_count_its_goods(deck):
    table = 'name,price\nA,"ore, 2 * wood"\n'
    rules = deck.rules(table, "price: list of Good", more="choices Good: wood, ore")
    assert list(rules.new_game().evaluate("a.price")) == ["ore", "wood", "wood"]


def test_two_links_between_the_same_towns_are_numbered(deck):
    more = (
        "kind Town\nkind Road\nmap shire of Town:\n  | Ash | Oak |\nlinks roads of Road on shire\n"
    )
    more += "pieces Road:\n  | from | to |\n  | Ash | Oak |\n  | Ash | Oak |"
    game = deck.rules("name\nA\n", more=more).new_game()
    assert list(game.evaluate("roads")) == ["ash_to_oak", "ash_to_oak_2"]


def test_what_is_read_but_may_not_be_meant_gets_a_warning(deck):
    rows = deck.read("name;copies;cost;pays\nA;-;2*3;1,234\n", "cost: number; pays: list of number")
    assert (rows, deck.warnings) == ({"a": ("A", 1, 6, [1, 234])}, ["doubtful-cell"] * 3)


def test_a_table_in_the_rules_keeps_its_arithmetic_but_refuses_a_range(deck):
    table = "pieces Card in deck:\n  | name | cost |\n  | b | {} |"
    assert deck.read("name\n", more=table.format("6 / 2"))["b"] == ("b", 1, 3)
    assert "range" in deck.faults("name\n", more=table.format("2-4"))[0].hint


def test_marks_for_yes_and_no_and_a_dash_for_nothing(deck):
    marks = {"Y": True, "n": False, "x": True, "X": True, "-": False, "✓": True, "": False}
    table = "name,rare,cost,words\n" + "".join(f"c{n},{m},-,\n" for n, m in enumerate(marks))
    rows = deck.read(table, 'rare: yes/no; cost: number = 4; words: text = "none"')
    assert [row[2:] for row in rows.values()] == [(value, 4, "none") for value in marks.values()]


def test_every_gap_is_named_but_a_missing_column_only_once(deck):
    faults = deck.faults("name,cost\nA,\nB,-\n", "cost: number; worth: number")
    assert [fault.code for fault in faults] == ["missing-column", "blank-cell", "blank-cell"]
    assert "cell B3" in faults[2].hint


def test_line_breaks_and_quotations_survive(deck):
    table = 'name,words,cost\r\nA,"One:\r\nDraw, or\r\n""pass""",1\r\n'
    table += 'B,"Ho!" he cried,2\r\nC,6" gun,3\r\n'
    rows = deck.read(table, "words: text; cost: number")
    assert [row[2] for row in rows.values()] == [
        'One:\nDraw, or\n"pass"',
        '"Ho!" he cried',
        '6" gun',
    ]
    (fault,) = deck.faults(table.replace(",3", ",?"), "words: text; cost: number")
    assert (fault.line, "cell C4" in fault.message) == (6, True)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("ending", ["Land ho", '"Land ho', 'Land ho"'])
def test_an_open_quote_swallows_no_rows(deck, separator, ending):
    table = f'name,cost,words\nA,1,"Hold fast\nB,2,Cheap\nC,3,{ending}\nD,X,\n'
    faults = deck.faults(table.replace(",", separator), "cost: number; words: text")
    assert (faults[0].code, faults[0].line) == ("open-quote", 2)
    assert "cell B5" in faults[-1].message


def test_a_file_that_is_not_unicode_is_read_with_a_word_quoted(deck):
    table = "name,cost\nRaider,1\nLe Café d\u2019Or,2\n"
    (warning,) = deck.rules(table.encode("cp1252")).warnings
    assert ("`Café`" in warning.message, warning.line, warning.column) == (True, 3, 4)
    assert "UTF-8" in warning.hint and ".xlsx" in warning.hint
    (warning,) = deck.rules("name\nŁódź\n".encode("cp1250")).warnings
    assert "`£ódŸ`" in warning.message
    for quiet in (table.encode("utf-16"), table.replace("é", "e").encode("cp1252")):
        assert deck.rules(quiet).warnings == ()


@pytest.mark.parametrize("text", ["Maní", "À la\ní", "Œuf — 3 €", "ÿ"])
def test_windows_1252_is_never_taken_for_another_encoding(text):
    assert decode(text.encode("cp1252"), "file") == text


def test_utf_16_that_is_cut_off_is_refused(deck):
    assert deck.faults("name\nA\n".encode("utf-16")[:-1])[0].code == "not-text"
    (deck.folder / "cut.save").write_bytes("{}".encode("utf-16")[:-1])
    with pytest.raises(rulewright.SaveError, match="cut off"):
        rulewright.resume("cut.save")


@pytest.mark.parametrize("format_", ["md", "html"])
def test_line_breaks_reach_the_rulebook_and_markup_stays_text(deck, format_):
    rules = deck.rules('name,words\nA,"Choose one\n<b>Draw"\nB,Pass\n', "words: text")
    assert "Choose one<br>&lt;b&gt;Draw" in rulewright.print_sheet(rules, format=format_).text
