"""What a table's headings mean, which lines are pieces, and what those are called."""

import json

import pytest

import rulewright
from rulewright.dsl.formatting.formatter import formatted
from rulewright.dsl.source import Source

TWO = {"raider": ("Raider", 5, 1), "pedlar": ("Pedlar", 3, 2)}


@pytest.mark.parametrize(
    "headings",
    [
        *(f"{name},copies,cost" for name in ("Title", "Card", "Card Name", "cardName", "# Name")),
        *(f"name,{count},COST" for count in ("Qty", "Quantity", "Count", "Num", "@count", "Qty.")),
        "Title,My game\n\nTitle,Qty,Cost",
        "```csv\nTitle,Qty,Cost",
        "label,item-count,cost",
    ],
)
def test_usual_headings(deck, headings):
    assert deck.read(f"{headings}\nRaider,5,1\nPedlar,3,2\n") == TWO
    assert deck.warnings == []


def test_a_column_that_the_kind_declares_is_its_own(deck):
    rows = deck.read("Title,Count\nRaider,5\n", "title: text; count: number")
    assert rows == {"card_1": ("card 1", 1, "Raider", 5)}


def test_a_house_rule_s_attribute_does_not_take_the_game_s_copies(deck):
    deck.rules("Name,Count,Cost\nRaider,5,1\nPedlar,3,2\n")
    variant = "variant more of game\nadd attribute Card.count: number = 7"
    (deck.folder / "more.rules").write_text(variant)
    assert deck.rows_of(rulewright.load("more.rules"))["raider"] == ("Raider", 5, 1, 7)


def test_serial_numbers_and_a_second_count_are_not_copies(deck):
    rows = deck.read("Num,Name\n1,A\n2,B\n3,C\n4,D\n")
    assert ([row[1] for row in rows.values()], deck.warnings) == ([1] * 4, ["unknown-column"])
    assert deck.read("Num,Name,Qty,Cost\n9,Raider,5,1\n7,Pedlar,3,2\n") == TWO


def test_the_rules_can_say_what_any_heading_means(deck):
    clauses = ':\n  column "Karte" is name\n  column "Anzahl (2 Sp.)" is copies\n'
    clauses += '  column "€" is cost\n  ignore column "Cost", "Name"'
    table = "Name;Karte;Anzahl (2 Sp.);€;Cost\nx;Raider;5;1;9\ny;Pedlar;3;2;9\n"
    assert (deck.read(table, clauses=clauses), deck.warnings) == (TWO, [])
    (fault,) = deck.faults("name,Prize\nA,1\n", clauses=':\n  column "Price" is cost')
    assert (fault.line, fault.hint) == (7, "Did you mean `Prize`?")


def test_a_heading_may_be_an_attribute_s_label_or_its_name_in_another_style(deck):
    rows = deck.read(
        "name,Gold ($),hitPoints\nA,1,2\n", 'cost "Gold ($)": number; hit_points: number'
    )
    assert rows == {"a": ("A", 1, 1, 2)}


def test_any_text_is_a_name(deck):
    names = {
        "9-Pounder": "card_9_pounder",
        "10": "card_10",
        "Wind +1": "wind_plus_1",
        "Wind -1": "wind_minus_1",
        "Tide +1": "tide_1",
        "Ram+": "ram_plus",
        "Ram": "ram",
        "राजा रानी": "राजा_रानी",
        "रोज रन": "रोज_रन",
        "Deck": "card_deck",
        "Players": "card_players",
        "🎲": "card_1",
    }
    rows = deck.read("Name\n" + "\n".join(names))
    assert ({row[0]: name for name, row in rows.items()}, deck.warnings) == (names, [])


def test_rows_with_one_title(deck):
    table = "Name,Cost\nSailor,1\nSailor,2\nSailor 2,3\nSailor,1\n"
    assert deck.read(table) == {
        "sailor": ("Sailor", 2, 1),
        "sailor_3": ("Sailor", 1, 2),
        "sailor_2": ("Sailor 2", 1, 3),
    }
    assert deck.warnings == []
    deck.read(table, more="define crew = count(deck where it is sailor)")
    assert deck.warnings == ["namesakes"]


def test_a_variant_changes_rows_as_the_table_spells_them(deck):
    deck.rules("Name,Cost\nWind +1,1\nWind -1,2\n9-Pounder,3\n")
    (deck.folder / "dear.csv").write_text("Title,Cost\nWind -1,7\n9-Pounder,8\n")
    (deck.folder / "dear.rules").write_text(
        'variant dear of game\nchange pieces Card from "dear.csv"'
    )
    assert [row[2] for row in deck.rows_of(rulewright.load("dear.rules")).values()] == [1, 7, 8]


