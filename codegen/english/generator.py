"""The voice that has all the parts of the generator behind it."""

from rulewright.codegen.english import conditions, noun_phrases
from rulewright.codegen.english.phrases import Phrase, Thing
from rulewright.codegen.english.voice import Voice
from rulewright.dsl import typed


class English(Voice):
    def thing(self, node: typed.Expression) -> Phrase:
        return noun_phrases.thing(self, node)

    def items(self, node: typed.Expression) -> Thing:
        return noun_phrases.items(self, node)

    def claim(self, node: typed.Expression, *, denied: bool = False) -> Phrase:
        return conditions.claim(self, node, denied)
