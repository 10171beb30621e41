"""Grading's inputs catch every small change to a solution that changes what it does."""

import json
from functools import cache

import numpy as np
import pytest

from lecturetools.classroom.checks.values import encode
from lecturetools.classroom.checks.verdict import call, wrong_parts
from tests.homework.conftest import SHEETS, shipped
from tests.homework.mutants import mutants, wide_inputs

pytestmark = pytest.mark.slow
DRAWS = 100


@cache
def draws():
    return [wide_inputs(np.random.default_rng(seed)) for seed in range(DRAWS)]


def first_failure(question, function, through, cases):
    for case in cases:
        outcome = call(question, function, through, case["arguments"])
        if outcome.faults or wrong_parts({"cases": [case]}, [outcome]):
            return case
    return None


@pytest.mark.parametrize("sheet", SHEETS)
def test_a_mutant_that_behaves_differently_is_caught(sheet):
    master, escaped, tried, caught = shipped(sheet), [], 0, 0
    for name, question in master.hidden.items():
        solution, through = master.definitions[name].solution, master.definitions[name].through
        wide = [{"arguments": json.loads(json.dumps(encode(list(draw[name]))))} for draw in draws()]
        for case in wide:
            parts, faults = call(question, solution, through, case["arguments"])
            assert not faults
            case["expected"] = encode(parts)
        for source in mutants(next(x.source for x in master.statements if name in x.binds)):
            exec(source, namespace := dict(solution.__globals__))
            tried += 1
            if first_failure(question, namespace[name], through, question["cases"]):
                caught += 1
            elif case := first_failure(question, namespace[name], through, wide):
                escaped.append(f"{source}\n{str(case['arguments'])[:300]}")
    print(f"{sheet}: {tried} mutants, {caught} caught, {tried - caught - len(escaped)} behave alike")
    assert not escaped, "\n\n".join(escaped)
    assert caught > 0.8 * tried > 200
