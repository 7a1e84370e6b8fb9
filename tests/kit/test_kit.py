"""The kit, measured in the files that it makes."""

import io
import re
import shutil
import subprocess
from collections import Counter

import pytest
from kit.measuring import Box, kit, pages_of
from PIL import Image
from printed import text_of
from shell import status_of
from support import load, rules_from

import rulewright
from rulewright.codegen.printing.book import Book
from rulewright.codegen.printing.card_text import CardTexts
from rulewright.dsl import icons
from rulewright.interpreter.game import compiled_game

POKER = (63.5, 88.9)
OWN_BACKS = 'look Card:\n  back text: "Rear {name}"\n'


def faces(pages, size=POKER):
    """The words on each piece of that size."""
    boxes = ((page, box) for page in pages for box in page.filled(*size))
    return [" ".join(words.text for words in page.words_in(box)) for page, box in boxes]


def tenths(length):
    return round(round(length, 3), 1)


def names_on(pages):
    return Counter(name for face in faces(pages) for name in re.findall("Ox|Yak|Zebra", face))


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("deck_builder", {"Card": POKER}),
        ("tile_layer", {"Tile": (45, 45)}),
        ("brethren", {"Card": POKER, "Ship": (28, 28)}),
        ("treasure_island", {"Card": POKER, "Chest": (50, 50)}),
    ],
)
def test_a_bundled_kit_has_every_piece_at_its_size(name, sizes):
    rules = load(name)
    sheet = rulewright.print_sheet(rules, "kit", "pdf", backs="none")
    pages, kinds = pages_of(sheet), compiled_game(rules).graph(max(rules.players)).kinds
    assert not sheet.warnings
    assert {kind: len(faces(pages, size)) for kind, size in sizes.items()} == {
        kind: kinds[kind].count for kind in sizes
    }
    assert ["What to bring" in pages[0].text, "Player aid" in pages[1].text] == [True, True]
    assert "Score pad" in pages[2].text and icons.CREDIT in pages[-1].text


@pytest.mark.parametrize(
    ("backs", "paper", "bleed"),
    [
        ("long", "a4", 0),
        ("long", "a4", 3),
        ("short", "letter", 0),
        ("short", "a4", 3),
        ("fold", "letter", 2),
    ],
)
def test_each_back_lands_behind_its_front_the_right_way_up(fair, backs, paper, bleed):
    pages = kit(fair(OWN_BACKS), only="Card", backs=backs, paper=paper, bleed=bleed)
    size, matched = tuple(side + 2 * bleed for side in POKER), Counter()
    pairs = (
        zip(pages, pages, strict=True) if backs == "fold" else zip(*[iter(pages)] * 2, strict=True)
    )
    for front, back in pairs:
        for box in front.filled(*size):
            title = next((w for w in front.words_in(box) if w.text in ("Ox", "Yak", "Zebra")), None)
            if title is None:
                continue
            behind = Box(front.width - box.right, box.top, front.width - box.left, box.bottom)
            up = (-title.up[0], title.up[1])
            if backs == "short":
                behind = Box(box.left, front.height - box.bottom, box.right, front.height - box.top)
                up = (title.up[0], -title.up[1])
            assert any(behind == pytest.approx(other, abs=0.02) for other in back.filled(*size))
            assert [(w.text, w.up) for w in back.words_in(behind)] == [
                (f"Rear {title.text.lower()}", up)
            ]
            assert 4.9 < box.left < box.right < front.width - 4.9
            assert 4.9 < box.top < box.bottom < front.height - 4.9
            matched[title.text] += 1
    assert matched == {"Ox": 5, "Yak": 4, "Zebra": 2}


@pytest.mark.parametrize("bleed", [0, 3])
def test_cut_marks_stand_at_the_true_edges(fair, bleed):
    page, *_ = kit(fair(), only="Card", bleed=bleed)
    upright = {tenths(box.left) for box in page.strokes if box.size == (0, 3)}
    level = {tenths(box.top) for box in page.strokes if box.size == (3, 0)}
    boxes = page.filled(*(side + 2 * bleed for side in POKER))
    across = {tenths(x) for box in boxes for x in (box.left + bleed, box.right - bleed)}
    down = {tenths(y) for box in boxes for y in (box.top + bleed, box.bottom - bleed)}
    assert len(boxes) == (8 if bleed else 9)
    assert (upright, level) == (across, down)


@pytest.mark.parametrize("more", ["", "state Player.gold: number = 0\n"])
def test_the_two_sided_pages_start_on_a_front_as_the_cover_says(fair, more):
    pages = kit(fair(more))
    first, last = map(int, re.search(r"pages (\d+) to (\d+) on both", pages[0].text).groups())
    assert (first % 2, last) == (1, len(pages))
    assert names_on(pages[first - 1 :: 2]) == {"Ox": 5, "Yak": 4, "Zebra": 2} == names_on(pages)


