"""ONNX Runtime, with dynamic axes and all graph optimizations."""

import logging

import onnx
import onnxruntime
import torch

from benchmarks.cases.case import Array, Case
from benchmarks.engines import Bind, Call
from benchmarks.engines.pytorch import Module

# The first operator set that has Attention.
OPSET = 23

# The exporter warns of each optional package that is absent.
logging.getLogger("torch.onnx").setLevel(logging.ERROR)


def load(case: Case, threads: int) -> Bind:
    examples = tuple(map(torch.from_numpy, case.inputs(case.largest())))
    axes = tuple(dict.fromkeys(axes, torch.export.Dim.DYNAMIC) for axes in case.varying_axes())
    program = torch.onnx.export(
        Module(case), examples, dynamic_shapes=(axes,), opset_version=OPSET, verbose=False
    )
    return open_session(program.model_proto, threads)


def load_fused(case: Case, threads: int) -> Bind | None:
    model = case.in_fused_onnx()
    return None if model is None else open_session(model, threads)


def open_session(model: onnx.ModelProto, threads: int) -> Bind:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )
    outputs = [session.get_outputs()[0].name]

    def bind(inputs: list[Array]) -> Call:
        feed = {slot.name: array for slot, array in zip(session.get_inputs(), inputs, strict=True)}
        return lambda: session.run(outputs, feed)[0]

    return bind
