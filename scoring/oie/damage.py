"""The error that an attention check puts into a system's tuples."""

import random
from dataclasses import replace

from scoring.data import Output, render
from scoring.human.damage import Damage
from scoring.oie.tuples import output_of, relations_in


def swapped_arguments(output: Output, chance: random.Random) -> Damage | None:
    relations = relations_in(output)
    candidates = [index for index, each in enumerate(relations) if len({part.text for part in each.arguments[:2]}) == 2]
    if not candidates:
        return None
    index = chance.choice(candidates)
    subject, first_object, *others = relations[index].arguments
    relations[index] = replace(relations[index], arguments=(first_object, subject, *others))
    start = sum(len(render(each)) + 1 for each in relations[:index])
    return Damage(output_of(relations), start, start + len(render(relations[index])), index)
