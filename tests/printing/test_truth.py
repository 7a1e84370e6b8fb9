"""When a variant changes what a sentence rests on, the sentence never stands unmarked."""

import re

import pytest
from printed import markdown, pdf_pages
from support import load, long_for, rules_from


def sheet(game, edit, name="summary", players=4, **options):
    rules = rules_from(game, f'variant mine "Mine" of {game}\n{edit}\n')
    return markdown(rules, name, players=players, **options).replace("**", "")


def line_with(text, words):
    (line,) = [line for line in text.splitlines() if words in line]
    return line


CORRECTED = {
    "the opening value of a state": (
        "brethren",
        "replace state Player.purse: number = 8",
        "a purse of 4 doubloons",
        "starts at 8",
    ),
    "a state that a loop starts from": (
        "brethren",
        "replace state opener: Player = last(players), quiet",
        "The youngest player takes the first seat",
        "last",
    ),
    "who sees a zone": (
        "brethren",
        "replace zone Player.hand: Card, seen by everyone",
        "who keeps them secret",
        "Everyone may look at your hand",
    ),
    "a define": (
        "brethren",
        "replace define strength(board: Board, player: Player) = count(fleet(board, player))",
        "counted in sails",
        "number of ships",
    ),
    "a define that becomes a constant": (
        "treasure_island",
        "replace define can_enter(player: Player, square: Square) = yes",
        "It must be an anchorage",
        "always",
    ),
    "a define in a called rule": (
        "libertalia",
        "replace define stands_left(card: Character, other: Character) = card.rank > other.rank",
        "the lowest on the left",
        "rank",
    ),
    "a modifier": (
        "pirates",
        "modifier longer of range_of(ship, cannon) = range_of * 2",
        "at any enemies in range",
        "doubled",
    ),
    "a setting that a define reads": (
        "treasure_island",
        "set steal_new_types = yes",
        "Either cannon can steal",
        "does not own: yes",
    ),
    "a rule with no words of its own": (
        "brethren",
        "replace rule divide(doubloons: number, takers: list of Player):\n"
        "  for player in takers: add doubloons to player.awards",
        "is divided equally",
        "“Divide”",
    ),
    "the order of steps": (
        "brethren",
        "move step reckoning.muskets before cannons",
        "a cannon has just hit",
        "before “Cannons”",
    ),
    "who wins": (
        "brethren",
        "replace define winners = players with lowest score(it)",
        "Gather the largest hoard",
        "lowest",
    ),
    "how often the game is played": (
        "hearts",
        "rounds deal until deal is 3",
        "This is one deal",
        "several deals",
    ),
}


@pytest.mark.parametrize("kind", CORRECTED)
def test_the_correction_stands_beside_the_prose(kind):
    game, edit, prose, truth = CORRECTED[kind]
    line = line_with(sheet(game, edit), prose)
    told, _, correction = line.partition("◆ But now:")
    assert "◆" in told and truth in correction


def test_who_wins_is_marked_but_does_not_tell_a_change_of_score_again():
    text = sheet("goofspiel", "modifier bonus of score(player) = score + count(player.won)")
    scoring = text.partition("Scoring")[2]
    assert scoring.count("1 point for each prize") == 1
    assert "◆" in line_with(scoring, "The highest total wins")


OUSTED = {
    "a trigger that carries out an ability": (
        "libertalia",
        "remove trigger empty_handed",
        "The Cabin Boy takes no loot",
    ),
    "the step that gave it a name": (
        "brethren",
        "replace step award_chests.count_chests:\n"
        "  let leaders = players with lowest chests(it)\n"
        "  let seconds = players - leaders with lowest chests(it)",
        "more chests than anyone else",
    ),
    "the length of a list": (
        "libertalia",
        "change pieces Character:\n  | name | payouts |\n  | merchant | 1, 4, 9, 16 |",
        "One, two and three tokens",
    ),
    "logic under prose that was copied along": (
        "brethren",
        'replace rule turn(player: Player, round: number):\n  step draw "Draw a card":\n'
        "    > Draw the top card of the deck. Once the deck has run out, play on without drawing.\n"
        "    move top(deck, 2) to player.hand",
        "Draw the top card of the deck",
    ),
}


