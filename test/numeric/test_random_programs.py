"""A quick run of the random programs in `fuzz`. utils/fuzz runs any number of them."""

import numpy as np

from .fuzz.run import check, generate
from .fuzz.trial import Runner, Trial
from .hlo import Input, elementwise, evaluate
from .ops import reverse


def test_random_programs(request):
    target = request.config.getoption("target")
    failed, *_ = check(range(200 if target.startswith("cpu") else 100), target)
    assert not failed


def test_a_seed_gives_one_program():
    first, second = (generate(7)[0] for _ in range(2))
    assert first.source == second.source
    assert first.describe() == second.describe()


def test_one_wrong_element_is_found_and_shrunk_to_its_op(request):
    x = Input("n")
    before = reverse(x * 2, [0])
    faulty = elementwise("negate", lambda x: np.where(x == 0, 0.0, -x), before)
    after = reverse(faulty * 3, [0])
    cases = [{x: np.arange(start, 50, dtype=np.float32)} for start in (1, -50, 0)]
    for case in cases:
        evaluate([after], case)

    trial, runner = Trial([before, after], cases), Runner(request.config.getoption("target"))
    trial, fault = trial.shrink(trial.find_fault(runner), [before, faulty, after], runner)
    assert (trial.inputs, trial.results) == ([before], [faulty])
    assert fault.text == "result 0: 1 of 50 wrong: -0.0 at (49,), expected 0.0"