def test_a_board_is_tiled_at_its_true_size_with_overlap():
    pages = kit(load("treasure_island"), only="boards", players=4)
    assert len(pages) == 2 and "column 2 of 2" in pages[1].text
    squares = [page.filled(22, 22) for page in pages]
    on_board = len(compiled_game(load("treasure_island")).graph(4).boards["isle"].places)
    shared = sum(map(len, squares)) - on_board
    assert shared == 8  # column F, but for its lake
    frames = [max(page.strokes, key=lambda box: box.size[0] * box.size[1]) for page in pages]
    assert sum(frame.size[0] for frame in frames) - 10 == pytest.approx(11 * 22 + 18, abs=0.2)


def test_a_board_of_endless_pages_is_refused():
    rules = rules_from("hex", "variant vast of hex\nlook Cell:\n  size: 1000\n")
    with pytest.raises(rulewright.RulesError, match="over 500 pages"):
        kit(rules)


def test_copies_for_more_players_say_so(fair):
    cards = "pieces Card in deck:\n  | name | copies |\n  | ox | 2 * count(players) |\n"
    assert Counter(faces(kit(fair(cards=cards), only="ox", backs="none"))) == {
        "Ox O Suit: suns": 4,
        "Ox O Suit: suns 3 players": 2,
    }


def test_mats_and_the_list_of_what_to_bring_follow_the_rules(fair):
    cover, *pages = kit(
        fair("""
        add to kind Player:
          state gold: number = 0
          zone stall: Card
        phase luck:
          add roll(6) + roll(6) to p1.gold
          add sum(roll(8) for n in 1 to 3) to p2.gold
        look deck:
          bring: "a hat to draw from"
        """)
    )
    for need in ("2 dice with 6 sides", "3 dice with 8 sides", "A hat to draw from", "markers"):
        assert need in " ".join(cover.text.split())
    mats = " ".join(page.text for page in pages if "Player mats" in page.text)
    assert [mats.count(word) for word in ("Stall", "Gold", "Hand", "Green")] == [3, 3, 0, 1]


def test_the_score_pad_has_a_row_for_each_round(fair):
    text = rulewright.print_sheet(fair('rounds deal "Deal" until deal is 3\n'), "scorepad").text
    assert re.findall(r"(?m)^\| (\w+ ?\d*) \|", text)[:5] == [
        *("Player", "Deal 1", "Deal 2", "Deal 3", "Total")
    ]


def test_low_ink_leaves_the_paper_white(fair):
    def inked(**options):
        fills = (fill for page in kit(fair(), **options) for fill in page.fills)
        return sum(box.size[0] * box.size[1] for box, colour in fills if min(colour) < 1)

    assert inked(low_ink=True) < inked() / 20


