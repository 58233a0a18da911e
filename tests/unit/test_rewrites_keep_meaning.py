"""Every fold and pattern must refine the program: the same values wherever it gave no poison and was defined.

`AUDIT_SCALE=100 pytest tests/unit/test_rewrites_keep_meaning.py` tries a hundred times as many functions.
"""

import itertools
import os
from random import Random

import numpy as np
import pytest
from audit.evaluator import outcome, refines
from audit.flow_functions import branches, control_flow
from audit.index_functions import affine_maps, linearizations, reshapes, views
from audit.scalar_functions import scalars
from audit.tensor_chains import Tensors
from audit.vector_chains import Vectors

import pyasyncopt

SCALE = int(os.environ.get("AUDIT_SCALE", "1"))
MOST_INPUTS = 81


def counterexample(text, inputs, passes):
    before, after = [pyasyncopt.parse(text, allow_unregistered=True) for _ in range(2)]
    pyasyncopt.optimize(after, f"builtin.module({passes})")
    for arguments in inputs if str(after) != str(before) else []:
        old = outcome(before.body.first, arguments)
        if old is not None and not refines(new := outcome(after.body.first, arguments), old):
            return f"{before}became\n{after}and on {arguments} gives {new} for {old}"
    return None


def draw(generate, seed):
    random = Random(seed)
    function, results = generate(random)
    inputs = list(itertools.product(*function.inputs))
    return function.text(results), random.sample(
        inputs, min(len(inputs), MOST_INPUTS if len(function.arguments) < 3 else MOST_INPUTS // 4)
    )


@pytest.mark.parametrize(
    ("generate", "count", "passes"),
    [
        (scalars, 500, "canonicalize"),
        (affine_maps, 40, "canonicalize"),
        (linearizations, 150, "canonicalize"),
        (control_flow, 20, "canonicalize,cse,canonicalize"),
        (branches, 30, "canonicalize{region-simplify=aggressive}"),
        (views, 100, "canonicalize"),
        (reshapes, 100, "canonicalize"),
    ],
)
def test_random_functions(generate, count, passes):
    for seed in range(count * SCALE):
        assert counterexample(*draw(generate, seed), passes) is None


def wrong_result(text, arguments, expected):
    module = pyasyncopt.parse(text)
    pyasyncopt.optimize(module, "builtin.module(canonicalize)")
    (result,) = pyasyncopt.run(module, "f", arguments=arguments).results
    return None if np.array_equal(result, expected) else f"{text}became\n{module}which gives {result} for {expected}"


@pytest.mark.parametrize("chain", [Vectors, Tensors])
def test_random_array_functions(chain):
    for seed in range(100 * SCALE):
        assert wrong_result(*chain(Random(seed)).build()) is None
