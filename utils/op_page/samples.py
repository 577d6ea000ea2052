"""A use of each op, with its element type left open.

In a type, T is that element type, R is the type of its real part, and W is its width.
"""

import re
from dataclasses import dataclass

# These are for the compiler's own use, or only serve to give unranked tensors a rank.
INTERNAL = {
    "advance_rng",
    "argsort",
    "cumulative_reduce",
    "dynamic_reduce_window",
    "embed",
    "extent",
    "fma",
    "fold",
    "fusion",
    "library_call",
    "minimum_broadcast_shapes",
    "rank_specialization_cluster",
    "rank_specialization_cluster_yield",
    "require",
    "return",
    "shape_cast",
    "sizes",
    "symbol",
    "unfold",
}


@dataclass
class Sample:
    """The types are separated by spaces. One like `?x4xT` is a tensor's."""

    operands: str
    results: str
    attributes: str = ""
    regions: str = ""
    attributes_if_complex: str = ""

    def write(self, op: str, element: str, prefix: str) -> tuple[list[str], str, dict[str, str]]:
        """Gives the arguments, the op, and the type of each result."""
        real = element.removeprefix("complex<").removesuffix(">")
        meanings = {"T": element, "R": real, "W": re.findall(r"\d+", real)[0]}

        def fill(text: str) -> str:
            text = re.sub(r"(?<![A-Z_])[TRW](?![A-Z_])", lambda m: meanings[m[0]], text)
            return text.replace("%", f"%{prefix}")

        def get_types(text: str) -> list[str]:
            return [fill(t if t[0] in "!t" else f"tensor<{t}>") for t in text.split()]

        attributes = (real != element and self.attributes_if_complex) or self.attributes
        operands = {f"%{prefix}x{i}": t for i, t in enumerate(get_types(self.operands))}
        results = {f"%{prefix}y{i}": t for i, t in enumerate(get_types(self.results))}
        line = (
            f'{", ".join(results)}{" = " if results else ""}"{op}"({", ".join(operands)})'
            f" {fill(self.regions)} {{{fill(attributes)}}}"
            f" : ({', '.join(operands.values())}) -> ({', '.join(results.values())})"
        )
        return [f"{name}: {t}" for name, t in operands.items()], " ".join(line.split()), results


def lists(**values: list[int]) -> str:
    return ", ".join(f"{k} = array<i64: {str(v)[1:-1]}>" for k, v in values.items())


PAIR = "^bb0(%a: tensor<T>, %b: tensor<T>):"
ADD = f"{{ {PAIR} %c = mhlo.add %a, %b : tensor<T> mhlo.return %c : tensor<T> }}"
GREATER = f"""{{ {PAIR} %c = mhlo.compare GT, %a, %b : (tensor<T>, tensor<T>) -> tensor<i1>
    mhlo.return %c : tensor<i1> }}"""
ONE = "{ %c = mhlo.constant dense<1> : tensor<i8> %d = mhlo.convert %c : (tensor<i8>) -> tensor<T>"
BRANCH = ONE + " mhlo.return %d : tensor<T> }"
GATHER = """dimension_numbers = #mhlo.gather<collapsed_slice_dims = [0], start_index_map = [0],
    index_vector_dim = 1>"""
CONVOLUTION = """dimension_numbers = #mhlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>,
    feature_group_count = 1, batch_group_count = 1"""
CONTRACTED = "lhs_contracting_dimensions = [1], rhs_contracting_dimensions"
NORM = "epsilon = 0.001 : f32, feature_index = 1"
COMPARE = Sample("?xT ?xT", "?xi1", "comparison_direction = #mhlo<comparison_direction LT>")
CONSTANT = Sample("", "0xT", "value = dense<> : tensor<0xT>")
TOP_K = Sample("?xT", "2xT 2xi32", "k = 2")
FFT = "fft_type = #mhlo<fft_type {}>, " + lists(fft_length=[2])
TOKEN = "!mhlo.token"

