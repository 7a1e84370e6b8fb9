"""House rules are made by choosing among printed words, and play as the written ones do."""

import random
import re

import pytest

import rulewright
from rulewright.dsl.formatting.formatter import formatted
from rulewright.dsl.source import Source
from rulewright.library import bundled
from rulewright.workbench.builder import building, cards, doubts, offers, showing
from rulewright.workbench.messages import Refusal
from rulewright.workbench.selection import Draft, Selection


class Page:
    """Stands in for a person, who sees only the words of menus and fills the first empty slot."""

    def __init__(self, game, text=""):
        self.game, self.text = game, f"language 1\nvariant mine of {game}\n{text}"

    def work(self, **more):
        draft = Draft(name="mine.rules", text=self.text)
        return {"selection": Selection(game=self.game, draft=draft), **more}

    def rules(self):
        return self.work()["selection"].load()

    def ask(self, **more):
        self.found = building.build(building.Building.model_validate(self.work(**more)))
        return self.found["slot"]

    def start(self, sort):
        form = next(form for form, _, title in self.ask()["options"] if title == sort)
        return self.ask(phrase={"form": form})

    def add(self, sort, *choices):
        """Each choice is for the next slot in reading order that offers those words.

        A number or a quoted text is typed into the next field, and `+ words` presses that button.
        """
        slot, passed = self.start(sort), 0
        for choice in choices:
            slots = list(in_reading_order(slot))
            found = next(
                (at for at in range(passed, len(slots)) if choose(slots[at], choice)), None
            )
            assert found is not None, f"Nothing offers {choice!r}: {offered(slots[passed:])}"
            slot, passed = self.ask(phrase=phrase_of(slot)), found + 1
        assert self.found["whole"] and not self.found["problems"], self.found.get("code")
        self.text = self.found["text"]
        return self


def in_reading_order(slot):
    yield slot
    for word in slot.get("words", ()):
        if isinstance(word, int):
            yield from in_reading_order(slot["parts"][word])


def offered(slots):
    return [[words for _, words, _ in slot["options"]] for slot in slots if "options" in slot][:2]


def choose(slot, choice):
    if "text" in slot:
        fits = slot["role"] == (
            "integer" if isinstance(choice, int) else "text" if choice[-1] == "?" else "name"
        )
        fits &= isinstance(choice, int) or choice[0] == '"'
        slot["text"] = str(choice).strip('"') if fits else slot["text"]
        return fits
    forms = [form for form, words, _ in slot["options"] if words == choice]
    if slot["optional"]:
        forms = [slot["options"][1][0]] * (choice == f"+ {slot['hint']}" and not slot["form"])
    if forms:
        slot.update(form=forms[0], parts=[])
    return bool(forms)


def phrase_of(slot):
    if "text" in slot:
        return {"text": slot["text"]}
    return {"form": slot["form"], "parts": list(map(phrase_of, slot["parts"]))}


WHEN, BEFORE, ONLY_IF, THEN = "When something happens", "Just before", "+ only if…", "+ and then…"
SOME = "[a pile, a hand or some players]"
COMPARES, IS = (
    "[something counted] [is at least, at most…] [a number]",
    "[a player, piece or choice] [is] [something]",
)
BOTH, EITHER = (f"[something is so] {word} [something is so]" for word in ("and", "or"))
IF, MOVE = "if [something is so]: [do something]", "move [some pieces] to [a place]"
COUNT, FIRST = f"the number of {SOME}", "the first of [some players]"
GAINS, TURN = "[a player] gains [a number] [of what]", "a player takes a turn"
NOT, EMPTY = ("it is not so that [something is so]", f"there is nothing in {SOME}")
POOREST = ("those of [{}some players] with the [most] [a number]", "all the players", "lowest")

OWNER, AWARDS = "the ship's owner", "doubloons (awards)"

