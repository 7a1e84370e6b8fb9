"""From the lines of a look to a face, and its icons in the other sheets."""

import pytest
from PIL import Image
from printed import GAMES
from support import load, play_randomly, rules_from

import rulewright
from rulewright.codegen.english.figures import Figures
from rulewright.codegen.looks.catalogue import Looks
from rulewright.codegen.looks.colours import PALETTE
from rulewright.codegen.looks.model import Sign
from rulewright.codegen.wasm.module import write_module
from rulewright.dsl import icons, limits
from rulewright.dsl.formatting.formatter import formatted
from rulewright.dsl.source import Source
from rulewright.interpreter.game import compiled_game, game_state
from rulewright.lint import lint

COIN = "look coin:\n  icon: two-coins\n  colour: gold\n"


def looks_of(rules):
    return Looks(Figures(compiled_game(rules)))


def told(rules):
    return "\n".join(map(str, lint(rules, rules.players)))


@pytest.mark.parametrize("name", GAMES)
def test_every_bundled_game_has_a_sound_look(name):
    assert compiled_game(load(name)).ruleset.looks
    assert looks_of(load(name)).problems() == ()


def test_a_row_beats_its_choice_which_beats_its_kind(fair):
    looks = looks_of(
        fair("""
        look Card:
          color: Green
          icon: anchor
          size: 2.5 by 3.5 in
          bottom: cost, "{suit} {cost}"
        looks:
          | name  | colour | icon     |
          | moons | #00f   | Moon     |
          | yak   |        | two_coins |
        """)
    )
    drawn = [(face.colour, face.icon) for face in map(looks.face, ("ox", "yak", "zebra"))]
    green = PALETTE["green"]
    assert drawn == [(green, "anchor"), (green, "two-coins"), ("#0000ff", "moon")]
    zebra = looks.face("zebra")
    assert (zebra.width, zebra.height, zebra.facts) == (63.5, 88.9, ())
    assert [fact.text for fact in zebra.slots["bottom"]] == ["3", "moons 3"]


def test_a_table_of_looks_names_rows_by_their_titles(fair):
    cards = "pieces Card in deck:\n  | name |\n  | Wind +1 |\n  | Wind -1 |\n  | Wind -1 |\n"
    rules = fair("looks:\n  | Name | Icon |\n  | wind -1 | tornado |\n", cards)
    faces = map(looks_of(rules).face, compiled_game(rules).program.rows)
    assert [face.icon for face in faces] == ["", "tornado", "tornado"] and told(rules) == ""


def test_with_no_look_a_face_shows_every_fact_and_the_backs_betray_nothing(fair):
    looks = looks_of(fair())
    ox, zebra = looks.face("ox"), looks.face("zebra")
    assert ox.colour != zebra.colour and ox.back == zebra.back == looks.back("Card")
    assert [(fact.label, fact.text) for fact in (*zebra.slots["top left"], *zebra.facts)] == [
        *(("cost", "3"), ("suit", "moons"))
    ]


def test_variants_edit_looks_and_never_conflict_over_them():
    first = "variant one of deck_builder\nlook Crew:\n  colour: red\nremove look scout\n"
    second = "variant two of deck_builder\nlook Crew:\n  colour: blue\n"
    rules = rules_from("deck_builder", first, second + "replace look silk:\n  icon: anchor\n")
    looks = looks_of(rules)
    assert (looks.face("scout").colour, looks.face("scout").icon) == (PALETTE["blue"], "")
    assert [fact.name for fact in looks.face("scout").slots["bottom"]] == ["coins", "draws"]
    assert looks.face("silk").icon == "anchor" and looks.face("silk").colour != PALETTE["purple"]


def test_a_variant_may_take_away_what_a_look_shows(fair, tmp_path):
    fair("look Card:\n  top left: effect\n  pips: effect\nlook yak:\n  icon: bison\n")
    variant = tmp_path / "game" / "less.rules"
    variant.write_text("variant less of fair\nremove attribute Card.effect\nremove pieces yak\n")
    assert told(rulewright.load(variant)) == ""


def test_looks_never_reach_the_engines(fair):
    def module(rules):
        return write_module(game_state(rules.new_game(2, seed=1)).start.executable.table).text

    assert module(fair()) == module(fair("look Card:\n  size: mini\n  icon: anchor\n" + COIN))


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("colour: gren", "Did you mean `green`?"),
        ("icon: coin", "`crown-coin`"),
        ("shape: round", "`token`"),
        ("size: 2.5 by 3.5", "For inches"),
        ("size: large", "`large` is not a size"),
        ("top left: cots", "Did you mean `cost`?"),
        ('top left: "{cots}"', "Did you mean `cost`?"),
        ("pips: cots", "Did you mean `cost`?"),
        ("copies: lots", "`copies` takes a number"),
        ("picture: missing.png", "There is no file missing.png"),
    ],
)
def test_a_faulty_line_is_named_and_stops_a_kit_but_not_play(fair, line, said):
    rules = fair(f"look Card:\n  {line}\n")
    assert said in told(rules) and "fair.rules:23:" in told(rules)
    assert play_randomly(rules.new_game(seed=1)).over and looks_of(rules).face("ox").title == "Ox"
    with pytest.raises(rulewright.RulesError, match=r"fair\.rules:23:"):
        rulewright.print_sheet(rules, "kit", "pdf")


