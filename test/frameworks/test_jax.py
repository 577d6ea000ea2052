"""The JAX adapter, against JAX's own results."""

import dataclasses
import functools
from concurrent.futures import ThreadPoolExecutor

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from flax import linen, nnx

import disc

random = np.random.default_rng(0)


def normal(*shape):
    return jnp.asarray(random.standard_normal(shape, np.float32))


def symbolic(shape):
    return jax.ShapeDtypeStruct(jax.export.symbolic_shape(shape), jnp.float32)


def assert_same(actual, expected):
    assert jax.tree.structure(actual) == jax.tree.structure(expected)
    for got, want in zip(jax.tree.leaves(actual), jax.tree.leaves(expected), strict=True):
        assert isinstance(got, jax.Array)
        assert jax.typeof(got) == jax.typeof(want)
        if jax.dtypes.issubdtype(got.dtype, jax.dtypes.prng_key):
            got, want = jax.random.key_data(got), jax.random.key_data(want)
        np.testing.assert_allclose(np.float64(got), np.float64(want), rtol=1e-5, atol=1e-5)


def test_trees_and_keywords_compile_once():
    def function(pair, mask, *, bias):
        return {"sum": (pair["x"] * mask).sum(1), "rest": [pair["y"] + bias, None]}

    compiled = disc.jax.jit(function, shapes=({"x": "b, s", "y": "b, ..."}, "b, s"))
    for b, s in [(2, 3), (1, 1), (5, 7)]:
        pair, mask, bias = {"x": normal(b, s), "y": normal(b, 4)}, normal(b, s) > 0, normal(4)
        assert_same(compiled(pair, mask=mask, bias=bias), function(pair, mask, bias=bias))
    assert len(compiled.models) == 1


def test_static_arguments_by_position_and_by_name():
    @disc.jax.jit(shapes={"x": "n"}, static_argnames="factor")
    def scale(factor, x):
        return x * factor

    x = jnp.arange(3)
    for factor in [2, 2.0, 2]:
        assert_same(scale(factor, x), x * factor)
    assert_same(scale(2, jnp.arange(5)), jnp.arange(5) * 2)
    assert len(scale.models) == 2
    assert_same(scale(x=x, factor=3), x * 3)
    with pytest.raises(disc.Error, match="static argument 0 is a list"):
        scale([2], x)


def test_scalars_are_weak_and_not_compiled_in():
    def function(x, scale, wide):
        return x * scale, scale + 1, wide

    compiled = disc.jax.jit(function, shapes="n")
    for n, scale in [(3, 2.0), (4, 0.5)]:
        arguments = jnp.ones(n, jnp.bfloat16), scale, np.arange(6.0)[::2]
        assert_same(compiled(*arguments), jax.jit(function)(*arguments))
    assert len(compiled.models) == 1
    assert compiled(jnp.ones(2, jnp.bfloat16), jnp.float32(2), np.ones(3))[0].dtype == jnp.float32


def test_arrays_cross_as_they_would_on_a_gpu(monkeypatch):
    def function(key, x, scale):
        return jax.random.fold_in(key, 1), x * scale, scale + 1

    monkeypatch.setattr("disc.jax._program._DEVICES_SHARED_WITH_JAX", ("cpu",))
    arguments = jax.random.key(0), normal(3), 2.0
    assert_same(disc.jax.jit(function)(*arguments), jax.jit(function)(*arguments))


def test_a_change_of_configuration_traces_again():
    compiled = disc.jax.jit(lambda x: x + jnp.ones(()))
    x = jnp.zeros(2, jnp.int32)
    assert compiled(x).dtype == jnp.float32
    with jax.enable_x64():
        assert compiled(x).dtype == jnp.float64


def test_random_keys():
    def function(key, x):
        key, used = jax.random.split(key)
        return key, x + jax.random.uniform(used, x.shape)

    compiled, key = disc.jax.jit(function, shapes=(None, "n")), jax.random.key(1)
    for n in [3, 8]:
        x = normal(n)
        results = compiled(key, x)
        assert_same(results, function(key, x))
        key = results[0]
    assert len(compiled.models) == 1


def test_element_types_and_empty_results():
    dtypes = [bool, jnp.int4, jnp.uint8, jnp.float8_e4m3fn, jnp.float16, jnp.complex64]
    arrays = [np.arange(3).astype(dtype) for dtype in dtypes]
    compiled = disc.jax.jit(lambda arrays: [(x[::-1], x[:0]) for x in arrays], shapes="n")
    for x, (reverse, empty) in zip(arrays, compiled(jax.device_put(arrays)), strict=True):
        np.testing.assert_array_equal(np.asarray(reverse), x[::-1], strict=True)
        assert (empty.shape, empty.dtype) == ((0,), x.dtype)


