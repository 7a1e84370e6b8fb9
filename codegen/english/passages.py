"""Blocks of instructions as passages, with the idioms that span several of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import assert_never

from rulewright.codegen.english import (
    actions,
    bookkeeping,
    callees,
    decisions,
    frequency,
    goods,
    guards,
    inlining,
    lists,
    loops,
    moves,
    names,
    nouns,
    offers,
    rewrites,
    rolls,
    tallies,
)
from rulewright.codegen.english.flow import Flow, callee
from rulewright.codegen.english.options import taking
from rulewright.codegen.english.phrases import (
    YOU,
    Clause,
    Entity,
    Phrase,
    Test,
    clause,
    doer,
    joined,
    noun,
    order,
    words,
)
from rulewright.codegen.english.prose import paragraphs
from rulewright.codegen.english.punctuation import quoted
from rulewright.codegen.english.sentences import (
    Handed,
    Item,
    Link,
    Told,
    addressed,
    carried_out_by,
    chained,
    looped,
    under,
)
from rulewright.codegen.english.speaker import text_of
from rulewright.codegen.english.usage import built_in, key_of, locals_in, sides
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed
from rulewright.dsl.graph.types import NUMBER, YES_NO
from rulewright.dsl.inflection import spoken
from rulewright.dsl.syntax import tree

Statements = Sequence[typed.Statement]
Holding = typed.Arm | typed.For | typed.AtOnce | typed.Repeat | typed.TakeTurns


def _leans_back(voice: Voice, test: typed.Expression) -> bool:
    """Whether it is about what was chosen or rolled in the sentences just before it."""
    return (
        any(key_of(x.code) in voice.fresh for x in locals_in(test)) or test.span in voice.stand_ins
    )


class Passages:
    """Steps, options and blocks with prose are `Handed` back to whoever lays out the page."""

    def __init__(self, flow: Flow, has_prose: Callable[[tree.Node], bool]) -> None:
        self.flow = flow
        self._has_prose = has_prose

    def tell(self, voice: Voice, block: Statements) -> list[Item]:
        waiting, told = guards.worth_telling(self.flow, voice, block), list[Item]()
        while waiting:
            if exchange := self._exchange(voice, waiting):
                told.append(exchange)
                waiting = waiting[len(exchange.sources) :]
                continue
            if run := bookkeeping.streak(voice.usage, waiting):
                again = [Told(order(None, "start", "counting again"), ())] * run.is_reset
                reward = [*self.tell(voice, run.body), *again]
                told += under(frequency.in_a_row(voice, run), tuple(run.lines), reward)
                waiting = waiting[len(run.lines) :]
                continue
            node, waiting = rewrites.branched(voice, waiting[0]), waiting[1:]
            if not isinstance(node, typed.If):
                voice, rolled = rolls.told_first(voice, node, waiting)
                told += rolled
            if isinstance(node, typed.Let):
                voice, naming = self._let(voice, node, waiting)
                told += naming
            elif isinstance(node, typed.Choose):
                return told + self._choose(voice, node, waiting)
            elif isinstance(node, typed.Parts):
                return told + self._parts(voice, node, waiting)
            elif isinstance(node, typed.Offer):
                return told + self._offer(voice, node, waiting)
            elif isinstance(node, typed.If):
                return told + self._if_and_rest(voice, node, waiting)
            else:
                told += self._statement(voice, node)
        return told

    def _exchange(self, voice: Voice, block: Statements) -> Told | None:
        """A swap, a draw or a payment with which a block starts. Its sources are all its lines."""
        if swapped := rewrites.swap(voice, block):
            one, other, size = swapped
            return Told(actions.swap(voice, one, other), tuple(block[:size]))
        if drawn := rewrites.lucky_dip(block):
            pick, move = drawn
            some = voice.thing(pick).but(before=("random",))
            inner = voice.but(stand_ins={**voice.stand_ins, pick.span: some})
            return Told(actions.action(inner, move), tuple(block[:2]))
        if mixed := rewrites.shuffled_in(block):
            return Told(moves.shuffle_in(voice, mixed), tuple(block[:2]))
        outright = rewrites.paid_outright(voice, block)
        first, *others = outright or block
        payment = others and tallies.transfer(voice, first, others[0], is_noted=bool(outright))
        return Told(payment, tuple(block[: 3 if outright else 2])) if payment else None

    def taken_up(self, voice: Voice, offer: typed.Decision, block: Statements) -> list[Item]:
        """What comes of an offer. A reader takes it that a price must be met, unless told not."""
        told, price = self.tell(voice, block), guards.unchecked_price(voice, offer, block)
        match told:
            case [Told(phrase=Clause() as act) as first, *rest] if price in first.sources:
                lack = Clause(voice.thing(offer.chooser), "afford", ("it",), "can", denied=True)
                act = act.but(rest=(*act.rest, words("(even if", lack, ")")))
                return [replace(first, phrase=act), *rest]
        return told

    def one(self, voice: Voice, node: typed.Statement) -> list[Item]:
        """A statement apart from its block, even one that a sheet would leave unsaid."""
        if isinstance(node, typed.Let):
            return self._let(voice, node, ())[1]
        return (
            self._choose(voice, node, [])
            if isinstance(node, typed.Choose)
            else self._statement(voice, node)
        )

    def provided(
        self, voice: Voice, tests: list[typed.Expression], block: Statements
    ) -> list[Item]:
        """A block under tests, which all must hold."""
        tests, block = guards.merged(self.flow, voice, tests, block)
        is_sequel = any(_leans_back(voice, test) for test in tests)
        voice = voice.but(fresh=frozenset())
        voice, tests, once = frequency.once_only(voice, tests, block)
        voice = inlining.singled_out(voice, tests, block)
        at = next((at for at, test in enumerate(tests) if test.code.rolls), len(tests))
        if tests[at:]:
            inner, told = rolls.told_first(voice, tests[at], ())
            told += self._arm(inner, "", tests[at:], self.tell(inner, block), is_sequel=bool(told))
            told, once = ([*told, frequency.of_luck(once)], None) if once else (told, None)
        else:
            told = self.tell(voice, block)
            # An "either way" that comes next must have just one condition to refer to.
            is_plain = all(getattr(item, "link", "") in ("act", "loop") for item in told)
            told = chained(told, is_conditional=True) if tests and is_plain else told
        if once and not once.is_optional:
            holding = joined("and", *map(voice.claim, tests[:at])) if at else None
            return under(frequency.first_time(once, holding), tuple(tests), told)
        told = self._arm(voice, "", tests[:at], told, is_sequel=is_sequel) if at else told
        return frequency.rationed(once, told)

    def _statement(self, voice: Voice, node: typed.Statement) -> list[Item]:
        match node:
            case typed.Step():
                return [Handed(node, voice.familiar())]
            case typed.If():
                return self._if(voice, node)
            case typed.Menu():
                return self._menu(voice, node)
            case typed.For() | typed.AtOnce():
                return self._for(voice, node)
            case typed.Repeat():
                return self._repeat(voice, node)
            case typed.TakeTurns():
                return self._take_turns(voice, node)
            case typed.Parts():
                return self._parts(voice, node, [])
            case typed.Offer():
                return self._offer(voice, node, [])
            case typed.Let() | typed.Choose() | typed.Note() | typed.Staged() | typed.Expect():
                return []
            case typed.Simple():
                return [Told(actions.action(voice, node), (node,))]
        assert_never(node)

    def body(self, voice: Voice, node: Holding) -> list[Item]:
        return (
            [Handed(node, voice.familiar())]
            if self._has_prose(node)
            else self.tell(voice.but(fresh=frozenset()), node.body)
        )

    def rulings(self, voice: Voice, node: typed.Decision) -> list[Item]:
        return [
            Handed(ruling, voice.familiar())
            for ruling in node.rulings
            if self.flow.can_apply(ruling)
        ]

    def _if_and_rest(self, voice: Voice, node: typed.If, rest: list[typed.Statement]) -> list[Item]:
        """What comes after branches that all leave is their "otherwise"."""
        arms = self.flow.arms(node)
        leaves = all(
            test and arm.body and isinstance(arm.body[-1], typed.Leave) for test, arm in arms
        )
        if not (arms and leaves and rest) or any(
            isinstance(n, tree.Step) for n in tree.walk(*rest)
        ):
            return self._if(voice, node) + self.tell(voice.but(fresh=frozenset()), rest)
        last = rewrites.arm(rest[0], None, *rest)
        return self._if(voice, typed.If(node, body=(*node.body, last)))

    def _if(self, voice: Voice, node: typed.If) -> list[Item]:
        arms, told = self.flow.arms(node), list[Item]()
        is_idle = [
            not (self._has_prose(arm) or guards.worth_telling(self.flow, voice, arm.body))
            for _, arm in arms
        ]
        while arms[1:] and is_idle[len(arms) - 1]:
            arms.pop()
        if (
            len(arms) == 2
            and is_idle[0]
            and (test := arms[0][0])
            and not (arms[1][0] or test.code.rolls)
        ):
            opening = words("if", voice.claim(test, denied=True))
            return under(
                opening, (test,), self.body(voice, arms[1][1]), follows=test.span in voice.stand_ins
            )
        if len(arms) == 1 and not self._has_prose(arms[0][1]):
            test, arm = arms[0]
            return self.provided(voice, typed.joined_by(test, "and") if test else [], arm.body)
        if arms and (first := arms[0][0]):
            voice, told = rolls.told_first(voice, first, ())
        tests = [test for test, _ in arms if test]
        is_sequel = bool(told) or any(_leans_back(voice, test) for test in tests)
        is_on_a_roll = all(rolls.outcome(voice, test) for test in tests)
        is_table = is_on_a_roll and all(sides(test, "is") for test in tests)
        is_shared = False  # with another player, who acts in an earlier branch
        for at, (test, arm) in enumerate(arms):
            inner = inlining.singled_out(voice, [test] if test else [], arm.body)
            body, word = self.body(inner, arm), "otherwise" * bool(at and not is_table)
            doers = [doer(item.phrase) for item in body if isinstance(item, Told)]
            body = addressed(body) if is_shared else body
            is_shared |= any(x and x.person and x is not YOU for x in doers)
            if at and not test and is_on_a_roll:
                body = under(words("on any other roll"), (), body, follows=True)
            elif at == 1 and not test and isinstance(voice.stand_ins.get(tests[0].span), Clause):
                body = under(
                    words("if", voice.claim(tests[0], denied=True)), (), body, follows=True
                )
            elif at or test:
                own, has_else = [test] if test else [], at + 1 < len(arms)
                body = self._arm(voice, word, own, body, is_sequel=is_sequel, has_else=has_else)
            told += body
        return told

    def _arm(
        self,
        voice: Voice,
        opening: str,
        tests: list[typed.Expression],
        body: list[Item],
        *,
        is_sequel: bool = False,
        has_else: bool = False,
    ) -> list[Item]:
        on_a_roll = rolls.outcome(voice, tests[0]) if len(tests) == 1 else None
        test = on_a_roll or (
            words("if", joined("and", *map(voice.claim, tests))) if tests else None
        )
        phrase = words(opening, "," * bool(opening), test) if test else words(opening)
        follows = is_sequel or bool(opening or on_a_roll)
        return under(phrase, tuple(tests), body, follows=follows, has_else=has_else)

    def _let(self, voice: Voice, node: typed.Let, rest: Statements) -> tuple[Voice, list[Item]]:
        code, value = node.name.code, node.value
        name = names.entity(voice, node.name.name, code)
        if isinstance(value, typed.Do):
            deed = actions.do(voice, value)
            assert value.routine
            result = callees.outcome(
                voice, value.routine, callees.values_of(voice, value.routine, value.arguments)
            )
            if code.type == YES_NO and not voice.usage.writers[key_of(code)]:
                if not value.routine.result_label:
                    result = clause(
                        words(quoted(callees.title_of(voice, value.routine))), "succeed"
                    )
                return voice.knowing(code, result), [Told(deed, (node,))]
            called = words(quoted(spoken(node.name.name))) if code.type == YES_NO else name
            voice = voice if code.type == YES_NO else voice.knowing(code, name)
            return voice, [Told(words(deed, ", and call the result", called), (node,))]
        if holder := rewrites.is_set_aside(voice, node, rest) and moves.holder_of(voice, value):
            aside = voice.noun(code.type).several().but(before=("set-aside",))
            act = order(holder, "set", "aside", lists.handled(voice, value))
            return voice.knowing(code, aside), [Told(act, (node,))]
        if inlined := inlining.inlined(voice, node, rest):
            voice = voice.but(fresh=voice.fresh | {key_of(code)}) if value.code.rolls else voice
            return inlining.standing_for(voice, node, inlined, rest), []
        if code.type == YES_NO:
            holds, settled = (
                voice.but(looks_back=False).claim(node.name),
                voice.figures.fixed(value),
            )
            voice = voice.knowing(code, holds)
            start = holds if settled else voice.claim(node.name, denied=True)
            phrase = (
                words(holds, "if", voice.claim(value))
                if settled is None
                else words("to begin with,", start)
            )
            return voice, [Told(phrase, (node,), link="aside")]
        is_blank = built_in(value) == "nothing" or (
            isinstance(value, typed.ListOf) and not value.items
        )
        if is_blank:
            phrase = words(
                "to begin with, there",
                "are no" if name.plural else "is no",
                name.later.but(determiner=""),
            )
        elif code.type == NUMBER and inlining.needs_no_name(voice, node, rest):
            name = name.but(later=voice.noun(NUMBER).but(before=("noted",)))
            return voice.knowing(code, name), [
                Told(order(None, "note", voice.thing(value)), (node,))
            ]
        else:
            phrase = words(clause(name, "be", lists.whole(voice, value)))
        return voice.knowing(code, name), [Told(phrase, (node,), link="aside")]

    def _choose(self, voice: Voice, node: typed.Choose, rest: list[typed.Statement]) -> list[Item]:
        """With all that follows it in its block."""
        chooser, code = voice.thing(node.chooser), node.name.code
        inner, item = voice.with_item(code, decisions.offer(voice, node), "chosen")
        choice = Clause(
            chooser,
            "choose",
            (item, "in secret" * node.secretly, decisions.if_able(node)),
            "may" * node.may,
            order=True,
        )
        if offers.needs_a_name(voice, node, rest):
            item = names.entity(voice, node.name.name, code)
            inner = voice.knowing(code, item)
            choice = choice.but(rest=(decisions.offer(voice, node), "as", item, *choice.rest[1:]))
        rulings = self.rulings(voice, node)
        declined, rest = offers.if_declined(self.flow, node, rest)
        taken, rest = offers.if_chosen(self.flow, node, rest)
        if taken is None:
            inner = offers.answering(inner, node, chooser, rest)
            inner = inner.but(fresh=frozenset([key_of(code)]))
            link: Link = "aside" if node.may else "act"
            sequel = offers.done_by(chooser, item, self.tell(inner, rest))
            own = None if rulings else decisions.of_choice(voice, node, chooser)
            if own and offers.is_told_by_its_use(voice, node, item, rest, sequel):
                inner, item = voice.with_item(code, own, "chosen")
                return offers.done_by(chooser, item, self.tell(inner, rest))
            return [Told(choice, (node,), link=link), *rulings, *sequel]
        following = self.taken_up(inner, node, taken) if node.may else self.tell(inner, taken)
        following = offers.done_by(chooser, item, following)
        following = offers.priced(chooser, following) if node.may else following
        if node.if_able and not (node.may or rulings) and offers.is_done_to(item, following):
            return [Told(choice, (node,)), *following, *self.tell(inner, rest)]
        told = offers.fused(choice, item, following, node) if node.may else None
        if told is None:
            told = offers.offered(choice, (node,), following)
        if otherwise := self.tell(inner, declined):
            opening = words("if", clause(chooser, "do").but(denied=True))
            told += under(opening, (), otherwise, follows=True)
        return [*told, *rulings, *self.tell(inner, rest)]

    def _parts(self, voice: Voice, node: typed.Parts, rest: list[typed.Statement]) -> list[Item]:
        first, chosen = node.body[0], list[Phrase]()
        for part in node.body:
            name = names.entity(voice, part.name.name, part.name.code).but(abstract=True)
            chosen.append(words(name, "(", decisions.offer(voice, part), ")"))
            voice = voice.knowing(part.name.code, name)
        chooser = voice.thing(first.chooser)
        secrecy = "in secret" * any(part.secretly for part in node.body)
        choice = order(chooser, "choose", secrecy, joined("and", *chosen)).but(
            modal="may" * first.may
        )
        told: list[Item] = [Told(choice, (node,), link="offer" if first.may else "aside")]
        taken, rest = offers.if_chosen(self.flow, first, rest)
        if taken is not None:
            told += under(offers.if_so(chooser), (), self.tell(voice, taken), follows=True)
        told += (ruling for part in node.body for ruling in self.rulings(voice, part))
        return told + self.tell(voice, rest)

    def _offer(self, voice: Voice, node: typed.Offer, rest: list[typed.Statement]) -> list[Item]:
        partner = noun("player", after=("who accepted",), person=True)
        trade = "the first who can pay and accepts makes the trade"
        if not node.among.type.many:
            trade = "if they can pay and accept, the trade is made"
        menus = (n for n in tree.walk(*node.body) if isinstance(n, typed.Menu))
        return [
            Told(goods.offer(voice, node), (node,), link="offer"),
            Told(words(trade), (), link="aside", follows=True),
            *(ruling for menu in menus for ruling in self.rulings(voice, menu)),
            *self.tell(voice.knowing(node.name.code, Entity(partner, person=True)), rest),
        ]

    def _menu(self, voice: Voice, node: typed.Menu) -> list[Item]:
        chooser = voice.thing(node.chooser)
        options = list(filter(self.flow.can_apply, node.options))
        rulings = self.rulings(voice, node)
        idle = [
            o for o in options if not (o.when or guards.worth_telling(self.flow, voice, o.body))
        ]
        active = [option for option in options if not any(option is other for other in idle)]
        is_one_offer = len(active) == 1 and (idle or node.may) and not rulings
        if (
            is_one_offer
            and not any(map(self._has_prose, options))
            and len({o.span.variant for o in options}) == 1
        ):
            option = active[0]
            tests = typed.joined_by(option.when, "and") if option.when else []
            voice, tests, once = frequency.once_only(voice, tests, option.body)
            tests = [test for test in tests if not guards.is_price(voice, test, node, option.body)]
            act = taking(voice, chooser, option).but(modal="may")
            following = self.taken_up(voice, node, option.body)
            told = offers.bargain(act, following, node) or offers.offered(act, (node,), following)
            return frequency.rationed(once, self._arm(voice, "", tests, told) if tests else told)
        if not rulings and (
            either := self._either(voice, node, active, may=node.may or bool(idle))
        ):
            return [either]
        choice = Clause(chooser, "choose", ("one of these",), "may" * node.may, order=True)
        return [
            Told(choice, (), [Handed(option, voice.familiar()) for option in options], "list"),
            *rulings,
        ]

    def _either(
        self, voice: Voice, menu: typed.Menu, options: list[typed.Option], *, may: bool
    ) -> Told | None:
        """`either draw a card or gain 2 coins`, if nothing else needs the options' names."""
        is_named = voice.usage.readers[key_of(menu.name.code)] or not menu.span.variant
        if is_named or len(options) != 2 or paragraphs(tree.walk(menu)):
            return None
        for option in options:
            tests = typed.joined_by(option.when, "and") if option.when else []
            is_free = all(guards.is_price(voice, test, menu, option.body) for test in tests)
            if not is_free or option.hooks.triggers or option.span.variant != menu.span.variant:
                return None
        ways = [self.taken_up(voice, menu, option.body) for option in options]
        return offers.either(voice.thing(menu.chooser), ways, may=may)

    def _for(self, voice: Voice, node: typed.For | typed.AtOnce) -> list[Item]:
        each = voice.items(guards.affordable(voice, node)).single("each")
        if node.name.type == NUMBER:
            inner = voice.lettered(node.name.code)
            opening = words("for", each.but(one=f"{each.one} {text_of(inner.thing(node.name))}"))
            return looped(
                under(opening, (node.source,), self.body(inner, node), is_condition=False)
            )
        if isinstance(node, typed.For):
            if hit := loops.first_match(self.flow, voice, node, each):
                return self._for_the_first(voice, node, hit)
            voice = loops.with_ways_out(self.flow, voice, node)
        block: Statements = node.body
        inside, tests = list(tree.walk(*block)), list[typed.Expression]()
        manner = loops.manner_of(voice, node, each)
        made = (n.name for n in inside if isinstance(n, typed.For | typed.Choose))
        has_rival = any(name.type == node.name.type for name in made)
        if has_rival or self._has_prose(node) or any(isinstance(n, typed.Step) for n in inside):
            item = names.entity(voice, node.name.name, node.name.code)
            inner = voice.knowing(node.name.code, item)
        else:
            if isinstance(node, typed.For):
                tests, each, block = loops.sifted(self.flow, voice, node, each)
                each, manner = loops.in_order(each, manner)
            inner, item = voice.with_item(node.name.code, each)
        inner = inner.but(actor=item) if item.person else inner
        told = self.body(inner, node) if block is node.body else self.tell(inner, block)
        told = carried_out_by(item, told) if item.person else told
        if each.determiner == "a" or (item.first and loops.is_distributive(told, item)):
            told = under(words(manner), (), told, is_condition=False) if manner else told
        else:
            is_called = not item.first and spoken(node.name.name) != each.one
            whom = (each, "(", item, ")") if is_called else (item if item.first else each,)
            opening = words("for", *whom, "," * bool(manner), manner)
            told = under(opening, (node.source,), told, is_condition=False)
        return self._arm(voice, "", tests, looped(told)) if tests else looped(told)

    def _for_the_first(self, voice: Voice, node: typed.For, hit: loops.Sifted) -> list[Item]:
        inner, item = voice.with_item(node.name.code, hit.each)
        told = self.tell(inner.but(actor=item) if item.person else inner, hit.block)
        told = carried_out_by(item, told) if item.person else told
        acts = [x.phrase for x in told if isinstance(x, Told) and x.link == "act"]
        if acts and len(acts) == len(told) and all(doer(act) is item for act in acts):
            return [Told(joined("and", *acts), (node.source, *hit.block), link="loop")]
        return looped(under(words("for", item), (node.source,), told, is_condition=False))

    def _repeat(self, voice: Voice, node: typed.Repeat) -> list[Item]:
        body = self.body(voice, node)
        told = loops.repeated(voice, node, body)
        return told or looped(
            under(loops.repeating(voice, node), (node,), body, is_condition=False)
        )

    def _take_turns(self, voice: Voice, node: typed.TakeTurns) -> list[Item]:
        code, sort = node.name.code, voice.noun(node.name.type)
        is_yours = sort.person and voice.actor is not YOU
        name = (
            YOU if is_yours else Entity(sort.but(after=("whose turn it is",)), person=sort.person)
        )
        inner = voice.knowing(code, name).but(actor=name if sort.person else voice.actor)
        takers = voice.items(node.among) if node.among else noun("players")
        parts: list[Phrase | str] = [
            clause(takers, "take", "turns", "" if node.among else "clockwise")
        ]
        if node.starter or not node.among:
            parts += [", starting with", voice.thing(node.starter) if node.starter else "player 1"]
        if laps := loops.laps(voice, node):
            parts += [", for", laps]
        elif node.until:
            due = Entity(sort.but(after=("about to take a turn",)), person=sort.person)
            parts += [", until", voice.knowing(code, due).claim(node.until)]
        told = [Told(words(*parts), (node,), link="aside")]
        if node.counting and not laps:
            lap = f"each time around is one {nouns.singular(spoken(node.counting.name))}"
            told.append(Told(words(lap), (), link="aside"))
        if node.skipping:
            judging, item = voice.with_item(code)
            skipped = sort.single("any").but(tests=(Test(item, judging.claim(node.skipping)),))
            told.append(
                Told(
                    order(None, "skip", skipped, ", and stop once all are skipped"),
                    (),
                    link="aside",
                )
            )
        body = guards.worth_telling(self.flow, voice, node.body)
        if len(body) == 1 and getattr(callee(body[0]), "name", "") == "turn":
            return [replace(told[0], sources=(body[0],)), *told[1:]]
        opening = "each time your turn comes" if is_yours else "on each turn"
        return [*told, *under(words(opening), (), self.body(inner, node))]
