"""What each sheet holds, and how it lies on the page."""

import re

import pytest
from printed import EXPANSIONS, GAMES, markdown, pdf_pages
from support import load, long_for, rules_from

import rulewright
from rulewright.sheets import FORMATS, SHEETS

MARKUP = re.compile(r'(?s)```.*?```|<a id="[^"]*"></a>|\]\(#[^)]*\)')
RAW = re.compile(r"[^\W\d_]\\?_\w|\b[a-z]\w+\.(?!it\b|net\b)[a-z]\w|\w\(|[{}]|[a-z] None\b")
POINTS_IN_A_MILLIMETRE = 72 / 25.4


def is_empty_section(heading, following):
    level, next_level = (len(line) - len(line.lstrip("#")) for line in (heading, following))
    return 0 < next_level <= level


@pytest.mark.parametrize("name", long_for([*GAMES, *EXPANSIONS], *EXPANSIONS))
def test_every_sheet_of_every_game_is_finished_text(name):
    rules = load(name)
    for sheet in SHEETS:
        text = markdown(rules, sheet)
        lines = [line for line in MARKUP.sub("", text).splitlines() if line]
        assert not [line for line in lines if RAW.search(line)]
        pairs = zip(lines, [*lines[1:], "## "], strict=True)
        assert not [heading for heading, after in pairs if is_empty_section(heading, after)]
        anchors = set(re.findall(r'<a id="([^"]*)"', text))
        assert set(re.findall(r"\]\(#([^)]*)\)", text)) <= anchors
        assert ("reconstruction" in " ".join(lines[:5])) == (rules.name == "plunder")
    assert len(pdf_pages(rules, "summary")) <= (4 if name in ("pirates", *EXPANSIONS) else 2)


@pytest.mark.parametrize("players", [None, 4])
@pytest.mark.parametrize("name", ["brethren", "libertalia", "treasure_island"])
def test_all_but_what_the_cards_say_fits_one_page(name, players):
    first, *rest = (
        page.extract_text() for page in pdf_pages(load(name), "summary", players=players)
    )
    assert "Scoring" in first
    assert [text.split()[0] for text in rest] == ["Reference"] * (name == "libertalia")


def test_the_aid_follows_the_order_of_play_and_says_what_is_in_the_box():
    text = markdown(load("brethren"), "summary", players=4)
    assert re.findall(r"(?m)^##+ (.*)", text) == [
        *("Aim", "Components", "Set-up", "Play", "A turn", "Reckon a board", "Ending"),
        *("Award the booty and the loot", "Scoring"),
    ]
    assert "| Schooner | 9 | 2 |" in text and "can play" not in text


@pytest.mark.parametrize("name", long_for(["brethren", "libertalia", "pirates"], "pirates"))
def test_worked_examples_fill_at_most_a_fifth_of_the_rulebook(name):
    lines = markdown(load(name)).splitlines()
    examples = sum(len(line) for line in lines if "**Example:" in line)
    assert 0 < examples <= sum(map(len, lines)) / 5


def test_an_example_stands_under_the_rule_that_it_shows():
    text = markdown(load("brethren"))
    section = text.partition("### Award the booty and the loot")[2].partition("## Scoring")[0]
    assert "Example: if nobody has a chest" in section


def test_the_flow_picture_has_a_call_before_the_step_that_follows_it():
    drawn = rulewright.draw_graph(load("euchre"), "svg").text
    assert drawn.index("Play a trick") < drawn.index(">Scoring")


def test_a_pdf_warns_of_letters_that_no_font_has():
    rules = rules_from("pig", 'variant v "Old \U0010fffd" of pig\nset goal = 9\n')
    (warning,) = rulewright.print_sheet(rules, "summary", "pdf").warnings
    assert "font" in warning.message
    assert not rulewright.print_sheet(rules, "summary", "html").warnings


def test_the_rulebook_has_its_chapters_in_order():
    assert re.findall(r"(?m)^## (.*)", markdown(load("brethren"))) == [
        *("Contents", "Aim", "Components", "Set-up", "The course of the game", "Play"),
        *("Ending", "Scoring", "Terms", "Assumptions", "Credits"),
    ]


@pytest.mark.parametrize(("paper", "width"), [("a4", 210), ("letter", 216)])
def test_the_contents_give_true_page_numbers(paper, width):
    pages = pdf_pages(load("hearts"), paper=paper)
    texts = [page.extract_text() for page in pages]
    assert round(float(pages[0].mediabox.width) / POINTS_IN_A_MILLIMETRE) == width
    for title in ("Components", "Scoring", "Credits"):
        number = int(re.search(rf"{title}[ .]+(\d+)", texts[0])[1])
        assert title in texts[number - 1].splitlines()
    assert f"{len(pages)} of {len(pages)}" in texts[-1]


