"""Programs from `torch.export`."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from torch import nn
from torch.export import Dim, export

import disc


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second = nn.Linear(9, 9), nn.Linear(9, 9)
        self.second.weight = self.first.weight
        self.register_buffer("shift", torch.randn(9), persistent=False)

    def forward(self, x, pairs, *, scale=1):
        y = self.second(self.first(x).relu()) + self.shift + torch.tensor([1.0, 2, 3] * 3)
        return {"y": y * scale + pairs[::2, None], "mean": y.mean(0)}


@pytest.fixture(scope="module")
def net():
    return Net()


@pytest.fixture(scope="module")
def program(net):
    rows = Dim("rows", min=3, max=20)
    shapes = {"x": {0: rows}, "pairs": {0: 2 * rows}, "scale": None}
    return export(net, (torch.ones(5, 9), torch.ones(10)), {"scale": 3}, dynamic_shapes=shapes)


@pytest.fixture(scope="module")
def model(program):
    return disc.compile(program)


def inputs(rows, pairs=None):
    return torch.randn(rows, 9).numpy(), torch.randn(pairs or 2 * rows).numpy()


@torch.no_grad()
def check(net, arrays, results):
    expected = net(*map(torch.from_numpy, arrays), scale=3)
    torch.testing.assert_close([torch.from_numpy(each) for each in results], [*expected.values()])


@pytest.mark.parametrize("rows", [3, 11, 20])
def test_any_size_in_the_range(net, model, rows):
    arrays = inputs(rows)
    check(net, arrays, model(*arrays))


@pytest.mark.parametrize(
    ("sizes", "message"),
    [((2,), "at least 3"), ((21,), "at most 20"), ((5, 9), "dimension 0")],
)
def test_a_size_out_of_the_range_is_refused(model, sizes, message):
    with pytest.raises(disc.Error, match=message):
        model(*inputs(*sizes))


def test_the_artifact_runs_without_pytorch(net, model, tmp_path):
    arrays = inputs(7)
    model.save(tmp_path / "net.disc")
    np.savez(tmp_path / "in.npz", *arrays)
    script = f"""
import os, sys, numpy, disc
os.chdir({str(tmp_path)!r})
numpy.savez("out.npz", *disc.load("net.disc")(*numpy.load("in.npz").values()))
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    check(net, arrays, np.load(tmp_path / "out.npz").values())


def test_parameters_may_stay_out_of_the_artifact(net, program, tmp_path):
    disc.compile(program, embed_weights=False).save(tmp_path / "net.disc")
    other = Net()
    other.shift = net.shift
    weights = {name: tensor.numpy() for name, tensor in other.state_dict().items()}
    arrays = inputs(6)
    check(other, arrays, disc.load(tmp_path / "net.disc", weights=weights)(*arrays))


def test_a_mutation_is_refused():
    with pytest.raises(disc.Error, match="changes 'running_mean'"):
        disc.compile(export(nn.BatchNorm1d(4), (torch.ones(5, 4),)))


def test_an_unsupported_op_is_refused_and_explained():
    class Random(nn.Module):
        def forward(self, x):
            return torch.poisson(x) + 1

    program = export(Random(), (torch.ones(3),))
    with pytest.raises(disc.Error, match=r"aten\.poisson"):
        disc.compile(program)
    assert [each.op for each in disc.explain(program).left_out] == ["aten.poisson.default"]


class Branch(nn.Module):
    def forward(self, x, y):
        if (x.shape[0] > y.shape[0]) & ((x.shape[0] % 3 == 1) | (y.shape[0] == 9)):
            return x + y.sum()
        return x


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_branch_on_sizes_is_checked(is_saved, tmp_path):
    shapes = [{0: Dim.AUTO}] * 2
    program = export(Branch(), (torch.ones(7), torch.ones(4)), dynamic_shapes=shapes)
    if is_saved:
        torch.export.save(program, tmp_path / "branch.pt2")
        program = torch.export.load(tmp_path / "branch.pt2")
    model = disc.compile(program)
    for rows, others in [(10, 3), (11, 9)]:
        assert model(np.ones(rows, "f"), np.ones(others, "f")).tolist() == [1 + others] * rows
    for sizes in [(4, 5), (8, 3)]:
        with pytest.raises(disc.Error, match="exported only for"):
            model(*(np.ones(size, "f") for size in sizes))
