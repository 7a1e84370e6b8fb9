"""English grammar on plain strings: plurals, articles, negation. Nothing here knows the rules."""

import re

from rulewright.dsl.inflection import inflected

NUMBER_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    *("nineteen", "twenty"),
)
ORDINAL_WORDS = (
    *("zeroth", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"),
    *("ninth", "tenth", "eleventh", "twelfth"),
)
PREPOSITIONS = frozenset({
    "at", "in", "on", "of", "to", "for", "from", "with", "by", "between", "near", "beside",
    "under", "over", "above", "below", "around", "against", "after", "before", "behind", "within",
    "aboard", "into", "through", "toward", "towards", "beyond", "without",
})  # fmt: skip
MODALS = frozenset({"can", "may", "must", "could", "would", "will", "should"})
AUXILIARIES = MODALS | {"is", "are", "was", "were", "has", "have", "does", "do"}
DETERMINERS = frozenset({
    "the", "a", "an", "their", "your", "its", "this", "that", "another", "each", "every",
})  # fmt: skip

_PLURAL_VERBS = {"is": "are", "was": "were", "has": "have", "does": "do", "goes": "go"}
_AFTER_HEAD = PREPOSITIONS | {
    "that",
    "who",
    "whom",
    "which",
    "whose",
    "left",
    "still",
    "not",
    "next",
}
_PARTICIPLES = frozenset({
    "been", "won", "lost", "sunk", "taken", "given", "seen", "chosen", "made", "done", "left",
    "broken", "drawn", "found", "hidden", "held", "led", "shot", "hit", "spent", "paid", "known",
    "built", "dealt", "kept", "run", "gone", "dug", "shown", "thrown", "stolen", "begun", "tried",
})  # fmt: skip
_ADJECTIVES = frozenset({
    "next", "previous", "present", "best", "worst", "first", "last", "other", "own", "new", "old",
    "current", "active", "near", "far", "free", "open", "legal", "alive", "dead", "able", "ready",
    "highest", "lowest", "nearest", "strongest", "weakest", "top", "eligible", "available", "idle",
    "remaining", "living", "missing", "matching", "winning", "losing", "starting", "spare",
    "alike", "met", "tied", "extra",
})  # fmt: skip


def is_plural(noun: str) -> bool:
    if noun.startswith(("what ", "how ", "where ", "whether ")):
        return False
    head = _split_at_head(noun)[1].lower()
    return head not in ("is", "this") and inflected(head, plural=False) != head


def plural(noun: str) -> str:
    """Inflects the head of a phrase: `pair of dice` becomes `pairs of dice`."""
    before, head, after = _split_at_head(noun)
    return noun if is_plural(noun) else before + inflected(head, plural=True) + after


def singular(noun: str) -> str:
    if not is_plural(noun):
        return noun
    before, head, after = _split_at_head(noun)
    after = re.sub(r"^( (?:who|that|which)) (are|have|were)\b", _singular_verb, after)
    return before + inflected(head, plural=False) + after


def _singular_verb(clause: re.Match[str]) -> str:
    return f"{clause[1]} {next(one for one, many in _PLURAL_VERBS.items() if many == clause[2])}"


def head_of(noun: str) -> str:
    return _split_at_head(noun)[1]


def belonging(noun: str, holder: str) -> str:
    """`rival of the thief who has a flag`: the holder goes straight after the head."""
    before, head, after = _split_at_head(noun)
    return f"{before}{head} of {holder}{after}" if holder else noun


def _without_s(word: str) -> str:
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes", "uses")) else word[:-1]


def _split_at_head(noun: str) -> tuple[str, str, str]:
    """The head is the last word before any preposition or relative clause."""
    words = noun.split(" ")
    end = next(
        (
            at
            for at, word in enumerate(words)
            if at and (word in _AFTER_HEAD or word.startswith("(") or _ends_noun(words, at))
        ),
        len(words),
    )
    before, after = words[: end - 1], words[end:]
    return "".join(f"{w} " for w in before), words[end - 1], "".join(f" {w}" for w in after)


def _ends_noun(words: list[str], at: int) -> bool:
    """As `won` does in `tricks won`."""
    return is_participle(words[at]) and words[at - 1].endswith("s") and "'" not in words[at - 1]


def is_participle(word: str) -> bool:
    return word in _PARTICIPLES or (len(word) > 4 and word.endswith("ed") and word[-3] != "e")


def is_adjective(word: str) -> bool:
    return word in _ADJECTIVES or is_participle(word)


def indefinite(noun: str) -> str:
    if noun.split(" ")[0] == "other":
        return f"an{noun}"
    vowel = re.match(r"\W*(?!uni|use|one\b|eu)([aeiou]|hour|hono|8|1[18]\b)", noun.lower())
    return f"{'an' if vowel else 'a'} {noun}"


def definite(noun: str) -> str:
    first = noun.split(" ")[0]
    is_named = re.match(r"([A-Z]\w* )*\S+('s|s') ", noun)
    stands_alone = first.lower() in DETERMINERS or first in ("what", "how", "where", "whether")
    return noun if is_named or stands_alone else f"the {noun}"


def possessive(owner: str, thing: str) -> str:
    """`the ship's crew`, but `the crew of the first ship at the board`."""
    words, thing = owner.split(" "), thing.removeprefix("the ")
    if len(words) > 4 or _AFTER_HEAD.intersection(words[2:]) or owner.endswith((")", "”")):
        return f"the {thing} of {owner}"
    return f"{owner}' {thing}" if is_plural(owner) and owner.islower() else f"{owner}'s {thing}"


def ordinal(number: int) -> str:
    if 0 <= number < len(ORDINAL_WORDS):
        return ORDINAL_WORDS[number]
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def plural_verb(predicate: str) -> str:
    """`is sunk` becomes `are sunk`, and `belongs to Red` becomes `belong to Red`."""
    verb, space, rest = predicate.partition(" ")
    plain = _PLURAL_VERBS.get(verb) or (_without_s(verb) if is_plural(verb) else verb)
    return plain + space + rest


def has_verb(text: str) -> bool:
    return not AUXILIARIES.isdisjoint(text.split(" "))


def denied(clause: str) -> str:
    """The opposite of a clause. Its subject should be one word or a `{placeholder}`."""
    words = clause.split(" ")
    at = next((i for i, w in enumerate(words) if w in AUXILIARIES or w == "cannot"), None)
    if words[0].endswith("}") and len(words) > 1 and words[1] not in AUXILIARIES:
        at = 1 if is_plural(words[1]) else at
    if at is None or not {"and", "or", "that", "who", "which"}.isdisjoint(words[:at]):
        return f"it is not true that {clause}"
    if not {"and", "or", "every", "all", "each", "some"}.isdisjoint(words):
        return f"it is not true that {clause}"
    verb, following = words[at], "".join(words[at + 1 : at + 2])
    if following in ("not", "no"):
        words[at : at + 2] = [verb] if following == "not" else [verb, "some"]
    elif verb in ("can", "cannot"):
        words[at] = "cannot" if verb == "can" else "can"
    elif verb in ("has", "have") and not is_participle(following):
        words[at] = "does not have" if verb == "has" else "do not have"
    else:
        words[at] = f"{verb} not" if verb in AUXILIARIES else f"does not {plural_verb(verb)}"
    return " ".join(words)


def capitalised(text: str) -> str:
    start = 1 + text.startswith(("“", "("))
    return text[:start].upper() + text[start:]


def in_mid_sentence(text: str) -> str:
    """Lowers the capital of a heading, unless it looks like part of a name."""
    return text[:1].lower() + text[1:] if text[1:] == text[1:].lower() else text


def sentence(text: str, ending: str = ".") -> str:
    closed = text.rstrip('"”').endswith((".", "!", "?", ":"))
    return capitalised(text if closed or not text else text + ending)


def quoted(text: str) -> str:
    return f"“{text}”"


def names_in(text: str) -> list[str]:
    return re.findall(r"[^\W\d]\w*", text)
