"""Shaped boards, as they are drawn for paper."""

import re
from itertools import combinations
from math import dist
from xml.etree import ElementTree

from support import load, rules_from

from rulewright.codegen.diagram.boards.places import opening_pictures, places_in
from rulewright.codegen.diagram.boards.svg import board_svg
from rulewright.codegen.diagram.boards.text import board_text
from rulewright.interpreter.game import game_state


def picture_of(rules):
    (picture,) = opening_pictures(game_state(rules.new_game(seed=1)).machine.executable).values()
    return picture


def test_hexagons_are_regular_and_share_a_side_with_just_their_neighbours():
    rules = rules_from("hex", settings={"size": 4})
    picture, game = picture_of(rules), rules.new_game(seed=1)
    outlines = {place.label: place.outline for place in places_in(picture)}
    for outline in outlines.values():
        points = [(x, y * picture.aspect) for x, y in outline]
        sides = [*map(dist, points, [*points[1:], points[0]])]
        assert len(sides) == 6
        assert max(sides) / min(sides) < 1.01
    pairs = combinations(outlines.values(), 2)
    touching = sum(len({*one} & {*other}) == 2 for one, other in pairs)
    assert 2 * touching == game.evaluate("sum(count(neighbours(cell)) for cell in board)")


def test_a_map_names_every_town_in_svg_and_in_text():
    picture = picture_of(load("route_builder"))
    words = set(ElementTree.fromstring(board_svg(picture)).itertext())
    for town in ("Ashby", "Dunn", "Firth", "Kirk"):
        assert town in words
        assert town in board_text(picture)


def test_markup_in_a_picture_is_only_words():
    variant = 'variant marked of hex\nadd picture extra:\n  draw board as "<b>&"\n'
    executable = game_state(rules_from("hex", variant).new_game(seed=1)).machine.executable
    svg = board_svg(opening_pictures(executable)["extra"])
    assert "<b>&" in ElementTree.fromstring(svg).itertext()


LONG_ROADS = """
    game roads for 2 players
    kind Town
    kind Road
    map shire of Town:
      | Western Marches | Middle Kingdom | Eastern Marches |
    links ways of Road on shire
    pieces Road:
      | name     | from            | to              |
      | high_way | Western Marches | Middle Kingdom  |
      | low_way  | Middle Kingdom  | Western Marches |
      | long_way | Western Marches | Eastern Marches |
    picture tolls:
      draw shire as "toll"
    define score(player: Player) = 0
    define winners = players
    phase play:
      set middle_kingdom.owner = p2
      p1 chooses way from ways
    """


def test_no_link_hides_behind_a_town_or_another_link():
    places = places_in(rules_from(LONG_ROADS).new_game().view(1).pictures["tolls"])
    assert len({(place.x, place.y) for place in places}) == 6


def test_a_town_shows_its_whole_name_its_text_and_its_owner():
    drawn = board_text(rules_from(LONG_ROADS).new_game().view(1).pictures["tolls"])
    assert re.search("Western Marches toll[ ·]*·[ ·]*Middle Kingdom toll 2 +Eastern Marches", drawn)
