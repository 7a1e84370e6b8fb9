"""English verbs, as far as sheets and logs need them. Nothing here knows the rules."""

import re

MODALS = frozenset({"can", "may", "must", "could", "would", "will", "should"})
AUXILIARIES = MODALS | {"is", "are", "was", "were", "has", "have", "does", "do", "cannot"}


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


PREPOSITIONS = word_set(
    "at in on of to for from with by between near beside under over above below around against "
    "after before behind within aboard into through toward towards beyond without among alongside"
)
PARTICLES = word_set("up down out off away back home aside again ashore")
DETERMINERS = word_set("the a an their your its this that another each every one any some")
# A name that tells a reader its part in the game, wherever it stands.
ROLES = word_set(
    "destination victim opponent rival partner enemy winner loser attacker defender leader dealer"
)

_PARTICIPLES = dict(
    pair.split(":")
    for pair in word_set(
        "be:been begin:begun bet:bet bid:bid break:broken bring:brought build:built buy:bought "
        "cast:cast catch:caught choose:chosen cut:cut deal:dealt dig:dug do:done draw:drawn "
        "feed:fed fight:fought find:found flee:fled fly:flown get:got give:given go:gone "
        "hang:hung have:had hide:hidden hit:hit hold:held keep:kept know:known lay:laid "
        "lead:led leave:left "
        "lend:lent lose:lost make:made meet:met pay:paid put:put redraw:redrawn run:run say:said "
        "see:seen sell:sold send:sent set:set shed:shed shoot:shot show:shown sink:sunk "
        "slide:slid spend:spent split:split stand:stood steal:stolen strike:struck take:taken "
        "throw:thrown win:won withdraw:withdrawn bear:borne beat:beaten become:become bend:bent "
        "bind:bound bite:bitten blow:blown come:come cost:cost drink:drunk drive:driven eat:eaten "
        "fall:fallen forbid:forbidden forget:forgotten freeze:frozen grow:grown hear:heard "
        "hurt:hurt outbid:outbid overtake:overtaken quit:quit read:read rebuild:rebuilt "
        "repay:repaid reset:reset retake:retaken ride:ridden rise:risen seek:sought shake:shaken "
        "shut:shut sing:sung sit:sat slay:slain sleep:slept speak:spoken spin:spun spread:spread "
        "stick:stuck sweep:swept swim:swum swing:swung teach:taught tear:torn tell:told "
        "think:thought undo:undone wake:woken wear:worn write:written"
    )
)
# What a player does. With these, a yes/no called `passed` means "has passed", not "is passed".
_DEEDS = word_set(
    "act attack bank bet bid buy call challenge claim dig discard double draw explore fight fire "
    "fold gamble knock lead move pass pay peek play plunder raid redraw repair reroll rest roll "
    "sail score sell shoot spend steal swap take throw trade travel try use visit win"
)
# Enough to tell a label that gives an order from one that names a thing.
_VERBS = {*_PARTICIPLES, *_DEEDS} | word_set(
    "abandon accept add advance award board bribe burn cancel capture carry cash change check "
    "clear collect copy count cover deny deposit destroy divide dock donate drop end enter "
    "exchange fill flip follow gain hire join keep land launch load look mark name need offer open "
    "pick place press protect push raise reckon recruit refuse remove replace rescue retrieve "
    "return reveal rob sacrifice save scuttle search share shuffle skip start stay stop summon "
    "surrender touch tow turn unload wait kill dump borrow repay retreat "
    "tidy recover whisper mend finish post"
)
_ADJECTIVES = word_set(
    "next previous present best worst first last other own new old current active near far free "
    "open legal alive dead able ready highest lowest nearest strongest weakest top eligible "
    "available idle remaining living missing matching winning losing starting spare alike extra "
    "over out safe full empty down up"
)
_BASES = {"is": "be", "are": "be", "has": "have", "does": "do", "goes": "go"}
_THIRD_PERSON = {"be": "is", "have": "has", "do": "does", "go": "goes"}
_DOUBLES_ITS_END = re.compile(r"^[^aeiou]*[aeiou][^aeiouwxy]$|vel$|cel$")


def is_verb(word: str) -> bool:
    return word.lower() in _VERBS


def base_of(verb: str) -> str:
    """`gains` becomes `gain`."""
    if verb in _BASES or not verb.endswith("s") or verb.endswith("ss"):
        return _BASES.get(verb, verb)
    return re.sub(r"(?<=..)ies$", "y", re.sub(r"(?<=ss|ch|sh)es$|(?<=x)es$|(?<!ie)s$", "", verb))


def third_person(verb: str) -> str:
    ending = "es" if verb.endswith(("s", "x", "ch", "sh")) else "s"
    return _THIRD_PERSON.get(verb) or re.sub(r"(?<=[^aeiou])ys$", "ies", verb + ending)


def participle(verb: str) -> str:
    if " " in verb:
        head, _, particle = verb.partition(" ")
        return f"{participle(head)} {particle}"
    stem = verb + verb[-1] if _DOUBLES_ITS_END.search(verb) else verb.removesuffix("e")
    return _PARTICIPLES.get(verb) or re.sub(r"(?<=[^aeiou])y$", "i", stem) + "ed"


def gerund(verb: str) -> str:
    stem = verb + verb[-1] if _DOUBLES_ITS_END.search(verb) else re.sub(r"(?<=.[^e])e$", "", verb)
    return f"{stem}ing"


def is_participle(word: str) -> bool:
    return word in _PARTICIPLES.values() or (len(word) > 3 and bool(re.search("[^e]ed$", word)))


def is_adjective(word: str) -> bool:
    return word in _ADJECTIVES or is_participle(word)


def is_noun(name: str) -> bool:
    """Whether a name that an author made up could follow "a": `column`, but not `x` or `sold`."""
    last = name.split(" ")[-1]
    is_word = len(last) > 2 and last.isalpha() and last not in PREPOSITIONS | {"many", "much"}
    is_a_thing = last in _DEEDS or not is_adjective(last)  # a `bid` is its own participle
    return is_word and is_a_thing and (not last.endswith("s") or last.endswith("ss"))


def announces_an_amount(word: str) -> bool:
    """Whether a number after it counts something: `gains 1`, `with 1`, but not `island 1`."""
    is_a_verb = word in AUXILIARIES or (word.endswith("s") and is_verb(base_of(word)))
    return is_a_verb or word in (PREPOSITIONS | {"and", "or", "only", "pay", "take"}) - {"of"}


def predicate(label: str) -> tuple[str, str]:
    """What a yes/no says of its holder, as a verb and the rest: `have`, `used the spyglass`."""
    first, *rest = words = label.split(" ")
    deeds = set(map(participle, _DEEDS))
    if first in AUXILIARIES or (first.endswith("s") and is_verb(base_of(first)) and rest):
        noun = first == "has" and rest and not is_participle(rest[0])
        return base_of(first), _definite(rest) if noun else " ".join(rest)
    if first in deeds:
        return "have", f"{first} {_definite(rest)}".strip()
    if rest and rest[-1] in deeds:
        return "have", f"{rest[-1]} {_definite(words[:-1])}"
    is_state = is_adjective(first) and (
        not rest or rest[0] in PREPOSITIONS or first not in _ADJECTIVES
    )
    if not rest or first in PREPOSITIONS | DETERMINERS or is_state or first.endswith("ing"):
        return "be", label
    return "have", _definite(words)


def _definite(words: list[str]) -> str:
    needs_none = not words or words[0] in DETERMINERS | PREPOSITIONS or words[0].endswith("ing")
    return " ".join(words if needs_none else ["the", *words])