def test_no_results_and_tangents_of_integers():
    assert disc.jax.jit(lambda x: None)(1.0) is None
    tangent = disc.jax.jit(jax.grad(lambda i: 1.0, allow_int=True), shapes="n")(jnp.arange(3))
    assert (tangent.dtype, tangent.shape) == (jax.dtypes.float0, (3,))


def test_constraints_are_used_and_checked():
    compiled = disc.jax.jit(
        lambda x, y: x[:4] + y.sum(), shapes=("n", "2*n"), constraints=["n >= 4"]
    )
    assert_same(compiled(jnp.zeros(5), jnp.ones(10)), jnp.full(4, 10, jnp.float32))
    with pytest.raises(disc.Error, match="n >= 4"):
        compiled(normal(3), normal(6))
    with pytest.raises(disc.Error, match=r"args\[1\].shape\[0\]"):
        compiled(normal(5), normal(8))


def test_without_shapes_each_shape_is_compiled():
    compiled = disc.jax.jit(lambda x: x if x.shape[0] == 1 else -x)
    assert [float(compiled(jnp.ones(n))[0]) for n in [1, 2, 1]] == [1, -1, 1]
    assert len(compiled.models) == 2


def test_under_transformations_it_is_traced():
    compiled, x = disc.jax.jit(lambda x: (x * x).sum(), shapes="n"), normal(2, 3)
    assert_same(jax.grad(compiled)(x[0]), 2 * x[0])
    assert_same(jax.jit(jax.vmap(compiled))(x), (x * x).sum(1))
    assert not compiled.models


