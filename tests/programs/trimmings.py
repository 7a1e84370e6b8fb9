"""Fixed declarations that nothing in a random game uses, so a variant may do anything to them."""

import re
from typing import NamedTuple


class Trimming(NamedTuple):
    """`removal` is what follows `remove`, if it can be removed."""

    first: str
    replacement: str
    removal: str = ""
    other_edits: tuple = ()

    @property
    def addition(self):
        return re.sub(r"(?m)^(?=\w)", "add ", self.first)

    @property
    def edits(self):
        removals = [f"remove {self.removal}"] * bool(self.removal)
        return [f"replace {self.replacement}", *removals, *self.other_edits]


TRIMMINGS = (
    Trimming(
        'display side:\n  figure "Left" = count(deck) of 9\n  mark table as "Out"\n'
        "  scores after play",
        'display side:\n  figure "Coins" on players = it.coins when it.coins > 0',
        "display side",
    ),
    Trimming("setting odds = 1\n  > Odd.\n  > Very.", "setting odds = [2, 3]", "setting odds"),
    Trimming("choices Mood: calm, wild", "choices Mood: grim", "choices Mood"),
    Trimming("kind Relic:\n  > Old.\n  age: number", 'kind Relic "bone"', "kind Relic"),
    Trimming("state luck: number\nstate fate: Suit", "state luck: yes/no", "state luck, fate"),
    Trimming("zone attic: Card", "zone attic: Token, hidden", "zone attic"),
    Trimming("event lost(card: Card)", "event lost(token: Token)", "event lost"),
    Trimming(
        "rule idle():\n  do nothing", "rule idle(player: Player):\n  shuffle deck", "rule idle"
    ),
    Trimming(
        'define wealth "all wealth" = total of:\n  > Added up.\n  cards = count(deck)',
        "define wealth = 0",
        "define wealth",
    ),
    Trimming(
        'kind Cell\ngrid field "Field" of Cell, 2 by 2 when yes',
        "grid field of Cell, 1 by 3",
        "grid field",
    ),
    Trimming(
        "kind Plot\npieces Plot:\n  | name | code |\n  | Wet sand | ws |\n  > Soft.\n"
        "grid beach of Plot:\n  | ws | ws |",
        "pieces Plot:\n  | name | code | label |\n  | wet_sand | ws | mud |",
        "grid beach",
    ),
    Trimming(
        "kind Coin:\n  face: number", 'attribute Coin.face "Face": text', "attribute Coin.face"
    ),
    Trimming(
        "limit 40 decisions",
        "limit 5 decisions",
        "limit decisions",
    ),
    Trimming(
        "rounds leg until leg is 2",
        'rounds leg "Leg" from setup to play until leg > 1 keeping Player.coins, table, Token',
        "rounds leg",
    ),
    Trimming(
        "reaction veto to setup, veto by objector in players playing shown from objector.hand"
        " into table:\n  cancel",
        "reaction veto to play by objector in p1 playing shout from [yes]:\n  shuffle deck",
        "reaction veto",
    ),
    Trimming(
        "team port: p1, p3, p5\nteam starboard: p2, p4\nkind Team:\n"
        "  state stores: number for each Cargo = 1, seen by team",
        'team port "Port watch": p5, p3, p1',
        other_edits=("remove team port\nadd team bow: p1\nadd team stern: p3, p5",),
    ),
    Trimming(
        "kind Reef\nkind Buoy\nhex grid shoal of Reef, 2 by 2\n"
        "grid buoys of Buoy at corners of shoal",
        "grid buoys of Buoy at edges of shoal",
        "grid buoys",
    ),
    Trimming(
        "kind Quay\nkind Lane\nmap coast of Quay:\n  | Far Point | Hythe |\n"
        "links lanes of Lane on coast\npieces Lane:\n  | from | to |\n  | Hythe | Far Point |",
        "map coast of Quay:\n  | Hythe | Ness |\n  | . | Far Point |",
    ),
    Trimming(
        "kind Berth\nring round_trip of Berth, 5 long",
        "track round_trip of Berth, 2 long",
        "ring round_trip",
    ),
    Trimming(
        'look Card:\n  size: mini\n  icon: anchor\n  bottom: "{label} {two-coins}"\n'
        "looks:\n  | name | colour |\n  | clubs | #c33 |",
        "look Card:\n  shape: hexagon\n  hide: rules",
        "look clubs",
        ("change look Card:\n  size: 2.5 by 3.5 in\n  back: none\n  picture: none\n  pips: 3",),
    ),
    Trimming(
        'look Token:\n  shape: tile\n  size: 40\n  title: "The {label}"\n  subtitle: none\n'
        '  text: "Afloat"\n  top left: "1"\n  top right: "2"\n  middle: "3"\n'
        '  bottom left: "4", "5"\n  bottom right: "6"\n  back colour: navy\n'
        '  back icon: two-coins\n  back picture: none\n  back text: "Sea"\n  bring: boats/ships\n'
        "look board:\n  wall colour: red\nlook deck:\n  spread: fan\n"
        "look Player.coins:\n  copies: 9",
        'look Token:\n  shape: die\n  faces: "1", "2", "3", "4", "5", "6"',
        "look deck",
    ),
    Trimming("aim:\n  > Sail.", "aim:\n  > Sink.", "aim aim"),
    Trimming("kind Slab\nlayout patio of Slab", 'layout patio "yard" of Slab', "layout patio"),
    Trimming(
        "rule ponder(player: Player):\n  player chooses whim from 1 to 3\n"
        "  player may choose 0 to 2 fancies from Suit\n"
        "trigger pondering after setup:\n  do ponder(p1)\n"
        "strategy wary:\n  for ponder.whim: prefer options with lowest it\n"
        "strategy rash:\n  for ponder.whim: prefer 3\n"
        "automa wary plays p1 when drawn",
        "strategy wary:\n  for ponder.fancies:\n"
        "    prefer done when any(fancies)\n    prefer clubs",
        "strategy rash",
        (
            "replace priorities wary.ponder.whim: prefer options where it > p1.seat",
            "add priorities wary.ponder.fancies: prefer [hearts, spades]",
            "remove priorities rash.ponder.whim",
            "replace automa wary plays first(players)",
            "remove automa wary",
        ),
    ),
    Trimming(
        "kind Gem\nkind Ruby is Gem:\n  carats: number = 1\npieces Ruby:\n  | name |\n  | star |",
        "attribute Ruby.carats: number = 2",
        "attribute Ruby.carats",
    ),
    Trimming('seats "North", "South", "East", "West", "Centre"', 'seats "Captain"'),
    Trimming('require count(players) < 5 saying "Too many."', 'require yes saying "Too many."'),
)