@pytest.mark.parametrize("kind", OUSTED)
def test_prose_that_cannot_be_corrected_gives_way(kind):
    game, edit, prose = OUSTED[kind]
    assert prose in markdown(load(game), "summary", players=4)
    assert prose not in sheet(game, edit)


def test_a_correction_stays_away_from_prose_that_is_still_true():
    text = sheet("brethren", "move step reckoning.muskets before cannons")
    assert "◆" not in line_with(text, "If just one fleet is left")
    text = sheet("brethren", "replace state opener: Player = last(players), quiet")
    assert "◆" not in line_with(text, "Put the Port Royal board in the middle")


def test_an_assumption_is_prose_too():
    text = sheet("treasure_island", "set type_limit = 2", "rulebook")
    assert "◆ But now" in line_with(text, "The limit on types is 8")


def test_a_new_state_says_what_it_starts_as():
    edit = "add to kind Player:\n  state rum: number = 3\n"
    edit += "trigger drink after turn when player.rum > 0: subtract 1 from player.rum"
    for name in ("summary", "changes"):
        assert "You start with 3 rum." in sheet("brethren", edit, name)


def test_a_bare_mark_of_prose_hides_nothing_of_a_variant():
    edit = "trigger tax after turn:\n  >\n  subtract 1 from player.awards"
    for name in ("summary", "changes"):
        assert re.search(r"1 doubloon from your awards", sheet("brethren", edit, name))


def test_the_changes_sheet_says_what_a_rule_without_prose_used_to_do():
    edit = CORRECTED["a rule with no words of its own"][1]
    was = sheet("brethren", edit, "changes").partition("Was:")[2].partition("Now:")[0]
    assert "divided" in was and "Nothing happens" not in was


def test_what_is_removed_is_said_to_be():
    for edit, told in [
        ("remove step turn.draw", "The step “Draw a card” is left out."),
        ("remove pieces coins_4", "Leave out every 4 doubloons."),
        ("remove part score.purse", "“Purse” is left out."),
    ]:
        lines = [line for line in sheet("brethren", edit).splitlines() if told in line]
        assert lines and all("◆" in line for line in lines)


def test_a_trigger_taken_off_a_rule_that_prints_nothing_is_said_to_be():
    text = sheet("sealed_deck", "remove trigger back_for_hire")
    assert "◆" in line_with(text, "“Back for hire”")


def test_no_rule_is_cut_to_make_the_aid_fit():
    rules = rules_from("pirates", f"variant v of pirates\n{CORRECTED['a modifier'][1]}\n")
    text = " ".join(" ".join(p.extract_text() for p in pdf_pages(rules, "summary")).split())
    assert "A roll above the cannon's rank hits" in text


def test_a_number_of_players_decides_whether_a_piece_and_its_rules_are_in():
    two, four = (markdown(load("libertalia"), "summary", players=n) for n in (2, 4))
    rules = [
        "Midshipman stands on the island",
        "never discarded",
        "Midshipman ties",
        "losing a token",
    ]
    assert [rule for rule in rules if rule not in two] == []
    assert [rule for rule in rules if rule in four] == []


def test_an_expansion_corrects_the_prose_of_its_game():
    text = markdown(load("commodore"), "summary", players=4)
    assert "total Cargo of the beaten fleet" in line_with(text, "Its number is how much cargo")
    assert "Black may hold 1 more" in line_with(text, "You cannot Travel with a full hand")
    assert "first two steps" not in text
    assert "under Terms" in line_with(text, "Unless someone got away")
    assert "Red has +1 Cannon" in text.partition("## Terms")[2]


def test_literal_sheets_have_the_logic_in_place_of_the_prose():
    edit = "trigger gift after turn:\n  > Everyone is poorer.\n  add 3 to player.banked"
    assert "Everyone is poorer" in sheet("pig", edit)
    literal = sheet("pig", edit, literal=True)
    assert "Everyone is poorer" not in literal and "3" in line_with(literal, "Gift")


def test_pieces_with_no_ability_are_in_a_table_beside_those_that_have_one():
    text = markdown(load("deck_builder"), "summary")
    assert "| Silk |" in text and "| Crier" not in text and "**Crier (" in text