def test_a_method_from_several_threads():
    @dataclasses.dataclass(frozen=True)
    class Scale:
        factor: int

        @disc.jax.jit(shapes={"x": "n"}, static_argnums=0)
        def apply(self, x):
            return x * self.factor

    with ThreadPoolExecutor(4) as pool:
        sums = pool.map(lambda n: int(Scale(3).apply(jnp.ones(n)).sum()), range(1, 9))
    assert list(sums) == list(range(3, 27, 3))
    assert len(Scale.apply.models) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shapes": ("n", "n")}, "shapes names the argument 1"),
        ({"shapes": {"y": "n"}}, "shapes names the argument 'y'"),
        ({"shapes": "n"}, r"'n' for argument 0, which is float32\[2,3\]"),
        ({"shapes": "n, _, _"}, r"for argument 0, which is float32\[2,3\]"),
        ({"shapes": "n, 4"}, r"for argument 0, which is float32\[2,3\]"),
        ({"shapes": ({"a": "n"},)}, "for argument 0"),
        ({"donate_argnums": 0, "freeze": True}, "neither static nor donated"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(disc.Error, match=message):
        disc.jax.jit(lambda x: x, **options)(normal(2, 3))


def test_callbacks_are_refused():
    with pytest.raises(disc.Error, match="calls back into Python"):
        disc.jax.jit(lambda x: jax.debug.print("{}", x))(1.0)


def test_frozen_weights_are_bound_again_when_replaced():
    compiled = disc.jax.jit(lambda w, x: x @ w["a"]["b"], shapes=(None, "n, _"), freeze=True)
    models = []
    for weights in [{"a": {"b": normal(4, 2)}} for _ in range(2)]:
        for x in [normal(1, 4), normal(3, 4)]:
            assert_same(compiled(weights, x), x @ weights["a"]["b"])
            models += compiled.models
    assert [model is models[0] for model in models] == [True, True, False, False]
    assert [weight.name for weight in models[0].weights] == ["a.b"]


def test_export_with_weights_runs_without_jax(tmp_path):
    weights, x = {"kernel": normal(4, 2)}, normal(3, 4)
    export = jax.export.export(jax.jit(lambda w, *, x: {"y": x @ w["kernel"]}))
    compiled = disc.compile(export(weights, x=symbolic("n, 4")), weights=weights)
    assert_same(compiled(x=x), {"y": x @ weights["kernel"]})
    compiled.save(tmp_path / "model.disc")
    loaded = disc.load(tmp_path / "model.disc", weights=weights)
    np.testing.assert_array_equal(loaded(np.asarray(x)), compiled(x=x)["y"])

    with pytest.raises(disc.Error, match=r"argument x is int32\[3,4\], but .* float32\[n,4\]"):
        compiled(x=x.astype(int))
    with pytest.raises(disc.Error, match="the export takes"):
        compiled(x)
    with pytest.raises(disc.Error, match=r"under jax\.jit"):
        jax.jit(compiled)(x=x)


def test_export_with_dropped_arguments():
    weights, x = [normal(1), normal(2)], normal(2)
    exported = jax.export.export(jax.jit(lambda w, unused, x: w[1] - x))(weights, 1, x)
    assert exported.module_kept_var_idx == (1, 3)
    assert_same(disc.compile(exported)(weights, 1, x), weights[1] - x)
    assert_same(disc.compile(exported, weights=weights)(1, x), weights[1] - x)


def test_export_for_several_platforms():
    def function(x):
        return jax.lax.platform_dependent(x, cpu=jnp.linalg.cholesky, default=jnp.linalg.inv)

    exported = jax.export.export(jax.jit(function), platforms=["cuda", "cpu"])(symbolic("n, 2, 2"))
    compiled = disc.compile(jax.export.deserialize(exported.serialize()))
    x = jnp.stack([jnp.eye(2) * 4, jnp.eye(2) + 1])
    assert_same(compiled(x), jnp.linalg.cholesky(x))


def test_export_with_effects_or_devices_is_refused():
    exported = jax.export.export(jax.jit(jnp.sin))(1.0)
    with pytest.raises(disc.Error, match=r"side effects.*IO"):
        disc.compile(dataclasses.replace(exported, ordered_effects=("IO",)))
    with pytest.raises(disc.Error, match="for 2 devices"):
        disc.compile(dataclasses.replace(exported, nr_devices=2))


def test_nnx_module_follows_its_parameters():
    rngs = nnx.Rngs(0)
    model = nnx.Sequential(
        nnx.Conv(2, 4, (3, 3), rngs=rngs),
        nnx.BatchNorm(4, use_running_average=True, rngs=rngs),
        functools.partial(nnx.max_pool, window_shape=(2, 2), strides=(2, 2)),
    )
    compiled = disc.jax.jit(model, shapes="b, 6, 6, 2")
    for x in [normal(1, 6, 6, 2), normal(3, 6, 6, 2)]:
        assert_same(compiled(x), model(x))
        model.layers[0].kernel[...] += 1
    assert len(compiled.models) == 1


def test_nnx_state_is_returned_or_refused():
    def train(model, x):
        return model, model(x)

    ours, theirs = (nnx.BatchNorm(2, rngs=nnx.Rngs(0)) for _ in range(2))
    with pytest.raises(disc.Error, match="changes its own state"):
        disc.jax.jit(ours.__call__)(normal(3, 2))
    compiled = disc.jax.jit(train, shapes=(None, "b, 2"))
    for x in [normal(3, 2), normal(5, 2)]:
        ours, y = compiled(ours, x)
        assert_same((ours, y), train(theirs, x))
    assert len(compiled.models) == 1


class Transformer(linen.Module):
    @linen.compact
    def __call__(self, tokens):
        x = linen.Embed(16, 16)(tokens)
        mask = linen.make_causal_mask(tokens)
        x += linen.MultiHeadAttention(2)(linen.LayerNorm()(x), mask=mask)
        x += linen.Dense(16)(linen.gelu(linen.Dense(32)(linen.LayerNorm()(x))))
        return linen.Dense(16)(x)


def test_training_follows_the_loss_curve_of_jax():
    model, optimizer = Transformer(), optax.adam(1e-2)

    def loss_of(parameters, tokens):
        logits = model.apply(parameters, tokens)
        return optax.softmax_cross_entropy_with_integer_labels(logits, (tokens + 1) % 16).mean()

    def step(parameters, state, tokens):
        loss, gradients = jax.value_and_grad(loss_of)(parameters, tokens)
        updates, state = optimizer.update(gradients, state)
        return optax.apply_updates(parameters, updates), state, loss

    batches = [random.integers(16, size=[(4, 9), (3, 5)][index % 2]) for index in range(20)]
    shapes = jax.eval_shape(model.init, jax.random.key(0), batches[0])
    initial = jax.tree.map(lambda leaf: normal(*leaf.shape) * 0.3, shapes)

    def train(step):
        parameters, state, losses = initial, optimizer.init(initial), []
        for tokens in batches:
            parameters, state, loss = step(parameters, state, tokens)
            losses.append(float(loss))
        return losses

    expected = train(jax.jit(step))
    compiled = disc.jax.jit(step, shapes=(None, None, "b, s"), donate_argnums=(0, 1))
    np.testing.assert_allclose(train(compiled), expected, rtol=1e-4)
    assert expected[-1] < expected[0] / 2
    assert len(compiled.models) == 1
    assert all(leaf.is_deleted() for leaf in jax.tree.leaves(initial))
