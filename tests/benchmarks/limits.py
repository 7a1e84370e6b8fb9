"""Every limit in docs/limits.md on rules and tables, just within it and past it.

Run it with `python tests/benchmarks/limits.py [WORD]`. Each case is a new process with a cap on
memory and time. It loads the rules, starts a game, shows it and answers once. The status is 1 if a
case within a limit is refused, one past it is not, or either meets a cap.
"""

import contextlib
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import xlsxwriter

import rulewright

MEGABYTES, SECONDS = 1000, 30
HEAD = """game big for 2 players
state n: number = 0
define score(player: Player) = 0
define winners = players
"""
CARDS = "kind Card\nzone deck: Card\npieces Card in deck:\n  | name | copies |\n  | ace | {} |\n"
TABLE = 'kind Card:\n  cost: number\nzone deck: Card\npieces Card in deck from "{}"\n'


def game(declarations="", steps="do nothing", choice="1 to 2"):
    body = "".join(f"  {line}\n" for line in steps.split("\n"))
    return f"{HEAD}{declarations}\nphase play:\n{body}  p1 chooses pick from {choice}\n"


def chain(first, link, count):
    return "\n".join([first, *(link.format(n=n + 1, last=n) for n in range(count))])


def included(count):
    for number in range(count - 1):
        Path(f"{number}.rules").touch()
    return game("".join(f'include "{number}.rules"\n' for number in range(count - 1)))


def table(rows, cost=1):
    Path("t.csv").write_text("name,cost\n" + "".join(f"Card {n},{cost}\n" for n in range(rows)))
    return game(TABLE.format("t.csv"), choice="deck")


def workbook(last_row=1, last_column=1, padding=0):
    with xlsxwriter.Workbook("t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["name", "cost"])
        sheet.write_row(1, 0, ["ace", 1])
        sheet.write(last_row, last_column, 1 if last_row == 1 else "# far away")
    with zipfile.ZipFile("t.xlsx", "a", zipfile.ZIP_DEFLATED) as book:
        cells = b"<row><c><v>1</v></c></row>" * (padding // 26)
        book.writestr("xl/worksheets/more.xml", b"<sheetData>" + cells)
    return game(TABLE.format("t.xlsx"))


def nested(blocks):
    return "\n".join(
        ["  " * n + "if n is 0:" for n in range(blocks)] + ["  " * blocks + "set n = 1"]
    )


def doubled(times):
    twice = 'define twice(words: text) = "{words}{words}"'
    return game(twice, f'say {"twice(" * times}"ho"{")" * times}')


def repeated(step, declarations=""):
    return lambda times: game(declarations, f"repeat {times} times:\n  {step}")


AGAIN = "rule again(left: number):\n  if left > 0: do again(left - 1)"
BIG = CARDS.format(20000)
# What makes the rules, a size within the limit, and one past it.
CASES = {
    "size of a file": (lambda n: game("# padding\n" * n), 199_000, 300_000),
    "rows of a table": (table, 20_000, 100_000),
    "bad cells": (lambda n: table(n or 1, "n/a" if n else 1), 0, 20_000),
    "workbook unpacked": (lambda n: workbook(padding=n), 39_000_000, 400_000_000),
    "cells of a sheet": (lambda n: workbook(n, n // 64), 10_000, 1_048_000),
    "files": (included, 200, 201),
    "nested blocks": (lambda n: game(steps=nested(n)), 45, 51),
    "nested brackets": (lambda n: game(steps=f"set n = {'(' * n}1{')' * n}"), 90, 5000),
    "else ifs": (
        lambda n: game(steps=chain("if n < 0: do nothing", "else if n is {n}: set n = 0", n - 1)),
        100,
        101,
    ),
    "levels of a formula": (
        lambda n: game(chain("define d0 = n", "define d{n} = d{last}", n), f"set n = d{n}"),
        145,
        5000,
    ),
    "operations": (
        lambda n: game(chain("define d0 = n", "define d{n} = d{last} + d{last}", n)),
        14,
        40,
    ),
    "players": (lambda n: game().replace("2 players", f"{n} players"), 16, 17),
    "pieces": (lambda n: game(CARDS.format(n), "shuffle deck", "deck"), 20_000, 999_999_999),
    "hidden pieces moved": (
        lambda n: game(
            CARDS.format(n).replace("deck: Card", "deck: Card, hidden\nzone pile: Card, hidden"),
            "shuffle deck\nmove deck to pile",
        ),
        20_000,
        20_001,
    ),
    "squares": (lambda n: game(f"kind S\ngrid board of S, {n} by {n}", choice="board"), 141, 142),
    "side of a grid": (lambda n: game(f"kind S\ngrid board of S, {n} by 2"), 200, 201),
    "items in a list": (lambda n: game(choice=f"n + 1 to {n}"), 20_000, 2_000_000_000),
    "position": (
        lambda n: game(CARDS.format(n) + "add to kind Card:\n  zone under: Card", choice="deck"),
        1300,
        20_000,
    ),
    "steps": (repeated("set n = roll(6)"), 60_000, 2_000_000_000),
    "items shuffled": (repeated("shuffle deck", CARDS.format(500)), 790, 2_000_000_000),
    "items in a formula": (
        lambda n: game(steps=f"set n = sum(count(1 to 20000 where it > n + a) for a in 1 to {n})"),
        45,
        20_000,
    ),
    "text in a loop": (repeated('say "{1 to 20000}"'), 15, 60_000),
    "work for a text": (repeated('say "{count(1 to 20000 where it > n)}"'), 70, 60_000),
    "a text that doubles": (doubled, 14, 40),
    "a setting that doubles": (
        lambda n: game(
            chain('setting t0 = "ho"', 'setting t{n} = "{{t{last}}}{{t{last}}}"', n),
            f"say t{n}",
        ),
        12,
        40,
    ),
    "rules inside themselves": (lambda n: game(AGAIN, f"do again({n})"), 40, 2_000_000_000),
    "a number": (lambda n: game(steps=f"set n = 1\nadd {n} to n"), 2**31 - 2, 2**31 - 1),
}


def attempt():
    resource.setrlimit(resource.RLIMIT_AS, (MEGABYTES << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS,) * 2)
    try:
        played = rulewright.load("big.rules").new_game(seed=1)
        assert played.view(1) and played.log(1) and played.decision.labels
        played.choose(played.decision.options[-1])
        outcome = "plays"
    except rulewright.RulesError as error:
        outcome = error.diagnostics[0].code
    status = Path("/proc/self/status").read_text()  # `ru_maxrss` would count the parent's peak
    peak = int(status.partition("VmHWM:")[2].split()[0]) // 1024
    print(f"{outcome}, {time.process_time():.1f} s, {peak} MB")


def outcome_of(make, size):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("big.rules").write_text(make(size))
        done = subprocess.run([sys.executable, __file__, "--one"], capture_output=True, text=True)
    return done.stdout.strip() if done.returncode == 0 else f"FAILED {done.stderr[-60:].strip()}"


def main(word=""):
    is_sound = True
    for name, (make, *sizes) in ((name, case) for name, case in CASES.items() if word in name):
        within, past = (outcome_of(make, size) for size in sizes)
        is_sound &= within.startswith("plays") and not past.startswith(("plays", "FAILED"))
        print(f"{name:24} within: {within:26} past: {past}", flush=True)
    return not is_sound


if __name__ == "__main__":
    sys.exit(attempt() if sys.argv[1:] == ["--one"] else main(*sys.argv[1:]))