def test_a_look_for_nothing_draws_a_warning(fair):
    assert "Did you mean `zebra`?" in told(fair("look zebar:\n  colour: red\n"))


def test_the_formatter_keeps_a_value_as_typed():
    text = "look Card:\n  icon: two-coins\n  picture: art/a-1.png\n  bottom: a, b\n"
    assert formatted(Source("x", text.replace(", ", " ,").replace(": ", ":  "))) == text


class TestPictures:
    @pytest.fixture
    def refusal(self, fair, tmp_path):
        (tmp_path / "game").mkdir()
        Image.new("RGB", (9, 9)).save(tmp_path / "outside.png")

        def of(name):
            with pytest.raises(rulewright.RulesError) as caught:
                rulewright.print_sheet(fair(f'look ox:\n  picture: "{name}"\n'), "kit", "pdf")
            return caught.value.diagnostics[0].code

        return of

    def test_one_outside_the_folder_is_refused(self, refusal, tmp_path):
        (tmp_path / "game" / "link.png").symlink_to(tmp_path / "outside.png")
        names = ("../outside.png", tmp_path / "outside.png", "link.png")
        assert {*map(refusal, names)} == {"outside-folder"}

    def test_one_too_large_is_refused(self, refusal, tmp_path):
        Image.new("1", (5001, 5000)).save(tmp_path / "game" / "wide.png")
        (tmp_path / "game" / "heavy.png").write_bytes(bytes(limits.PICTURE_BYTES + 1))
        assert refusal("wide.png") == refusal("heavy.png") == "picture-too-large"

    def test_one_that_is_damaged_is_refused(self, refusal, tmp_path):
        whole = tmp_path / "game" / "whole.png"
        Image.effect_noise((99, 99), 50).save(whole)
        whole.with_name("half.png").write_bytes(whole.read_bytes()[:2000])
        whole.with_name("words.png").write_text("not a picture")
        whole.with_name("page.svg").write_text("<html></html>")
        assert {*map(refusal, ("half.png", "words.png", "page.svg"))} == {"unreadable-picture"}

    def test_a_saved_game_opens_without_them(self, fair, tmp_path):
        (tmp_path / "game").mkdir()
        Image.new("RGB", (2400, 1200)).save(picture := tmp_path / "game" / "ox.png")
        rules = fair('look ox:\n  picture: "{name}.png"\n')
        looks = looks_of(rules)
        assert len(looks.picture(looks.face("ox").picture).data) < 20_000
        rulewright.save(rules.new_game(seed=1), tmp_path / "game.save")
        picture.unlink()
        reopened = looks_of(rulewright.resume(tmp_path / "game.save").rules)
        assert (reopened.face("ox").picture, reopened.problems()) == ("", ())


class TestIconsInText:
    PROSE = COIN + "phase pay:\n  > Pay 2 {coins} at the {anchor}, not {2} or {no_such}.\n"
    PROSE += '  say "Have a {coin}."\n'

    def test_they_are_cut_out_of_a_text(self, fair):
        coin = Sign("coins", "two-coins", PALETTE["gold"])
        assert looks_of(fair(COIN)).runs("{2} {coins}{x y}") == ("{2} ", coin, "{x y}")

    def test_logs_and_markdown_have_the_words(self, fair):
        rules = fair(self.PROSE)
        assert "Have a coin." in [e.text for e in play_randomly(rules.new_game(seed=1)).log(1)]
        assert "Pay 2 coins at the anchor," in rulewright.print_sheet(rules).text
        assert ["{no_such}" in warning.message for warning in rules.warnings] == [True]

    def test_a_sheet_with_icons_credits_them_and_only_then(self, fair):
        page = rulewright.print_sheet(fair(self.PROSE), "summary", "html").text
        assert 'aria-label="coins"' in page and "{anchor}" not in page and icons.CREDIT in page
        assert icons.CREDIT not in rulewright.print_sheet(fair(), "scorepad", "html").text

    def test_the_summary_has_them_beside_words(self):
        page = rulewright.print_sheet(load("brethren"), "summary", "html").text
        assert "</svg>Galleon</td>" in page and "</svg>doubloons" in page

    def test_without_the_package_there_are_words_and_a_message(self, fair, monkeypatch):
        monkeypatch.setattr(icons, "bodies", dict)
        rules = fair(self.PROSE + "look Card:\n  icon: anchor\n")
        page = rulewright.print_sheet(rules, "summary", "html")
        assert "coins at the anchor," in page.text and "<svg" not in page.text
        for sheet in (page, rulewright.print_sheet(rules, "kit", "pdf")):
            assert [warning.message for warning in sheet.warnings] == [icons.MISSING]