COOKBOOK = {
    "rich_port": [("Change a number", "“Booty for the most chests”", 8)],
    "crowded_seas": [
        ("Change a number", "“Points for each fleet”", 40),
        ("Change a number", "“The least gap between islands, in L”", 1),
    ],
    "winner_takes_all": [
        (
            *("Replace a step", "“Share the rest” (reckon a board)", IF, NOT, EMPTY),
            *("the board's fleet order", MOVE, "the board's cards", "[a player]'s treasure"),
            *(FIRST, "the board's fleet order"),
        )
    ],
    "unmarked": [("Leave something out", "the step “Marked pairs” (reckon a board)")],
    "fresh_hand": [
        (
            *(WHEN, "the step “Deal” (set-up)"),
            *(f"for each of {SOME}: [do something]", "all the players"),
            *("that player is asked [a question], and on a yes: [do something]", '"Trade?'),
            *("put [some pieces] under [a place]", "that player's hand", "the deck", THEN, MOVE),
            *("the top [a number] of [a pile]", "“Cards in a hand”", "the deck"),
            "that player's hand",
        )
    ],
    "draw_first": [
        ("Move a step", "“Draw a card” (a turn) to just [where] [a step]", "“Play a ship”")
    ],
    "stick_up": [
        (
            *(WHEN, TURN, ONLY_IF, BOTH, IS, "the card", "a musket", IS, "the facing", "face up"),
            f"the player may choose one of {SOME}, and then: [do something]",
            *(f"those of {SOME} where [something is so]",),
            *("the players other than the player", COMPARES, COUNT, "[a player]'s hand"),
            *("that player", "is exactly", COUNT, "[a player]'s hand", "the player"),
            *("swap [a pile] with [a place]", "[a player]'s hand", "the player"),
            *("[a player]'s hand", "the chosen player"),
        )
    ],
    "fee_pot": [
        ("A new counter", "each board a new counter called [counter], which starts at [0]", '"pot'),
        (
            *(WHEN, "In place of the usual, when", "a player pays the fee at a board"),
            *("the player loses [a number] [of what]", "“Fee for playing a card face down”"),
            *("doubloons (purse)", THEN),
            *("add [a number] to [a counter]", "“Fee for playing a card face down”"),
            "the board's pot",
        ),
        (
            *(WHEN, BEFORE, "the step “Clear the board” (reckon a board)", ONLY_IF, NOT, EMPTY),
            *("the board's fleet order", GAINS, FIRST, "the board's fleet order"),
            *("the board's pot", "doubloons (awards)", THEN, "[a counter] becomes [a number]"),
            *("the board's pot", 0),
        ),
    ],
    "truce": [
        (
            *(WHEN, BEFORE, "the step “Attack” (a turn)", ONLY_IF, COMPARES, "the round"),
            *("is at most", 4, "it does not happen"),
        )
    ],
    "hold_fire": [
        (
            *("Forbid a choice", "“Which card do you play?”", BOTH, EITHER),
            *(IS, "the card", "a cannon", IS, "the card", "a musket"),
            *(COMPARES, "the round", "is more than", 9),
        )
    ],
    "close_quarters": [
        ("Allow a choice", "“Where do you lay …?”", IS, "the target", "the harbour")
    ],
    "polite_company": [
        ("Leave something out", "Gunners"),
        (
            *("Replace a step", "Aristocrat (anchor)", IF),
            *(f"among {SOME} there is not [a certain piece]", "the player's ship"),
            *("the player after the player", "an Aristocrat"),
            *("the player gains [a number] doubloons", "the card's doubloons gained at anchor"),
        ),
    ],
    "underdog": [
        (
            *(WHEN, BEFORE, "a board is reckoned", ONLY_IF, NOT, "the board is “a settlement”"),
            *(IF, COMPARES, COUNT, POOREST[0].format("a pile, a hand or "), *POOREST[1:]),
            *("that player's hoard", "is exactly", GAINS, FIRST, POOREST[0].format("")),
            *(*POOREST[1:], "that player's hoard", 2, "doubloons (awards)"),
        )
    ],
    "spend_it_all": [("Leave something out", "the score for “Purse”")],
    "gold_rush": [
        (
            *("Another way to end", TURN, f"for any of {SOME}, [something is so]"),
            *("all the players", COMPARES, "[a player]'s hoard", "that player", 15),
        )
    ],
    "open_hands": [("Change what is secret", "each player's hand")],
}