def test_rounds_teams_reactions_and_boards_are_on_the_aid():
    def aid(name):
        return markdown(load(name), "summary").replace("**", "")

    assert "Otherwise, play another deal." in aid("to_100")
    assert "Team “North and South”. Player 1 and player 3." in aid("euchre")
    assert "Watchdog (in answer). Show a watchdog" in aid("deck_builder")
    assert "Everyone but you may look at your hand." in aid("hint_game")
    assert "Ashby" in aid("route_builder").partition("```")[2]


def test_goods_say_who_starts_with_them():
    edit = "replace state Player.goods: number for each Good = 2"
    assert "Each player starts with 2 of each good." in sheet("hex_trader", edit)


LAID_OVER_AN_EXPANSION = {
    "commodore: remove modifier fleet_crew": "does not apply",
    "commodore: remove step turn.resolve_encounter": "The step “Encounter” is left out.",
    "sealed_deck: remove step setup.place_homes": "The step “Place homes” is left out.",
    "sealed_deck: move step setup.place_islands after first_player": "Place islands.",
}


@pytest.mark.parametrize(
    "case", long_for(LAID_OVER_AN_EXPANSION, *list(LAID_OVER_AN_EXPANSION)[1:3])
)
def test_an_edit_of_what_an_expansion_wrote_is_marked_and_told(case):
    game, _, edit = case.partition(": ")
    rules = rules_from(game, f'variant mine "Mine" of {game}\n{edit}\n')
    aid, changes = (markdown(rules, name, players=3) for name in ("summary", "changes"))
    marked = [line for line in aid.splitlines() if "(house rule: Mine)" in line]
    assert any(LAID_OVER_AN_EXPANSION[case] in line for line in marked)
    assert "Was:" in changes.partition("## Mine")[2] or "move" in edit
    assert "Now:" in changes.partition("## Mine")[2]


def test_a_house_rule_that_puts_a_figure_back_says_so():
    rules = rules_from("rich_port", 'variant mine "Mine" of rich_port\nset booty = 4\n')
    told = markdown(rules, "changes").replace("**", "").partition("## Mine")[2]
    assert re.search(r"Was:\s+8\s+Now:\s+4", told)


def test_a_cell_that_nothing_reads_is_said_to_change_nothing():
    table = "change pieces Loot:\n  | name | {} |\n  | relic | 5 |"
    told = "No rule uses “doubloons gained” on the relic"
    for name in ("summary", "changes"):
        assert told in sheet("libertalia", table.format("gain"), name)
    assert "No rule uses" not in sheet("libertalia", table.format("cost"), "changes")


def test_the_aid_counts_what_is_in_the_box_and_nothing_else():
    text = markdown(load("libertalia"), "summary", players=4).replace("**", "")
    assert "Map (10 in all)." in text and "Scout (rank 1)." in text
    assert "spaces" not in line_with(text, "You need") and "Midshipman" not in text
    assert "The Cabin Boy (exception)." in text
    assert "40 corners" not in markdown(load("hex_trader")).replace("**", "")


def test_a_setting_that_a_variant_stops_reading_is_not_among_the_numbers():
    assert "| Doubloons at the start | 4 |" in markdown(load("brethren"), players=4)
    text = sheet("brethren", "replace state Player.purse: number = 8", "rulebook")
    assert "Doubloons at the start" not in text and "| Cards in a hand | 4 |" in text


@pytest.mark.parametrize("test", ["card is nothing", "it is nothing and any(deck)"])
def test_a_ban_on_declining_does_nothing_and_neither_check_nor_the_paper_says_otherwise(test):
    edit = f"forbid turn.card as no_passing when {test}"
    rules = rules_from("crazy_eights", f"variant mine of crazy_eights\n{edit}\n")
    assert "nothing" in rules.new_game(2, 3).decision.options
    assert [warning.code for warning in rules.warnings] == ["no-effect"]
    changes = sheet("crazy_eights", edit, "changes")
    assert "This rule has no effect." in changes and "must" not in changes


def test_a_sentence_that_shows_a_changed_setting_keeps_the_list_that_it_opens():
    changes = sheet("crazy_eights", "set most_draws = 1", "changes", literal=True)
    assert not changes.rstrip().endswith(":") and "add 1 to the passes in a row" in changes
