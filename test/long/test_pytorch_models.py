"""Hugging Face models, with their real weights, through `torch.compile`.

With `-s`, each test prints its largest error, and the number and time of its compilations.
"""

import time

import pytest
import torch
import transformers

import disc.torch

TOLERANCE = 1e-4


class Compilations:
    """A backend that counts the graphs that it hands to DISC."""

    def __init__(self):
        self.count = 0
        self.seconds = 0.0

    def __call__(self, graph, inputs):
        start = time.perf_counter()
        compiled = disc.torch.backend(graph, inputs, options={"fallback": False})
        self.count += 1
        self.seconds += time.perf_counter() - start
        return compiled

    def compile(self, model):
        return torch.compile(model, backend=self, dynamic=True, fullgraph=True)

    def report(self, name, error):
        print(f"\n{name}: error {error:.1e}, {self.count} compilations in {self.seconds:.0f} s")


@pytest.fixture
def compilations():
    torch.compiler.reset()
    torch.manual_seed(0)
    with torch.no_grad():
        yield Compilations()


def relative_error(actual, expected):
    assert actual.shape == expected.shape
    return ((actual - expected).abs().max() / expected.abs().max()).item()


def tokens(batch, length):
    return torch.randint(1000, 20000, (batch, length))


def padded_text(batch, length):
    mask = torch.ones(batch, length, dtype=torch.int64)
    mask[0, length - 2 :] = 0
    return {"input_ids": tokens(batch, length), "attention_mask": mask}


def check(compilations, name, model, inputs, *, result, expected_compilations=1):
    compiled = compilations.compile(model)
    errors = [relative_error(compiled(**each)[result], model(**each)[result]) for each in inputs]
    compilations.report(name, max(errors))
    assert all(error < TOLERANCE for error in errors)
    assert compilations.count == expected_compilations


def test_bert(compilations):
    name = "google-bert/bert-base-uncased"
    model = transformers.AutoModel.from_pretrained(name)
    inputs = [padded_text(*shape) for shape in [(2, 9), (3, 17), (4, 4), (2, 128), (5, 31)]]
    check(compilations, name, model, inputs, result="last_hidden_state")


def test_t5(compilations):
    name = "google-t5/t5-small"
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name)
    inputs = [
        padded_text(batch, source) | {"decoder_input_ids": tokens(batch, target)}
        for batch, source, target in [(2, 9, 5), (3, 17, 4), (4, 4, 4), (2, 150, 33), (5, 7, 20)]
    ]
    check(compilations, name, model, inputs, result="logits")


def test_resnet(compilations):
    name = "microsoft/resnet-50"
    model = transformers.AutoModelForImageClassification.from_pretrained(name)
    shapes = [(2, 96, 128), (3, 80, 80), (2, 224, 224), (4, 71, 97), (2, 160, 67)]
    inputs = [{"pixel_values": torch.randn(n, 3, h, w)} for n, h, w in shapes]
    check(compilations, name, model, inputs, result="logits")


def test_vit(compilations):
    name = "google/vit-base-patch16-224"
    model = transformers.AutoModelForImageClassification.from_pretrained(name)
    inputs = [{"pixel_values": torch.randn(n, 3, 224, 224)} for n in [2, 3, 4, 5, 1]]
    # Dynamo traces again for a size of 1.
    check(compilations, name, model, inputs, result="logits", expected_compilations=2)


def test_whisper_encoder(compilations):
    name = "openai/whisper-tiny"
    model = transformers.AutoModel.from_pretrained(name).encoder
    inputs = [{"input_features": torch.randn(n, 80, 3000)} for n in [2, 3, 4, 5, 1]]
    check(compilations, name, model, inputs, result="last_hidden_state", expected_compilations=2)


def test_gpt2_generates_the_same_tokens(compilations):
    name = "distilbert/distilgpt2"
    model = transformers.AutoModelForCausalLM.from_pretrained(name)
    prompts = [tokens(*shape) for shape in [(2, 5), (3, 9), (2, 30), (4, 4), (5, 13)]]

    def generate(prompt):
        return model.generate(
            prompt,
            attention_mask=torch.ones_like(prompt),
            max_new_tokens=12,
            do_sample=False,
            use_cache=True,
            pad_token_id=model.config.eos_token_id,
            return_dict_in_generate=True,
            output_logits=True,
        )

    expected = [generate(prompt) for prompt in prompts]
    model.forward = compilations.compile(model.forward)
    errors = []
    for prompt, eager in zip(prompts, expected, strict=True):
        actual = generate(prompt)
        assert torch.equal(actual.sequences, eager.sequences)
        errors.append(relative_error(torch.stack(actual.logits), torch.stack(eager.logits)))
    compilations.report(name, max(errors))
    assert all(error < TOLERANCE for error in errors)
    # One graph reads the prompt, and one adds a token to a cache of any length.
    assert compilations.count == 2
