"""Our readers as fuzzing targets: what to do with some bytes, and the bytes to start from.

Each target writes its files into the current folder, and reads them as a user's would be read.
"""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from programs.generator import write
from support import play_randomly
from tables.test_workbooks import Merged, write_ods, write_xlsx

import rulewright
from rulewright.dsl.formatting.formatter import formatted_file
from rulewright.workbench.exporting.links import Linked, changes_in

TESTS = Path(__file__).resolve().parent.parent
WORKSHOP = (TESTS / "language" / "workshop.rules").read_bytes()
FROZEN, RULESETS = TESTS / "frozen", TESTS.parent / "rulesets"
NEXT_PART = re.compile(rb"(?m)^--- part ([\w./\[\]-]+)\n")
NEXT_FILE = b"--- also\n"
TABLE_READER = b"""variant table of workshop
setting extra = 2
add to kind Card:
  motto: text
  shiny: yes/no
  steps: list of number
  allies: list of Suit
  rival: Card name = ace
add pieces Card in table from "cards.csv"
"""
SAVED_VARIANT = b"""variant saved of workshop
setting sides = 6
replace phase play:
  shuffle deck
  move top(deck, 3) to p2.hand
  p1 chooses card from p2.hand
  at once for player in players:
    player chooses 1 to 2 suits from Suit
    add roll(sides) to player.coins
"""


class Target(NamedTuple):
    read: Callable[[bytes], None]
    samples: Callable[[], Iterable[bytes]]
    words: list[str]


def read_rules(data):
    names = []
    for number, part in enumerate(data.split(NEXT_FILE)[:4]):
        header = re.search(rb"(?m)^(?:game|variant) ([a-z_]{1,30})\b", part)
        names.append(f"{header[1].decode() if header else number}.rules")
        Path(names[-1]).write_bytes(part)
    if "workshop.rules" not in names:
        Path("workshop.rules").write_bytes(WORKSHOP)
    try:
        if _now_and_then(data):
            formatted_file(Path(names[0]).read_bytes(), names[0])
        _exercise(rulewright.load(names[0], names[1:]), data)
    finally:
        for name in names:
            Path(name).unlink(missing_ok=True)


def read_table(data):
    files = {"workshop.rules": WORKSHOP, "table.rules": TABLE_READER, "cards.csv": data}
    for name, content in files.items():
        Path(name).write_bytes(content)
    _exercise(rulewright.load("table.rules"), data)


def read_workbook(data):
    """A changed zip is only a broken zip, so the input is its parts, which are zipped here."""
    _, *parts = NEXT_PART.split(data)
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as book:
        for name, content in dict(zip(parts[::2], parts[1::2], strict=True)).items():
            book.writestr(name.decode(), content.removesuffix(b"\n"))
    read_table(zipped.getvalue())


def read_link(data):
    """The page unpacks a link, and its server answers a `ValidationError` with a refusal."""
    changes_in(Linked.model_validate_json(data), shipped=[])


def read_save(data):
    Path("fuzz.save").write_bytes(data)
    game = rulewright.resume("fuzz.save")
    game.view(1), game.log(1)
    rulewright.save(play_randomly(game, decisions=5), "fuzz.save")
    try:
        again = rulewright.resume("fuzz.save")
    except rulewright.SaveError as error:
        raise AssertionError(f"our own save is refused: {error}") from None
    assert again.answers == game.answers


def _now_and_then(data):
    """For work that is slow. The same input always gets the same treatment."""
    return zlib.crc32(data) % 4 == 0


def _exercise(rules, data):
    rulewright.run_examples(rules)
    rules.settings()
    if _now_and_then(data):
        for sheet in ("rulebook", "cards"):
            rulewright.print_sheet(rules, sheet)
    game = play_randomly(rules.new_game(seed=1), decisions=3)
    for decision in game.pending:
        assert decision.labels and decision.reasons and decision.forced in (True, False)
        assert isinstance(decision.prompt, str)
    game.view(1), game.log(1), game.sample(1, seed=1)
    play_randomly(game, decisions=30).log()


NEWER_FORMS = (
    *("bazaar lawless", "table_talk", "robots new_robots", "rubber other_rubber", "rubber"),
    *("pairs new_pairs", "dressed redressed", "displayed redisplayed"),
)


def rules_samples():
    texts = []
    for path in sorted((TESTS / "language").glob("*.rules")):
        head, *examples = re.split(r"(?m)^(?=example )", path.read_text(encoding="utf-8"))
        texts += [head + example for example in examples[:4] or [""]]
    for path in sorted((TESTS / "diagnostics").glob("*.txt")):
        cases = re.findall(r"(?ms)^=== .*?\n(.*?)^--- says", path.read_text(encoding="utf-8"))
        texts += [case for case in cases[::3] if "brethren" not in case]
    for name in ("tic_tac_toe", "pig", "kuhn_poker", "goofspiel"):
        texts.append((RULESETS / name / f"{name}.rules").read_text("utf-8"))
    for names in NEWER_FORMS:
        files = (FROZEN / "rules" / f"{name}.rules" for name in names.split())
        texts.append(NEXT_FILE.decode().join(path.read_text("utf-8") for path in files))
    for seed in range(12):
        files = write(seed, size=1, depth=1, edits=(5,)).files
        if len(files) == 2:
            texts.append(NEXT_FILE.decode().join(files.values()))
    return [text.encode() for text in texts]