def test_a_number_of_players_leaves_out_the_others():
    for_all, for_five = (markdown(load("brethren"), "summary", players=n) for n in (None, 5))
    assert "a purse of 4 doubloons (3 with 5 or 6 players)" in for_all
    assert "a purse of 3 doubloons." in for_five and "6 players" not in for_five


@pytest.mark.parametrize("sheet", ["rulebook", "summary"])
def test_house_rules_are_marked_without_colour(sheet):
    text = " ".join(page.extract_text() for page in pdf_pages(load("crossfire"), sheet))
    marked = set(re.findall(r"◆\s*(\w+)", text))
    assert {"Cannons", "Insurance", "Attack"} <= marked and "Muskets" not in marked
    assert "◆" not in markdown(load("brethren"), sheet)


def test_the_changes_sheet_has_only_what_changed():
    (page,) = pdf_pages(load("crossfire"), "changes")
    text = " ".join(page.extract_text().split())
    assert "Crossfire Cannons no longer cancel out" in text
    assert "If there is exactly one cannon" in text and "Each cannon fires in turn" in text
    assert "musket" not in text


def test_cards_are_cut_out_only_for_what_the_box_lacks():
    rules = rules_from(
        "hearts",
        """
        variant jokers "Jokers" of hearts
        add pieces Card in deck:
          | name  | copies | suit  | rank |
          | joker | 4      | clubs | 1    |
        """,
    )
    *_, cut_outs = pdf_pages(rules, "cards")
    corners = []
    cut_outs.extract_text(visitor_text=lambda text, at, *_: corners.append((text, at[4], at[5])))
    jokers = [(x, y) for text, x, y in corners if text.strip() == "Joker"]
    across, down = jokers[1][0] - jokers[0][0], abs(jokers[3][1] - jokers[0][1])
    assert [round(size / POINTS_IN_A_MILLIMETRE, 1) for size in (across, down)] == [63.5, 88.9]
    assert len(jokers) == 4 and "Queen" not in cut_outs.extract_text()


def test_the_score_pad_has_a_row_for_each_part_and_a_column_for_each_player():
    rules = rules_from("brethren", 'variant v of brethren\nadd part score.luck "Luck" = 1\n')
    rows = re.findall(r"(?m)^\|.*", markdown(rules, "scorepad", players=4))[:7]
    assert [row.split("|")[1].strip(" ◆") for row in rows] == [
        *("Player", "---", "Treasure", "Purse", "Awards", "Luck", "Total"),
    ]
    assert {row.count("|") for row in rows} == {6}


def test_an_example_prints_what_really_happens_and_is_left_out_once_broken():
    example = """
        variant v of pig
        example rolls "Two rolls" for 2 players:
          dice show 3, 5
          answer p1 with roll, roll, hold
          do turn(p1)
          expect p1.banked > 0
        """
    bonus = "variant bonus of pig\ntrigger tip after turn:\n  add {} to player.banked\n"

    def told(*variants):
        sheet = rulewright.print_sheet(rules_from("pig", example, *variants))
        return sheet.text.partition("two rolls")[2], [w.message for w in sheet.warnings]

    assert "has 8" in told()[0] and told()[1] == []
    assert "to 49" in told(bonus.format(41))[0]
    text, warnings = told(bonus.format(-8))
    assert text == "" and any("`rolls`" in warning for warning in warnings)


@pytest.mark.parametrize("format_", FORMATS)
def test_output_is_the_same_every_time(format_):
    one, other = (rulewright.load("hearts", ["no_passing"]) for _ in range(2))
    assert rulewright.print_sheet(one, format=format_) == rulewright.print_sheet(
        other, format=format_
    )


def test_a_page_of_html_needs_no_other_file():
    page = rulewright.print_sheet(load("treasure_island"), format="html").text
    assert "<svg" in page and not re.search(r'<script|<link|src=|url\((?!#)|href="(?!#)', page)


def test_an_instead_of_says_what_stays_and_a_shared_edit_credits_both():
    first = """
        variant first "First" of brethren
        trigger skim after sink: add 1 to loot
        replace step turn.draw: move top(deck, 2) to player.hand
        """
    second = """
        variant second "Second" of brethren
        trigger rescue instead of sink when ship is galleon:
          > A galleon goes home.
          move ship to ship.owner.reserve
        move step turn.draw before play_ship
        """
    text = markdown(rules_from("brethren", first, second), "changes").partition("## Second")[2]
    assert "Otherwise, it is as it was." in text and "Skim" not in text
    assert "This includes the change made by First." in text


def test_the_set_up_and_the_aid_have_the_pieces_that_a_house_rule_adds():
    table = "  | name | copies | sort  |\n  | rum  | 4      | chest |\n"
    rules = rules_from("brethren", f"variant v of brethren\nadd pieces Card in deck:\n{table}")
    set_up = markdown(rules).partition("## Set-up")[2].partition("## The course")[0]
    assert "**Rum (card).** How many: 4. Starts in the deck." in set_up
    assert "◆ Rum | 4 |" in markdown(rules, "summary")