def course(rules, seed, most=400):
    """What a game is like for those who play it, whatever things are called."""
    game, choose, seen = rules.new_game(rules.players[0], seed), random.Random(seed).randrange, []
    while not game.over and len(seen) < most:
        seen.append((game.decision.player, len(game.decision.options), game.scores))
        game.choose(game.decision.options[choose(len(game.decision.options))])
        if len(seen) == 3:
            seen.append(
                [len(zone.pieces) for p in game.view(1).players for zone in p.zones.values()]
            )
            seen.append(
                [p.name for zone in game.view(1).players[1].zones.values() for p in zone.pieces]
            )
    return seen, game.scores, game.over and game.winners


@pytest.mark.parametrize("name", COOKBOOK)
def test_the_cookbook_can_be_made_without_typing_and_opens_again(name):
    page = Page(bundled()[name].parents[1].name)
    for sentence in COOKBOOK[name]:
        page.add(*sentence)
        made = page.found
        assert made["does"] and formatted(Source("mine.rules", page.text)) == page.text
        again = page.ask(line=made["line"])
        assert phrase_of(again) == phrase_of(made["slot"]) and page.found["text"] == page.text
    usual, built, written = rulewright.load(page.game), page.rules(), rulewright.load(name)
    courses = [[course(rules, seed) for seed in range(3)] for rules in (usual, built, written)]
    assert courses[0] != courses[1] == courses[2]


def sinking():
    return Page("brethren").add(
        WHEN, "a ship is sunk", GAINS, "the ship's owner", 2, "doubloons (awards)"
    )


def test_it_writes_ordinary_text_and_says_what_that_does():
    page = sinking()
    assert page.text.endswith("trigger house_rule after sink:\n  add 2 to ship.owner.awards\n")
    (said,) = page.found["does"]
    assert said["text"] == "Whenever one of your ships is sunk, you are awarded 2 doubloons."


def bonus_in_pig(*event):
    at_stake = (ONLY_IF, COMPARES, "the points at stake", 4)
    page = Page("pig").add(WHEN, *event, *at_stake, "the player gains [a number] [of what]", 3)
    return page, doubts.doubts(building.Work(**page.work(line=page.found["line"])))


def test_a_rule_can_hang_on_an_option():
    page, found = bonus_in_pig(BEFORE, "a player chooses “Hold” (a turn)")
    assert "before turn.action.hold when at_stake >= 4:" in page.text
    assert "Just before you hold" in page.found["does"][0]["text"] and not any(found.values())
    offered = clicked(Page("pig"), "option turn.action.hold")
    assert "Add something before it" in offered and "Add something in its place" not in offered


def test_a_condition_that_the_moment_rules_out_is_doubted():
    doubt = bonus_in_pig(TURN)[1]["doubt"]
    assert "never so that there are at least 4 points at stake" in doubt and "always 0" in doubt


def test_a_condition_that_is_only_out_of_reach_is_told_and_not_doubted():
    page = Page("pig", "trigger t after turn when player.banked > 900:\n  end game\n")
    found = doubts.doubts(building.Work(**page.work(line=3)))
    assert not found["doubt"] and "ran from 0 to" in found["account"]