def table_samples():
    text = (
        "name,label,plural,copies,rank,suit,motto,shiny,steps,allies,rival,damage,notes\n"
        'six,Six,Sixes,2,6,clubs,Hi,yes,"1, 2","clubs, hearts",two,3,\n'
        'Dame Élan,,,extra + 1,4.0,Hearts,"Say ""ho""\ntwice",TRUE,1 to 3,,,,ours\n'
    )
    texts = [text, text.replace(",", ";"), "A title\n\n" + text.replace(",", "\t")]
    texts += [
        "Card Name,Qty,Rank,Suit,Shiny,Allies,Rival\n# ours\n"
        "9-Pounder,2,3,Clubs,Y,2 * clubs,Wind +1\n"
        "Wind +1,1,1,hearts,x,-,9-Pounder\nWind -1,1,0,clubs,-,,\n,1,2,clubs,N,,\nTotal,5,,,,,\n"
    ]
    encodings = ("utf-8-sig", "utf-16", "cp1252")
    return [
        *(t.encode() for t in texts),
        *(text.replace("\n", "\r\n").encode(e) for e in encodings),
    ]


def workbook_samples():
    rows = [
        ["My cards"],
        ["Title", "Qty", "Rank", "Suit", "Shiny", "Motto"],
        ["9-Pounder", 2, ("=1+2", 3), Merged("clubs"), True, "Fire\nat will"],
        ["Wind +1", 1, 2.0, "", False, 2.5],
    ]
    faulty = [*rows, ["Slip", ("=1/0", "#DIV/0!"), 1.5, "hearts"]]
    for write_book in (write_xlsx, write_ods):
        for sheets in ({"Cards": rows}, {"Cards": faulty, "Spare": rows[:2]}):
            write_book("sample.zip", sheets)
            with zipfile.ZipFile("sample.zip") as book:
                names = (name for name in book.namelist() if not re.search("theme|docProps", name))
                yield b"".join(b"--- part %s\n%s\n" % (n.encode(), book.read(n)) for n in names)


def link_samples():
    def link(game, text="", variants=(), **settings):
        fields = {"game": game, "variants": variants, "settings": settings, "text": text}
        return json.dumps(fields).encode()

    recipes = ("pig/variants", "tic_tac_toe/variants", "hex/variants", "hint_game/variants")
    paths = (path for folder in recipes for path in (RULESETS / folder).glob("*.rules"))
    return [
        link("pig", 'variant quick "Quick" of pig\nset goal = 37\n', sides="8"),
        link("hex", variants=["swap_rule"]),
        *(link(path.parts[-3], path.read_text("utf-8")) for path in sorted(paths)),
    ]


def save_samples():
    Path("workshop.rules").write_bytes(WORKSHOP)
    Path("saved.rules").write_bytes(SAVED_VARIANT)
    games = [
        (rulewright.load("workshop.rules", ["saved.rules"], {"sides": 4}), None),
        (rulewright.load("saved.rules"), 2),
        (rulewright.load("kuhn_poker"), 1),
    ]
    samples = []
    for rules, decisions in games:
        game = play_randomly(rules.new_game(2, 1, names=["Zoë"]), decisions=decisions)
        rulewright.save(game, "sample.save")
        samples.append(Path("sample.save").read_bytes())
    return [*samples, (FROZEN / "saves" / "late_carnival.save").read_bytes()]


# Values that are out of place almost anywhere in a saved game.
ODD_VALUES = [
    *(0, -1, 1, 2, 3, 17, 2**31, 2**64, -(2**70), 1.5, True, None, [], {}, [[]], ["ace", "ace"]),
    *("", " ", "ace", "done", "nothing", "\x00", "\ud800", "{p1}", "1 / 0", "workshop.rules"),
]
GRAMMAR = (TESTS.parent / "dsl" / "syntax" / "grammar.lark").read_text(encoding="utf-8")
RULES_WORDS = [
    *sorted(set(re.findall(r'"([a-z]+)"', GRAMMAR))),
    *(" ".join(pair) for pair in re.findall(r"/(\w+) \+(\w+)", GRAMMAR)),
    *("nothing", "it", "box", "players", "p1", "p9", "[]", "0", "-1", "2147483647", '""', "yes"),
    *('"{it}"', "Card", "Player", "text", "result", "\n", "\n  ", ":", ".", "|", ",", "roll(6)"),
]
TABLE_WORDS = [
    *("name", "copies", "label", "plural", "code", "ace", "Suit", "nothing", "p1", "deck", "[]"),
    *("0", "-1", "20001", "2147483648", "1.234", "(3)", "1e9", "1 / 0", "count(players)", "²"),
    *("roll(6)", '"', '""', ",", ";", "\t", "\n", "\r", "\x00", "=1+1", "{rank}", "--", "#"),
]
WORKBOOK_WORDS = [
    *TABLE_WORDS,
    *("A1", "XFD1048576", "ZZZZ1", "A0", "99999999999", "1e400", "NaN", "e", "s", "d", "b", "str"),
    *("inlineStr", "date", "time", "percentage", "hidden", "&#0;", "&amp;", "_x000D_", "<", ">"),
]
TARGETS = {
    "rules": Target(read_rules, rules_samples, RULES_WORDS),
    "table": Target(read_table, table_samples, TABLE_WORDS),
    "workbook": Target(read_workbook, workbook_samples, WORKBOOK_WORDS),
    "link": Target(read_link, link_samples, RULES_WORDS),
    "save": Target(read_save, save_samples, [json.dumps(value) for value in ODD_VALUES]),
}