# An op that is not here takes and gives tensors of one type and shape. A name is that of an op
# in either dialect, without the `broadcast_` of CHLO.
SAMPLES = {
    "abs": Sample("?xT", "?xR"),
    "add_dependency": Sample(f"?xT {TOKEN}", "?xT"),
    "after_all": Sample(TOKEN, TOKEN),
    "batch_norm_grad": Sample("?x2xT 2xT 2xT 2xT ?x2xT", "?x2xT 2xT 2xT", NORM),
    "batch_norm_inference": Sample("?x2xT 2xT 2xT 2xT 2xT", "?x2xT", NORM),
    "batch_norm_training": Sample("?x2xT 2xT 2xT", "?x2xT 2xT 2xT", NORM),
    "bitcast": Sample("2x3xT", "6xT"),
    "broadcast": Sample("?xT", "2x?xT", lists(broadcast_sizes=[2])),
    "broadcast_in_dim": Sample("3xT", "2x3xT", lists(broadcast_dimensions=[1])),
    "case": Sample("i32", "T", regions=f"({BRANCH}, {BRANCH})"),
    "cholesky": Sample("?x?xT", "?x?xT"),
    "compare": COMPARE,
    "complex": Sample("?xT ?xT", "?xcomplex<T>"),
    "composite": Sample("i1", "i1", 'name = "sample.same", decomposition = @same'),
    "concatenate": Sample("?xT ?xT", "?xT", "dimension = 0"),
    "constant": CONSTANT,
    "constant_like": Sample("?xT", "?xf32", "value = 1.0 : f32"),
    "convert": Sample("?xT", "?xf32"),
    "convolution": Sample("1x?x2xT 3x2x2xT", "1x?x2xT", CONVOLUTION),
    "create_token": Sample("", TOKEN),
    "custom_call": Sample("?xT", "?xT", 'call_target_name = "Sharding"'),
    "dot": Sample("?x2xT 2xT", "?xT"),
    "dot_general": Sample(
        "?x2xT 2x3xT", "?x3xT", f"dot_dimension_numbers = #mhlo.dot<{CONTRACTED} = [0]>"
    ),
    "dynamic_broadcast_in_dim": Sample("?xT 1xi32", "?xT", lists(broadcast_dimensions=[0])),
    "dynamic_conv": Sample("1x?x2xT 3x2x2xT 1x2xi32", "1x?x2xT", CONVOLUTION),
    "dynamic_gather": Sample("?xT ?xi32 1xi32", "?xT", GATHER),
    "dynamic_iota": Sample("1xi32", "?xT", "iota_dimension = 0"),
    "dynamic_pad": Sample("?xT T 1xi32 1xi32 1xi32", "?xT"),
    "dynamic_reshape": Sample("?xT 2xi32", "?x?xT"),
    "dynamic_slice": Sample("?xT i32", "2xT", lists(slice_sizes=[2])),
    "dynamic_update_slice": Sample("?xT ?xT i32", "?xT"),
    "einsum": Sample("?x2xT 2xT", "?xT", 'einsum_config = "ij,j->i"'),
    "fft": Sample("?x2xT", "?x2xcomplex<R>", FFT.format("RFFT"), "", FFT.format("FFT")),
    "gather": Sample("?xT ?xi32", "?xT", f"{GATHER}, {lists(slice_sizes=[1])}"),
    "get_dimension_size": Sample("?xT", "i32", "dimension = 0"),
    "get_tuple_element": Sample("tuple<tensor<?xT>>", "?xT", "index = 0 : i32"),
    "if": Sample("i1", "T", regions=f"({BRANCH}, {BRANCH})"),
    "imag": Sample("?xT", "?xR"),
    "iota": Sample("", "3xT", "iota_dimension = 0"),
    **dict.fromkeys(["is_finite", "is_inf", "is_neg_inf", "is_pos_inf"], Sample("?xT", "?xi1")),
    "map": Sample("?xT ?xT", "?xT", lists(dimensions=[0]), f"({ADD})"),
    "pad": Sample(
        "?xT T", "?xT", lists(edge_padding_low=[1], edge_padding_high=[1], interior_padding=[1])
    ),
    "ragged_dot": Sample(
        "?x2xT 2x2x3xT 2xi32",
        "?x3xT",
        f"""ragged_dot_dimension_numbers = #chlo.ragged_dot<{CONTRACTED} = [1],
            lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>""",
    ),
    "real": Sample("?xT", "?xR"),
    "real_dynamic_slice": Sample("?xT 1xi32 1xi32 1xi32", "?xT"),
    "reduce": Sample("?xT T", "T", lists(dimensions=[0]), f"({ADD})"),
    "reduce_precision": Sample("?xT", "?xT", "exponent_bits = 4 : i32, mantissa_bits = 1 : i32"),
    "reduce_window": Sample("?xT T", "?xT", lists(window_dimensions=[2]), f"({ADD})"),
    "reshape": Sample("6xT", "2x3xT"),
    "reverse": Sample("?xT", "?xT", lists(dimensions=[0])),
    "rng": Sample("T T 1xi64", "?xT", "rng_distribution = #mhlo<rng_distribution UNIFORM>"),
    "rng_bit_generator": Sample(
        "2xui64", "2xui64 3xT", "rng_algorithm = #mhlo<rng_algorithm DEFAULT>"
    ),
    "scan": Sample(
        "?xT T",
        "?xT T",
        "dimension = 0, operandSegmentSizes = array<i32: 1, 1>,"
        " resultSegmentSizes = array<i32: 1, 1>",
        f"({{ {PAIR} mhlo.return %b, %a : tensor<T>, tensor<T> }})",
    ),
    "scatter": Sample(
        "?xT ?xi32 ?xT",
        "?xT",
        """scatter_dimension_numbers = #mhlo.scatter<inserted_window_dims = [0],
            scatter_dims_to_operand_dims = [0], index_vector_dim = 1>""",
        f"({ADD})",
    ),
    "select": Sample("?xi1 ?xT ?xT", "?xT"),
    "select_and_scatter": Sample(
        "?xT ?xT T", "?xT", lists(window_dimensions=[2]), f"({GREATER}, {ADD})"
    ),
    "set_dimension_size": Sample("?xT i32", "?xT", "dimension = 0"),
    "slice": Sample("?xT", "2xT", lists(start_indices=[1], limit_indices=[3], strides=[1])),
    "sort": Sample("?xT", "?xT", regions=f"({GREATER})"),
    "stochastic_convert": Sample("?xT ?xuiW", "?xi8"),
    "top_k": TOP_K,
    "topk": TOP_K,
    "torch_index_select": Sample("?xT ?xi32", "?xT", "dim = 0, batch_dims = 0"),
    "trace": Sample("?xT", "", 'tag = "x"'),
    "transpose": Sample("?x2xT", "2x?xT", lists(permutation=[1, 0])),
    "triangular_solve": Sample(
        "?x?xT ?x?xT",
        "?x?xT",
        """left_side = true, lower = true, unit_diagonal = false,
            transpose_a = #mhlo<transpose NO_TRANSPOSE>""",
    ),
    "tuple": Sample("?xT", "tuple<tensor<?xT>>"),
    "unary_einsum": Sample("?x2xT", "?xT", 'einsum_config = "ij->i"'),
    "while": Sample(
        "T T",
        "T T",
        regions=f"({GREATER}, {{ {PAIR} mhlo.return %b, %a : tensor<T>, tensor<T> }})",
    ),
    "xla.rng_get_and_update_state": Sample("", "2xui64", "delta = 1"),
}