def test_a_forbid_holds_by_default_where_the_player_can_decline():
    def strictness(game):
        page = Page(game)
        slot = page.start("Forbid a choice")
        slot["parts"][0]["form"] = next(f for f, *_ in slot["parts"][0]["options"] if "card" in f)
        return page.ask(phrase=phrase_of(slot))["parts"][2]["form"]

    assert (strictness("crazy_eights"), strictness("brethren")) == ("", " if possible")


def test_a_click_on_the_scoring_finds_the_numbers_in_its_terms():
    assert any("13" in words for words in clicked(Page("hearts"), "part score.cards"))


def test_a_list_says_what_the_game_does_not_know():
    page = Page("brethren")
    slot = page.start(WHEN)
    choose(slot["parts"][1], "a ship is sunk")
    slot = page.ask(phrase=phrase_of(slot))
    choose(slot["parts"][3]["parts"][0], GAINS)
    who = page.ask(phrase=phrase_of(slot))["parts"][3]["parts"][0]["parts"][0]
    assert "does not know who did it" in who["note"] and not page.found["whole"]
    assert "the player" not in [words for _, words, _ in who["options"]]


def test_what_no_longer_fits_is_emptied():
    page = sinking()
    slot = page.found["slot"]
    choose(slot["parts"][1], "the “Set-up” phase is played")
    page.ask(phrase=phrase_of(slot))
    assert not page.found["whole"] and "text" not in page.found


def test_the_authors_sentence_stands_beside_the_truth():
    page = Page("brethren", "trigger prize after sink:\n  > Whoever sinks it gains 2.\n")
    page.text += "  for each in players:\n    add 2 to each.awards\n"
    (rule,) = building.account(building.Work(**page.work()))["rules"]
    assert (
        rule["sentence"] == "Whoever sinks it gains 2."
        and "each player" in str(rule["does"]).lower()
    )
    page.ask(line=rule["line"])
    assert page.found["sentence"] == rule["sentence"] and page.found["text"] == page.text


def test_text_that_it_has_no_words_for_is_left_alone():
    page = Page("brethren", "trigger odd after sink:\n  let n = abs(loot)\n  add n to loot\n")
    with pytest.raises(Refusal, match="Change it as text"):
        page.ask(line=3)


@pytest.mark.parametrize(
    "sentence",
    [
        ("A power for once a game", TURN, "the player gains [a number] [of what]", 3, AWARDS),
        ("Only the first time", "a ship is sunk", OWNER, GAINS, OWNER, 2, AWARDS),
        ("Another way to score", COUNT, "the player's hand"),
        (
            "Count something differently",
            "the player's chests",
            "[a number] plus [a number]",
            "the usual figure",
        ),
        ("A new counter", "the table a new counter called [counter], which starts at [0]", 4),
        ("Change a number in a rule", "the 1 in “Draw a card” (a turn) to [1]", 2),
    ],
    ids=lambda sentence: sentence[0],
)
def test_each_other_sort_of_rule_is_made_told_and_read_back(sentence):
    page = Page("brethren").add(*sentence)
    made = page.found
    assert made["does"] and phrase_of(page.ask(line=made["line"])) == phrase_of(made["slot"])
    is_once = bool(re.search("once|first time", str(made["does"]).lower()))
    assert is_once == bool(re.search("once|first time", sentence[0]))
    assert (
        building.remove(building.Work(**page.work(line=made["line"])))["text"]
        == Page("brethren").text
    )


@pytest.mark.parametrize("game", ["hearts", "hex_trader"])
def test_whatever_is_chosen_is_sound_and_reads_back(game):
    page, rng, made = Page(game), random.Random(game), 0
    for form, _, _ in page.ask()["options"]:
        slot = page.ask(phrase={"form": form})
        for _ in range(25):
            empty = [
                s for s in in_reading_order(slot) if s.get("form", "") is None and s["options"]
            ]
            if empty:
                empty[0]["form"] = rng.choice(empty[0]["options"])[0]
                slot = page.ask(phrase=phrase_of(slot))
        # Leaving a part out can break what needs it, which is for the checker to say.
        if page.found["whole"] and not form.startswith(("remove", "replace", "move")):
            assert not page.found["problems"], page.found["code"]
            again = Page(game, page.found["code"] + "\n")
            again.ask(line=3)
            made += again.found["code"] == page.found["code"]
    assert made >= 5


