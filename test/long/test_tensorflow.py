"""The TensorFlow adapter, against TensorFlow's own results."""

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers

import disc
from disc.tensorflow._rules import RULES

random = np.random.default_rng(0)


def normal(*shape):
    return tf.constant(random.standard_normal(shape, np.float32))


def spec(*shape):
    return tf.TensorSpec(shape)


def assert_same(actual, expected):
    tf.nest.assert_same_structure(actual, expected)
    for got, want in zip(tf.nest.flatten(actual), tf.nest.flatten(expected), strict=True):
        if want is None:
            assert got is None
            continue
        assert isinstance(got, tf.Tensor)
        assert (got.dtype, got.shape) == (want.dtype, want.shape)
        np.testing.assert_allclose(np.float64(got), np.float64(want), rtol=1e-4, atol=1e-5)


def sequential(shape, *stack):
    return keras.Sequential([keras.Input(shape), *stack])


def transformer():
    tokens = keras.Input([None], dtype="int32")
    x = layers.Embedding(20, 8, mask_zero=True)(tokens)
    x = layers.Add()([x, layers.MultiHeadAttention(2, 4)(x, x, use_causal_mask=True)])
    x = layers.Dense(8, "gelu")(layers.LayerNormalization()(x))
    return keras.Model(tokens, layers.Dense(3, "softmax")(layers.GlobalAveragePooling1D()(x)))


MODELS = {
    "dense": lambda: sequential(
        [8],
        layers.Dense(4, "relu"),
        layers.Dropout(0.1),
        layers.BatchNormalization(),
        layers.Dense(3, "softmax"),
    ),
    "convolutional": lambda: sequential(
        [8, 8, 2],
        layers.Conv2D(4, 3, padding="same", activation="relu"),
        layers.MaxPooling2D(),
        layers.DepthwiseConv2D(3, padding="same"),
        layers.AveragePooling2D(2),
        layers.Flatten(),
        layers.Dense(3),
    ),
    "any_image": lambda: sequential(
        [None, None, 2],
        layers.ZeroPadding2D(),
        layers.Conv2D(4, 3, strides=2, padding="same"),
        layers.MaxPooling2D(3, 2, padding="same"),
        layers.SeparableConv2D(4, 3, padding="same"),
        layers.AveragePooling2D(2, padding="same"),
        layers.GlobalMaxPooling2D(),
    ),
    "decoder": lambda: sequential(
        [12],
        layers.Reshape([2, 2, 3]),
        layers.UpSampling2D(),
        layers.Conv2DTranspose(2, 3, strides=2, padding="same"),
    ),
    "sequence": lambda: sequential(
        [None, 4], layers.Conv1D(4, 3, padding="causal", dilation_rate=2), layers.MaxPooling1D()
    ),
    "recurrent": lambda: sequential(
        [None, 4], layers.Bidirectional(layers.LSTM(3, return_sequences=True)), layers.GRU(2)
    ),
    "transformer": transformer,
}


@pytest.mark.parametrize("name", MODELS)
def test_keras_model_at_three_batch_sizes(name):
    keras.utils.set_random_seed(0)
    model = MODELS[name]()
    compiled = disc.tensorflow.compile(model)
    (declared,) = model.inputs
    for batch, length in [(1, 5), (3, 8), (16, 11)]:
        shape = [batch, *(extent or length for extent in declared.shape[1:])]
        x = normal(*shape) if declared.dtype == "float32" else random.integers(20, size=shape)
        x = tf.cast(x, declared.dtype)
        assert_same(compiled(x), model(x))


def halve_until_small(x):
    while tf.reduce_max(x) > 0.1:
        x /= 2
    return x if tf.shape(x)[0] > 1 else -x


def length(x):
    return tf.shape(x)[1]