class TestText:
    def test_it_is_all_that_the_rules_do_with_the_card(self, fair):
        rules = fair("""
        event played(card: Card)
        ability ox.played:
          > Moo loudly.
          shuffle deck
        trigger stampede after turn when any(player.hand where it is ox):
          move player.hand to deck
        forbid turn.card as shy when it.suit is moons
        modifier stripes of score(player) = score + count(player.hand where it.cost is 3)
        """)
        ox, yak, zebra = (text_of(CardTexts(Book(rules)).of(row)) for row in ("ox", "yak", "zebra"))
        assert "Moo loudly." in ox and "Stampede" in ox and "Shy" not in ox and yak == ""
        assert "Shy. " in zebra and "may not choose" in zebra and "Stripes" in zebra

    def test_a_token_too_small_for_it_gets_a_reference_card(self, fair):
        rule = f"forbid turn.card as shy when it is ox\n  > {'Oxen are shy. ' * 20}\n"
        sheet = rulewright.print_sheet(
            fair(rule + "look ox:\n  shape: token\n"), "kit", "pdf", only="ox"
        )
        (reference,) = faces(pages_of(sheet))
        assert reference.count("Oxen") == 20 and "Reference" in reference and not sheet.warnings

    def test_a_rule_that_only_cards_run_is_not_lost(self):
        rules = load("deck_builder")
        assert "Discard a card, unless" in text_of(CardTexts(Book(rules)).of("inspector"))
        aid = rulewright.print_sheet(rules, "kit").text.partition("## Score pad")[0]
        assert "Discard a card, unless" in aid

    def test_a_piece_has_only_its_own_options(self):
        texts = CardTexts(Book(load("treasure_island")))
        assert "Either cannon can steal" in text_of(texts.of("purple_cannon"))
        assert "A Gold Cannon can" not in text_of(texts.of("purple_cannon"))
        assert "one more for each Jolly Roger" in text_of(texts.of("jolly_roger"))

    @pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
    def test_it_shrinks_and_never_crosses_an_edge(self, fair):
        cards = f"""
        pieces Card in deck:
          | name | label | cost | effect |
          | ox | {"Very long name " * 9} | 2000000000 | {"Some words. " * 120}End. |
          | yak | {"W" * 60} | 1 | {"M" * 300} |
          | zebra | Zebra | 1 | {"Far too many words. " * 900}End. |
        """
        sheet = rulewright.print_sheet(fair(cards=cards), "kit", "pdf", only="Card", backs="none")
        assert ["on “Zebra”, so" in warning.message for warning in sheet.warnings] == [True]
        (page,) = pages_of(sheet)
        assert page.text.count("End.") == 1 and page.text.count("M") == 300
        found = subprocess.check_output(["pdftotext", "-bbox", "-", "-"], input=sheet.data).decode()
        corners = re.findall(r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">', found)
        words = [Box(*(float(edge) * 25.4 / 72 for edge in box)) for box in corners]
        inside = [Box(a + 2, b + 2, c - 2, d - 2) for a, b, c, d in page.filled(*POKER)]
        for word in (word for word in words if word.top > inside[0].top - 6):
            assert any(box.holds(*word[:2]) and box.holds(*word[2:]) for box in inside)


class TestOnlyAndSince:
    def test_only_takes_a_kind_or_a_row_however_it_is_typed(self, fair):
        assert names_on(kit(fair(), only=["cards"])) == {"Ox": 5, "Yak": 4, "Zebra": 2}
        assert names_on(kit(fair(), only=["Yak", "zebra"])) == {"Yak": 4, "Zebra": 2}
        with pytest.raises(ValueError, match="Did you mean `Card`"):
            kit(fair(), only="Crad")

    def test_since_has_what_is_new_changed_or_more(self, fair):
        cards = """
        pieces Card in deck:
          | name  | copies | cost | suit  |
          | zebra | 2      | 3    | moons |
          | ox    | 7      | 1    | suns  |
          | yak   | 3      | 9    | suns  |
        """
        pages = kit(fair(cards=cards), since=fair(name="old"))
        assert names_on(pages) == {"Ox": 2, "Yak": 3}
        assert re.search(r"take out\s+4\s*\S\s*Yak", pages[0].text)

    def test_since_sees_a_new_rule_about_a_card(self, fair):
        new = fair("forbid turn.card as shy when it is yak\n")
        assert names_on(kit(new, since=fair(name="old"))) == {"Yak": 4}

    def test_since_the_same_rules_there_is_nothing(self):
        (page,) = kit(load("treasure_island"), since=load("treasure_island"))
        assert "Nothing has to be cut out again." in page.text

    def test_they_are_for_a_kit_alone(self, capsys):
        assert status_of("rulewright print pig --only Card") == 2
        assert "--sheet kit" in capsys.readouterr().err


class TestFolder:
    def test_it_has_faces_and_sheets_for_tabletop_simulator(self, fair, tmp_path, monkeypatch):
        cards = "pieces Card in deck:\n  | name | copies |\n  | ox | 68 |\n  | yak | 3 |\n"
        looks = (
            "looks:\n  | name | colour | back colour |\n  | Card | #f00 | #00f |\n  | yak | #0f0 |"
        )
        fair(looks, cards)
        monkeypatch.chdir(tmp_path)
        assert status_of("rulewright print game/fair.rules --sheet kit --bleed 3 -o out") == 0
        assert Image.open("out/faces/ox.png").size == (821, 1121)
        notes = (tmp_path / "out" / "README.txt").read_text(encoding="utf-8")
        sheets = re.findall(r"Face: (\S+) .*Width: (\d+)  Height: (\d+)  Number: (\d+)", notes)
        assert [sheet[1:] for sheet in sheets] == [("10", "7", "69"), ("2", "2", "2")]
        sheet = Image.open(tmp_path / "out" / sheets[0][0])
        assert sheet.mode == "RGB" and max(sheet.size) <= 4096
        width, height = sheet.width / 10, sheet.height / 7
        assert width / height == pytest.approx(63.5 / 88.9, abs=0.005)
        cells = [sheet.getpixel((at % 10 * width + 9, at // 10 * height + 9)) for at in range(70)]
        assert cells == [(255, 0, 0)] * 68 + [(0, 255, 0), (0, 0, 255)]

    def test_a_picture_can_fill_a_face(self, fair, tmp_path):
        (tmp_path / "game").mkdir()
        Image.new("L", (500, 700), 77).save(tmp_path / "game" / "ox.png")
        rules = fair("look ox:\n  picture: ox.png\n  hide: all\n")
        files = rulewright.print_sheet(rules, "kit", "png", only="ox").files
        face = Image.open(io.BytesIO(files["faces/ox.png"])).convert("L").crop((1, 1, 748, 1048))
        assert face.getextrema() == (77, 77)
