"""A seat's responses hold nothing that the seat has not seen."""

import json

from rulewright.interpreter import saves


def all_it_can_learn(seat):
    """A ticket is random, and the stamp covers it."""
    last = seat.state(step=999)["replay"]["last"]
    states = [seat.state(log="all"), *(seat.state(step=step) for step in range(last + 1))]
    causes = [seat.get("cause", entry=n).text for n in range(len(states[0]["log"]) + 1)]
    lines = range(len(states[0]["log"]))
    states += [seat.get("moments", entry=n).json() for n in lines] + [seat.get("previews").json()]
    return [{**state, "ticket": None, "stamp": None} for state in states], causes


def test_games_that_differ_only_in_secrets_look_the_same(server, sealed_game):
    by_own_card = {}
    for seed in range(30):
        table = server.table(sealed_game, ["you", "you"], seed=seed, links=True)
        own, other = (table.seat(n).state()["table"]["players"][n - 1]["zones"] for n in (1, 2))
        alike = by_own_card.setdefault(json.dumps(own), {})
        alike[json.dumps(other)] = table
        if len(alike) == 2:
            break
    one, other = alike.values()
    one.link(2).answer("3")
    assert all_it_can_learn(one.link(1)) == all_it_can_learn(other.link(1))
    assert all_it_can_learn(one.link(2)) != all_it_can_learn(other.link(2))


def test_a_sealed_answer_does_not_even_change_the_stamp(server, sealed_game):
    table = server.table(sealed_game, ["you", "you"], links=True)
    before = table.link(2).get("state").text
    table.link(1).answer("2")
    assert table.link(2).get("state").text == before


def test_a_link_is_told_of_no_card_in_another_hand(server):
    table = server.table("hearts", ["you", *["random"] * 3], seed=987654321, links=True)
    seat = table.link(1)
    for _ in range(5):
        seat.answer()
    game = saves.loads(table.saved(), "hearts")[0]
    seen = " ".join(entry.text for entry in game.log(1))
    held = [card for n in (2, 3, 4) for card in game.evaluate(f"p{n}.hand")]
    unseen = [card for card in held if card.replace("_", " ") not in seen]
    assert len(unseen) > 20
    asking_for_more = [seat.state(seat=whose) for whose in ("2", "all")]
    states, _ = all_it_can_learn(seat)
    told = json.dumps([states, asking_for_more]).lower().replace(" ", "_")
    assert all(card in told for card in game.evaluate("p1.hand"))
    assert [word for word in (*unseen, "987654321", '"host"') if word in told] == []


def test_only_the_host_is_shown_the_lines_of_a_file(server, sealed_game):
    table = server.table(sealed_game, ["you", "random"], links=True)
    entry = len(table.link(1).answer("2")["log"]) - 1
    host, guest = (s.get("cause", entry=entry).json() for s in (table.seat(1), table.link(1)))
    source = host.pop("source")
    assert source["lines"][source["line"] - source["first"]].strip() == "add bid to player.points"
    assert guest == host
    assert guest["passages"][0]["lines"][0]["runs"] == ["Everyone gains the number that they name."]


def test_a_fault_is_explained_to_the_host_alone_and_loses_nothing(server, sealed_game):
    broken = sealed_game.replace("add bid to", "add 6 / (bid - 1) to")
    table = server.table(broken, ["you", "you"], links=True)
    table.link(2).answer("2")
    seat = table.link(1)
    refused = seat.post("answer", ticket=seat.state()["ticket"], option="1")
    assert refused.status_code == 422
    assert "bid - 1" not in refused.text + seat.get("state").text
    assert "bid - 1" in table.seat(0).state()["fault"]
    after = seat.answer("3")
    assert [player["score"] for player in after["table"]["players"]] == [3, 6]
    assert not after["fault"]