# Each takes a tensor of shape [None, None, 4].
OPS = {
    "reshape": lambda x: [tf.reshape(x, [-1, 2]), tf.reshape(x, [length(x), -1])],
    "axes": lambda x: [tf.squeeze(tf.expand_dims(x, -2), 2), tf.transpose(x, [2, 0, 1])],
    "stack": lambda x: tf.stack(tf.unstack(x, axis=2)[::-1], 1),
    "tile": lambda x: [tf.tile(x, [2, 1, length(x)]), tf.repeat(x, 2, 1)],
    "slice": lambda x: tf.slice(x, [0, 1, 1], [-1, length(x) - 1, 2]),
    "index": lambda x: [x[0], x[:, -1], x[..., None, 1], x[-1, length(x) // 2, 0]],
    "ranges": lambda x: [x[1:], x[:, :-1], x[:, 1:4:2], x[: 2**40, -3:], x[:, 3:1], x[:, : len(x)]],
    "backward": lambda x: [x[::-1], x[:, -2::-2], x[:, 3:0:-1], x[:, 9:-9:-3]],
    "split": lambda x: tf.split(x, 2, -1) + tf.split(x, [1, -1], 1),
    "concat": lambda x: tf.concat([x, -x], 1),
    "cumsum": lambda x: [
        tf.cumsum(x, 1, exclusive, reverse)
        for exclusive in [False, True]
        for reverse in [False, True]
    ],
    "cumprod": lambda x: tf.math.cumprod(x, 0, exclusive=True),
    "pad": lambda x: tf.pad(x, [[1, 0], [0, length(x)], [0, 0]], constant_values=2),
    "fill": lambda x: [tf.zeros_like(x), tf.ones_like(x), tf.fill([length(x), 2], x[0, 0, 0])],
    "broadcast": lambda x: [tf.broadcast_to(x[:, :1], tf.shape(x)), x[:, :1] * x[:1]],
    "range": lambda x: [tf.range(length(x)), tf.range(1, tf.size(x), 3)],
    "one_hot": lambda x: [tf.one_hot(tf.argmax(x, -1), 4), tf.sequence_mask([1, 2], length(x))],
    "band": lambda x: [tf.linalg.band_part(x, -1, 0), tf.linalg.band_part(x, 1, 2)],
    "where": lambda x: [tf.where(x > 0, x, 0.0), tf.where(x[:1] > 0, x[:, :1], x)],
    "gather": lambda x: [
        tf.gather(x, [3, 0], axis=2),
        tf.gather(x, tf.argmin(x, 1), batch_dims=1),
    ],
    "reduce": lambda x: [
        tf.reduce_mean(x, [0, 1]),
        tf.reduce_sum(x, 1, keepdims=True),
        tf.reduce_any(x > 1, 0),
        tf.reduce_logsumexp(x, 1),
        tf.math.reduce_std(x),
    ],
    "softmax": lambda x: [tf.nn.softmax(x, 1), tf.nn.log_softmax(x)],
    "top_k": lambda x: list(tf.math.top_k(x, 2)),
    "matmul": lambda x: [
        tf.matmul(x, x, transpose_b=True),
        x @ tf.eye(4),
        tf.tensordot(x, x[0, 0], 1),
    ],
    "einsum": lambda x: [tf.einsum("bid,bjd->bij", x, x), tf.einsum("...d,...d->...", x, x)],
    "activations": lambda x: [
        f(x)
        for f in [tf.nn.relu6, tf.nn.elu, tf.nn.selu, tf.nn.leaky_relu, tf.nn.softplus, tf.nn.silu]
    ],
    "arithmetic": lambda x: [
        x // 0.3,
        x % 0.3,
        tf.round(x),
        tf.clip_by_value(x, -1, 1),
        tf.math.divide_no_nan(x, tf.floor(x)),
        tf.math.l2_normalize(x, -1),
        tf.add_n([x, x, x]),
        tf.cast(x * 9, tf.int32) // 4,
    ],
    "scan": lambda x: [tf.scan(tf.add, x), tf.map_fn(tf.sin, x)],
    "batch_norm": lambda x: tf.compat.v1.nn.fused_batch_norm(
        x[..., None], [2.0], [1.0], [0.5], [2.0], is_training=False
    )[0],
    "resize": lambda x: [
        resize(images=x[None], size=[7, 3], align_corners=corners, half_pixel_centers=centred)
        for resize in [tf.raw_ops.ResizeBilinear, tf.raw_ops.ResizeNearestNeighbor]
        for corners, centred in [(False, False), (False, True), (True, False)]
    ],
    "control_flow": halve_until_small,
}


@pytest.mark.parametrize("name", OPS)
def test_op_at_dynamic_shapes(name):
    function = tf.function(OPS[name], input_signature=[spec(None, None, 4)])
    compiled = disc.tensorflow.compile(function)
    for shape in [(1, 1, 4), (2, 5, 4), (3, 2, 4)]:
        x = normal(*shape)
        assert_same(compiled(x), function(x))


def test_nested_structures_keywords_and_python_values():
    @tf.function
    def function(pair, scale=2.0, *, label="a", mask):
        return {"sum": pair["x"] + pair["w"][0], "rest": (None, tf.where(mask, scale, 0.0))}

    pair = {"x": spec(None, 2), "w": [spec(2)]}
    concrete = function.get_concrete_function(pair, spec(), mask=tf.TensorSpec([None], tf.bool))
    compiled = disc.tensorflow.compile(concrete)
    pair, mask = {"w": [normal(2)], "x": normal(3, 2)}, normal(5) > 0
    assert_same(compiled(pair, 3, mask=mask), function(pair, 3.0, mask=mask))
    assert_same(compiled(mask=mask.numpy(), scale=1.5, pair=pair), function(pair, 1.5, mask=mask))
    with pytest.raises(disc.Error, match="traced with 'a', but got 'b'"):
        compiled(pair, 3, mask=mask, label="b")
    with pytest.raises(disc.Error, match="do not fit"):
        compiled({"x": pair["x"], "v": pair["w"]}, 3, mask=mask)
    with pytest.raises(disc.Error, match="do not fit"):
        compiled(pair, 3)
    with pytest.raises(disc.Error, match=r"inside a tf\.function"):
        tf.function(lambda: compiled(pair, 3, mask=mask), autograph=False)()


def test_keras_model_with_named_inputs():
    inputs = {"b": keras.Input([2], name="b"), "a": keras.Input([3], name="a")}
    model = keras.Model(inputs, {"y": layers.Dense(2)(inputs["a"]) - inputs["b"]})
    values = {"a": normal(4, 3), "b": normal(4, 2)}
    assert_same(disc.tensorflow.compile(model)(values), model(values))


def test_a_changed_variable_changes_the_result_unless_frozen(tmp_path):
    table, shift = tf.Variable(normal(200, 2)), normal(200, 2)
    function = tf.function(
        lambda at: tf.gather(table, at) + tf.gather(shift, at),
        input_signature=[tf.TensorSpec([None], tf.int32)],
    )
    live, frozen = (disc.tensorflow.compile(function, freeze=each) for each in [False, True])
    at = tf.constant([7, 199, 0])
    before, first_table = function(at), table.numpy()
    assert_same(live(at), before)
    table.assign_add(tf.ones_like(table))
    assert_same(live(at), before + 1)
    assert_same(frozen(at), before)
    frozen.save(tmp_path / "model.disc")
    loaded = disc.load(tmp_path / "model.disc", weights=[first_table])
    np.testing.assert_allclose(loaded(at.numpy()), before)


def test_assignments_reach_the_variables():
    def build():
        total, calls = tf.Variable([1.0, 2.0]), tf.Variable(0)

        @tf.function(input_signature=[spec(None, 2)])
        def accumulate(x):
            before = total.read_value()
            total.assign_sub(tf.reduce_sum(x, 0))
            calls.assign(calls + 1)
            return before, total * 2, calls.read_value()

        return accumulate

    compiled, reference = disc.tensorflow.compile(build()), build()
    for x in [normal(1, 2), normal(4, 2), normal(2, 2)]:
        assert_same(compiled(x), reference(x))
    with pytest.raises(disc.Error, match="cannot be frozen"):
        disc.tensorflow.compile(reference, freeze=True)


def test_saved_model(tmp_path):
    model, x = MODELS["convolutional"](), normal(3, 8, 8, 2)
    model.export(tmp_path, verbose=False)
    loaded = tf.saved_model.load(tmp_path)
    assert_same(disc.tensorflow.compile(loaded.serve, [spec(None, 8, 8, 2)])(x), model(x))
    signature = loaded.signatures["serving_default"]
    (name,) = signature.structured_input_signature[1]
    assert_same(disc.tensorflow.compile(signature)(**{name: x}), signature(x))


COUNT = tf.Variable(0)


def count_if_positive(x):
    if x[0, 0] > 0:
        COUNT.assign_add(1)
    return x


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: tf.unique(x[0])[0], "cannot lower these ops to HLO here: Unique"),
        (lambda x: tf.nn.dropout(x, 0.5), "RandomUniform .* has state"),
        (tf.squeeze, "known rank"),
        (tf.strings.as_string, "dense tensors of numbers"),
        (tf.RaggedTensor.from_tensor, "dense tensors of numbers"),
        (count_if_positive, "in a branch or a loop"),
    ],
)
def test_refusals(function, message):
    with pytest.raises(disc.Error, match=message):
        disc.tensorflow.compile(function, [spec(None, None)])