def test_rows_with_no_name_are_numbered_across_tables(deck):
    more = "pieces Card in deck:\n  | cost |\n  | 9 |"
    rows = deck.read("Cost;Qty\n1;2\n2;4\n", more=more)
    assert rows == {
        "card_1": ("card 1", 1, 9),
        "card_2": ("card 2", 2, 1),
        "card_3": ("card 3", 4, 2),
    }
    assert list(deck.read("Name,Cost\nA,1\n,2\n")) == ["a", "card_1"]
    assert deck.warnings == ["row-without-name"]


def test_a_cell_names_a_row_as_the_name_column_spells_it(deck):
    table = 'Name,Needs,Beats\nShip Yard,9-Pounder,"Wind -1, wind +1"\n9-Pounder,SHIP YARD,-\n'
    table += 'Wind +1,-,"Stop, Thief!"\nWind -1,ship_yard,\n"Stop, Thief!",Wind -1,Ship Yard\n'
    rows = deck.read(table, "needs: Card name; beats: list of Card name")
    assert [row[2:] for row in rows.values()] == [
        ("card_9_pounder", ["wind_minus_1", "wind_plus_1"]),
        ("ship_yard", []),
        (None, ["stop_thief"]),
        ("ship_yard", []),
        ("wind_minus_1", ["ship_yard"]),
    ]
    twice, unknown = deck.faults("Name,Needs\nCook,Cook\nCook,Cok\n", "needs: Card name")
    assert "`cook` or `cook_2`" in twice.hint
    assert unknown.hint == "No Card is called `Cok`. Did you mean `Cook`?"


@pytest.mark.parametrize(
    ("extra", "warnings"),
    [
        ("# starters,,", []),
        ("#Cook,2,2", []),
        ("```", []),
        ("Name,Qty,Cost", []),
        ("#1 Fan,2,2", ["comment-row"]),
        ("Total,8,", ["total-row"]),
        ("TOTAL:,99,", ["total-row"]),
        ("Total number of cards,8,3", ["total-row"]),
        (",8,", ["total-row"]),
        ("Sum,=SUM(B2:B3),", ["total-row"]),
    ],
)
def test_lines_that_are_no_pieces(deck, extra, warnings):
    assert deck.read(f"Name,Qty,Cost\nRaider,5,1\nPedlar,3,2\n{extra}\n") == TWO
    assert deck.warnings == warnings


def test_lines_that_only_look_like_comments_or_totals(deck):
    assert list(deck.read("#,Name\n#1,A\n#2,B\n# done\n")) == ["a", "b"]
    assert list(deck.read("Name,Qty\nA,1\nB,1\nTotal War,3\nC,5\n")) == ["a", "b", "total_war", "c"]
    assert deck.warnings == []
    assert "total" in deck.read("Name,Qty\nA,1\nTotal,3\nB,1\n")
    assert deck.warnings == ["total-row"]
    assert "monsters" in deck.read("Name,Qty,Cost\nMonsters,,\nOrc,2,1\n")
    assert deck.warnings == ["row-without-cells"]


def test_a_table_of_headings_alone_gets_a_warning(deck):
    assert [warning.code for warning in deck.rules("Name,Qty\n").warnings] == ["empty-table"]


def test_a_note_beside_the_table_is_left_out_but_a_stray_comma_is_refused(deck):
    assert deck.read("Name,Qty,Cost,,\nRaider,5,1,,too good?\nPedlar,3,2,,\n") == TWO
    assert deck.warnings == ["cell-without-heading"]
    assert [f.line for f in deck.faults("Name,Cost\nA,1\nB,1,2\n")] == [3]


def test_a_game_saved_by_the_first_release_keeps_the_pieces_that_it_had(deck):
    game = deck.rules("name,cost\nraider,1\n").new_game(seed=1)
    rulewright.save(game, "old.save")
    record = json.loads((deck.folder / "old.save").read_text())
    del record["tables"]
    record["sources"]["cards.csv"] = ["name,Qty,cost", "raider,5,2-4", "#pedlar,3,1", "Total,8,1"]
    record["chance"] = [["total", "raider", "pedlar"]]
    (deck.folder / "old.save").write_text(json.dumps(record))
    for _ in range(2):
        opened = rulewright.resume("old.save")
        assert opened.evaluate("[card.cost for card in deck]") == [1, -2, 1]
        rulewright.save(opened, "old.save")


def test_the_rules_can_use_a_name_with_vowel_signs(deck):
    rules = deck.rules("Name,Cost\nराजा रानी,4\n", more="define मूल्य = राजा_रानी.cost")
    assert rules.new_game().evaluate("मूल्य") == 4
    assert formatted(Source("", "define  मूल्य=राजा_रानी.cost\n")) == "define मूल्य = राजा_रानी.cost\n"
