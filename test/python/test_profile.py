"""The per-kernel profile. Times are checked only against each other."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from programs import ADD, DENSE, counting, dense_weights

import disc

TWO_SUMS = """
func.func @main(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %x = stablehlo.reduce(%a init: %zero) applies stablehlo.add across dimensions = [1]
      : (tensor<?x?xf32>, tensor<f32>) -> tensor<?xf32> loc("/home/a/net.py":10:1)
  %y = stablehlo.reduce(%b init: %zero) applies stablehlo.add across dimensions = [1]
      : (tensor<?x?xf32>, tensor<f32>) -> tensor<?xf32> loc(callsite("net.py":20:1 at "b.py":5:1))
  return %x, %y : tensor<?xf32>, tensor<?xf32>
}
"""

LOOKUP = """
func.func @main(%table: tensor<?x8xf32>, %ids: tensor<?x1xi32>) -> tensor<?x8xf32> {
  %y = "stablehlo.gather"(%table, %ids) {slice_sizes = array<i64: 1, 8>,
      dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
                                            start_index_map = [0], index_vector_dim = 1>}
      : (tensor<?x8xf32>, tensor<?x1xi32>) -> tensor<?x8xf32>
  return %y : tensor<?x8xf32>
}
"""

SORT = """
func.func @main(%x: tensor<?xi32>) -> tensor<?xi32> {
  %y = "stablehlo.sort"(%x) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %less = stablehlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) {dimension = 0 : i64} : (tensor<?xi32>) -> tensor<?xi32>
  return %y : tensor<?xi32>
}
"""

FFT = """
func.func @main(%x: tensor<?x16xf32>) -> tensor<?x9xcomplex<f32>> {
  %y = stablehlo.fft %x, type = RFFT, length = [16]
      : (tensor<?x16xf32>) -> tensor<?x9xcomplex<f32>>
  return %y : tensor<?x9xcomplex<f32>>
}
"""


@pytest.fixture(scope="module")
def add(build):
    return build(ADD)


def record(model, *inputs):
    with disc.profile() as profile:
        model(*inputs)
    return profile


def read_trace(profile, folder):
    profile.save_trace(folder / "trace.json")
    return json.loads((folder / "trace.json").read_text())["traceEvents"]


def test_work_follows_the_sizes(add):
    with disc.profile() as profile:
        for rows in (0, 8, 1000):
            a = counting(rows, 3)
            assert_array_equal(add(a, a), 2 * a)
    add(a, a)
    rows = profile.rows
    assert {row.source for row in rows} == {"program.mlir:3"}
    assert sum(row.runs for row in rows) == 2
    assert sum(row.flops for row in rows) == 1008 * 3
    assert sum(row.bytes for row in rows) == 1008 * 3 * 4 * 3
    assert str(profile).splitlines()[-1].startswith("3 calls took")


@pytest.mark.parametrize("columns", [7, 8, 100_000])
def test_each_use_of_a_kernel_has_its_line_and_work(build, columns):
    rows = record(build(TWO_SUMS), counting(2, columns), counting(3, columns)).rows
    assert len({row.name for row in rows}) == 1
    assert {row.source: (row.runs, row.flops, row.bytes) for row in rows} == {
        "net.py:10": (1, 2 * columns, 8 * (columns + 1)),
        "net.py:20": (1, 3 * columns, 12 * (columns + 1)),
    }


def test_a_contraction(build):
    rows = record(build(DENSE, weights=dense_weights()), counting(7, 5)).rows
    [row] = [row for row in rows if row.name.startswith("contraction")]
    assert (row.flops, row.bytes) == (2 * 7 * 5 * 40, 4 * (7 * 5 + 5 * 40 + 7 * 40))


def test_a_lookup_counts_only_the_rows_that_it_reads(build):
    [row] = record(build(LOOKUP), counting(1000, 8), counting(3, 1, dtype=np.int32)).rows
    assert (row.flops, row.bytes) == (0, 2 * 3 * 8 * 4 + 3 * 4)


def test_the_rounds_of_a_fusion_are_one_run(build):
    model, x = build(SORT), counting(50_000, dtype=np.int32)
    assert {row.runs for row in record(model, x).rows} == {1}


def test_a_library_call(build):
    rows = record(build(FFT), counting(5, 16)).rows
    [row] = [row for row in rows if row.name.startswith("fft.")]
    assert (row.source, row.runs, row.bytes) == ("program.mlir:3", 1, 5 * (16 * 4 + 9 * 8))


def test_models_threads_and_nesting(build, add):
    a, other = counting(4, 3), build(ADD)
    with disc.profile() as outer:
        add(a, a)
        with disc.profile() as inner, ThreadPoolExecutor(4) as pool:
            list(pool.map(other, [a] * 20, [a] * 20))
        with pytest.raises(disc.Error):
            add(a, a[:1])
    assert {row.model: row.runs for row in outer.rows} == {0: 1, 1: 20}
    assert {row.model: row.runs for row in inner.rows} == {0: 20}
    assert f"1/{inner.rows[0].name}" in str(outer)


def test_trace(add, tmp_path):
    profile = record(add, counting(4, 3), counting(4, 3))
    call, kernel = read_trace(profile, tmp_path)
    [row] = profile.rows
    assert (call["name"], kernel["name"], kernel["ph"]) == ("model 0", row.name, "X")
    assert call["ts"] <= kernel["ts"] <= kernel["ts"] + kernel["dur"] <= call["ts"] + call["dur"]
    assert kernel["dur"] == pytest.approx(row.seconds * 1e6)
    assert kernel["args"] == {"source": row.source, "flops": 12, "bytes": 144}
    with pytest.raises(disc.Error, match="cannot write"):
        profile.save_trace(tmp_path)


def test_names_stay_text(build, tmp_path):
    program = ADD.replace(
        "%b : tensor<?x3xf32>", r'%b : tensor<?x3xf32> loc("\22}\\\0A\1B\FF":1:1)'
    )
    profile = record(build(program), counting(4, 3), counting(4, 3))
    assert read_trace(profile, tmp_path)[1]["args"]["source"] == '"}\\\n\x1b\ufffd:1'
    assert str(profile).splitlines()[1].endswith('"}\\??\ufffd:1')


def test_no_calls(tmp_path):
    with disc.profile() as profile:
        pass
    assert profile.rows == read_trace(profile, tmp_path) == []


@pytest.mark.parametrize("flag", ["--profile", "--profile=trace.json"])
def test_disc_run(add, tmp_path, flag):
    add.save(tmp_path / "add.disc")
    np.save(tmp_path / "a.npy", counting(1000, 3))
    command = ["disc-run", flag, "add.disc", "--input=a.npy", "--input=a.npy"]
    header, row = subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()[:2]
    cells = dict(zip(header.split(), row.split(), strict=True))
    assert (cells["kB/run"], cells["source"]) == ("36.00", "program.mlir:3")
    traces = [json.loads(path.read_text())["traceEvents"] for path in tmp_path.glob("*.json")]
    assert [len(events) for events in traces] == [2 * int(cells["runs"])] * ("=" in flag)
