"""Time MiniLM from text to hidden states, in transformers and in ONNX Runtime.

Reads {"questions", "batches"} and prints the median time of a question and of a batch for each.
"""

import json
import statistics
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy
import onnx
import onnxruntime
import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from timing import THREAD_COUNTS, Figure, fastest, time_each
from tokenizers import Tokenizer
from transformers import AutoModel

CHECKPOINT = "sentence-transformers/all-MiniLM-L6-v2"
EXPORT = "Xenova/all-MiniLM-L6-v2"
CACHE = Path(sys.prefix) / "models"

Inputs = dict[str, object]
Forward = Callable[[Inputs], object]

tokenizer = Tokenizer.from_file(hf_hub_download(CHECKPOINT, "tokenizer.json"))
tokenizer.enable_padding()


def encode(forward: Forward, size: int, texts: list[str]) -> None:
    """Encode texts, so many of like length at a time."""
    texts = sorted(texts, key=len)
    for start in range(0, len(texts), size):
        rows = tokenizer.encode_batch(texts[start : start + size]) if size > 1 else [tokenizer.encode(texts[start])]
        ids, mask = numpy.array([row.ids for row in rows]), numpy.array([row.attention_mask for row in rows])
        forward({"input_ids": ids, "attention_mask": mask, "token_type_ids": numpy.zeros_like(ids)})


def transformers_settings() -> dict[str, Forward]:
    def forward(model: Callable[..., object], threads: int, inputs: Inputs) -> object:
        if torch.get_num_threads() != threads:
            torch.set_num_threads(threads)
        with torch.inference_mode():
            return model(**{name: torch.from_numpy(value) for name, value in inputs.items()})

    plain = AutoModel.from_pretrained(CHECKPOINT, add_pooling_layer=False).eval()
    models = {"fp32": plain, "int8": torch.ao.quantization.quantize_dynamic(plain, {torch.nn.Linear})}
    return {
        f"{name}, threads: {n}": partial(forward, model, n) for name, model in models.items() for n in THREAD_COUNTS
    }


def onnx_settings() -> dict[str, Forward]:
    """The published exports, and the full-precision one after ONNX Runtime's own fusion, with and without int8."""
    plain, fused, fused_int8 = hf_hub_download(EXPORT, "onnx/model.onnx"), CACHE / "fused.onnx", CACHE / "int8.onnx"
    if not fused_int8.exists():
        CACHE.mkdir(exist_ok=True)
        optimize_model(plain, "bert", num_heads=12, hidden_size=384).save_model_to_file(str(fused))
        quantize_dynamic(fused, fused_int8, extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT})
    files = {
        "fused fp32": fused,
        "int8": hf_hub_download(EXPORT, "onnx/model_quantized.onnx"),
        "fused int8": fused_int8,
    }
    settings: dict[str, Forward] = {}
    for name, file in files.items():
        for n in THREAD_COUNTS:
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = n
            options.add_session_config_entry("session.force_spinning_stop", "1")  # an idle session takes no core
            settings[f"{name}, threads: {n}"] = partial(onnxruntime.InferenceSession(file, options).run, None)
    return settings


def measure(forwards: dict[str, Forward], sizes: list[int], trial: list[str], work: list[list[str]]) -> Figure:
    settings = {f"{name}, {size} at a time": partial(encode, f, size) for name, f in forwards.items() for size in sizes}
    best = fastest(settings, trial)
    return {"seconds": statistics.median(time_each(settings[best], work)), "setting": best}


def main() -> None:
    job = json.load(sys.stdin)
    questions, batches = job["questions"], job["batches"]
    figures = {}
    for peer, load in {"transformers": transformers_settings, "onnx": onnx_settings}.items():
        forwards = load()
        figures[f"{peer} one"] = measure(forwards, [1], batches[0][::3], [[question] for question in questions])
        figures[f"{peer} batch"] = measure(forwards, [8, len(batches[0])], batches[0], batches)
    json.dump(figures, sys.stdout)


if __name__ == "__main__":
    main()