def clicked(page, about, number=""):
    found = offers.offers(offers.Click(**page.work(about=about, number=number)))
    return {offer["words"]: offer for offer in found["offers"]}


def test_a_click_on_the_rulebook_offers_what_can_be_done_there():
    page = Page("brethren")
    sheet = rulewright.print_sheet(page.rules(), "rulebook", "html").data.decode()
    for about in ("step turn.attack", "pieces coins_4", "setting booty", "part score.purse"):
        assert f'data-about="{about}"' in sheet
    found = clicked(page, "step turn.play_card")
    assert {"Add something after it", "Move this step", "Leave it out"} < found.keys()
    page.ask(phrase=found["Forbid a choice at “Which card do you play?”"]["phrase"])
    assert page.found["slot"]["parts"][0]["form"] == "turn.card"
    first = next(iter(clicked(page, "step setup.deal", "4").values()))
    page.ask(phrase=first["phrase"])
    assert page.found["code"] == "set hand_size = 4"
    assert clicked(page, "pieces coins_4")["Edit these pieces in a table"]["kind"] == "Card"
    assert clicked(page, "step no.such") == clicked(page, "nonsense") == {}


def test_the_grid_writes_only_the_cells_that_changed():
    page = Page("brethren")

    def grid(**more):
        return cards.cards(cards.Cards(**page.work(kind="Card", **more)))

    cells = {name: now for name, _, _, now in grid()["rows"]}
    assert [column["name"] for column in grid()["columns"]][1:4] == ["copies", "sort", "value"]
    cells["coins_4"]["value"], cells["chest_card"]["copies"] = "6", "2"
    page.text = grid(cells=cells)["text"]
    assert (
        page.text.count("|") == 12 and page.rules().new_game(3).evaluate("count(chest_card)") == 2
    )
    cells = {name: now for name, _, _, now in grid()["rows"]}
    assert (
        cells["coins_4"]["value"] == "6" and grid(cells=cells)["text"].count("change pieces") == 1
    )
    cells["coins_4"]["value"] = "lots"
    assert "lots" in grid(cells=cells)["problems"][0]


@pytest.mark.parametrize("name", ["sinking", "hold_fire", "close_quarters", "gold_rush"])
def test_a_moment_is_shown_and_kept_as_an_example_that_needs_the_rule(name):
    page = sinking() if name == "sinking" else Page("brethren").add(*COOKBOOK[name][0])
    asked = page.work(line=page.found["line"])
    moment = showing.show(showing.Showing(**asked))["moment"]
    assert moment["with_it"] != moment["without_it"] and moment["before"]
    example = showing.keep(showing.Showing(**asked, seed=moment["seed"]))["code"]
    assert example.count("\n") < (30 if name == "gold_rush" else 10)
    for text, passes in ((page.text, True), (Page("brethren").text, False)):
        page.text = f"{text}\n{example}\n"
        assert rulewright.run_examples(page.rules(), ["moment"])[0].passed == passes


def test_a_rule_that_never_comes_up_and_one_that_fails_are_told(monkeypatch):
    monkeypatch.setattr(showing.moments, "MOST_GAMES", 3)
    idle = Page("pig", "trigger idle after turn when player.banked < 0: end game\n")
    assert showing.show(showing.Showing(**idle.work(line=3))) == {
        "games": 3,
        "players": 2,
        "moment": None,
    }
    wrong = Page("pig", "trigger wrong before turn: add 1 / player.banked to player.banked\n")
    assert "mine.rules:3" in showing.show(showing.Showing(**wrong.work(line=3)))["fault"]