@pytest.mark.parametrize("take", [lambda x: x[3], lambda x: x[-4], lambda x: tf.slice(x, [2], [2])])
def test_a_constant_index_is_checked(take):
    compiled, x = disc.tensorflow.compile(take, [spec(None)]), normal(4)
    assert_same(compiled(x), take(x))
    with pytest.raises(disc.Error, match="input 0 is 3, but must be at least 4"):
        compiled(x[:3])


def test_a_dense_layer_keeps_the_symbols_of_its_input(tmp_path):
    # With new symbols at each layer, a stack of residual layers takes minutes to compile.
    x = keras.Input([None, 4])
    disc.tensorflow.compile(keras.Model(x, x + layers.Dense(4)(x)), dump_dir=tmp_path)
    assert (tmp_path / "01-imported.mlir").read_text().count("mhlo.symbol") == 2


def test_no_inputs():
    assert_same(disc.tensorflow.compile(lambda: tf.range(3), [])(), tf.range(3))


def test_a_signature_is_needed():
    with pytest.raises(disc.Error, match="no input_signature"):
        disc.tensorflow.compile(tf.function(tf.sin))


def test_an_abort_in_tensorflow_is_an_error(monkeypatch):
    # Without these rules, TensorFlow's own lowering meets shapes on which it aborts.
    monkeypatch.delitem(RULES, "Pack")
    monkeypatch.delitem(RULES, "Unpack")
    with pytest.raises(disc.Error, match=r"(?s)lowering to HLO failed: LLVM ERROR.*Unpack"):
        disc.tensorflow.compile(lambda x: tf.stack(tf.unstack(x, axis=1)), [spec(None, 3)])
