"""Pickling models."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import programs
import pytest
from safetensors.numpy import save_file

import disc

X = programs.counting(3, 5)


def check_dense(model):
    weights = programs.dense_weights()
    product, bias = model(X)
    np.testing.assert_array_equal(product, X @ weights["w"])
    np.testing.assert_array_equal(bias, weights["b"])


def test_runs_in_another_process(build):
    code = "import pickle, sys; model, x = pickle.load(sys.stdin.buffer); print(model(x, x).sum())"
    message = pickle.dumps((build(programs.ADD), programs.counting(2, 3)))
    assert subprocess.check_output([sys.executable, "-c", code], input=message) == b"30.0\n"


def test_keeps_its_options(build):
    model = build(programs.ADD, threads=1)
    twin = copy.deepcopy(model)
    assert (twin.device, twin.threads, twin.inputs) == (model.device, model.threads, model.inputs)


def test_kept_weights_are_those_that_were_bound(build):
    weights = programs.dense_weights()
    model = build(programs.DENSE, weights=weights, keep_weights=True)
    weights["w"][:] = 0
    for _ in range(2):
        model = pickle.loads(pickle.dumps(model))
        check_dense(model)


def test_weights_on_a_device_are_kept(build, tmp_path):
    first = build(programs.DENSE, weights=programs.dense_weights())
    first.save(tmp_path / "model.disc")
    weights = {
        key: disc.upload(each, first.device) for key, each in programs.dense_weights().items()
    }
    model = disc.load(tmp_path / "model.disc", weights=weights, keep_weights=True)
    check_dense(pickle.loads(pickle.dumps(model)))


def test_dropped_weights_are_an_error(build):
    with pytest.raises(disc.Error, match="keep_weights=True"):
        pickle.dumps(build(programs.DENSE, weights=programs.dense_weights()))


def test_weights_file_travels_unless_it_has_changed(build, tmp_path):
    path = tmp_path / "weights.safetensors"
    save_file(programs.dense_weights(), path)
    model = build(programs.DENSE, weights=path, weight_names=["w", "b"])
    message = pickle.dumps(model)
    save_file({"w": X}, path)
    check_dense(copy.deepcopy(pickle.loads(message)))
    with pytest.raises(disc.Error, match="has changed since it was loaded"):
        pickle.dumps(model)
