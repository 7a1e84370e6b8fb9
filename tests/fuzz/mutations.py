"""Changes that keep enough of an input's shape to get past the first check of its reader."""

import json
import re

from fuzz.targets import ODD_VALUES

TOKEN = re.compile(r"\w+|\n *| +|.", re.DOTALL)


def with_other_words(text, rng, words, lines):
    """One word or line dropped, doubled or swapped: for one of its own, or one of those given."""
    by_line = rng.random() < 0.3
    parts = text.splitlines(keepends=True) if by_line else TOKEN.findall(text)
    solid = [at for at, part in enumerate(parts) if part.strip()] or [0]
    at = rng.choice(solid)
    if by_line:
        other = rng.choice([parts[rng.choice(solid)], rng.choice(lines)])
    elif rng.random() < 0.4:
        other = rng.choice(words)
    else:
        alike = [part for part in parts if _shape(part) == _shape(parts[at])]
        other = rng.choice(alike)
    parts[at] = rng.choice([other, other, "", f"{other}{'' if by_line else ' '}{parts[at]}"])
    return "".join(parts)


def with_other_value(text, rng):
    """JSON with one value dropped or swapped. Text that is not JSON raises `ValueError`."""
    whole = holder = json.loads(text)
    if not (holder and isinstance(holder, dict)):
        raise ValueError("There is no field to change.")
    while True:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (holder[key] and isinstance(holder[key], dict | list)) or rng.random() < 0.2:
            break
        holder = holder[key]
    peers = list(holder.values()) if isinstance(holder, dict) else holder
    if rng.random() < 0.2:
        del holder[key]
    else:
        alike = [value for value in (*ODD_VALUES, *peers) if type(value) is type(holder[key])]
        holder[key] = rng.choice(alike if rng.random() < 0.8 else ODD_VALUES)
    return json.dumps(whole, indent=1)


def within_a_text(text, rng, words):
    """A link whose house rule has other words. One with no house rule raises `ValueError`."""
    link = json.loads(text)
    if not (isinstance(link, dict) and isinstance(rule := link.get("text"), str) and rule):
        raise ValueError("There is no house rule to change.")
    lines = rule.splitlines(keepends=True)
    return json.dumps(link | {"text": with_other_words(rule, rng, words, lines)})


def _shape(word):
    return word.isdigit(), word.isidentifier(), word[0].isupper()
