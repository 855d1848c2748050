"""Time T5-small in CTranslate2, int8 and beam 5, generating as many tokens as each gold query has.

Reads {"questions", "queries", "batch"} and prints the median time of one question and the time of all in batches.
"""

import json
import statistics
import sys
from functools import partial
from pathlib import Path

import ctranslate2
from huggingface_hub import hf_hub_download
from timing import CORES, THREAD_COUNTS, Figure, fastest, time_each
from tokenizers import Tokenizer

CHECKPOINT = "google-t5/t5-small"
CONVERTED = Path(sys.prefix) / "models" / "t5-small-int8"

Task = tuple[list[str], int]  # a question's tokens, and how many to generate


def generate(translator: ctranslate2.Translator, size: int, tasks: list[Task]) -> None:
    """Generate in batches of like length, each to its mean length, so that no step is spent on padding."""
    tasks = sorted(tasks, key=lambda task: task[1])
    pending = []
    for start in range(0, len(tasks), size):
        batch = tasks[start : start + size]
        length = sum(n for _, n in batch) // len(batch)
        results = translator.translate_batch(
            [tokens for tokens, _ in batch],
            beam_size=5,
            min_decoding_length=length,
            max_decoding_length=length,
            asynchronous=True,
        )
        pending += [(result, length) for result in results]
    for result, length in pending:
        if len(result.result().hypotheses[0]) != length:
            raise RuntimeError(f"T5 did not generate {length} tokens")


def translator(workers: int, threads: int) -> ctranslate2.Translator:
    return ctranslate2.Translator(str(CONVERTED), compute_type="int8", inter_threads=workers, intra_threads=threads)


def main() -> None:
    job = json.load(sys.stdin)
    if not (CONVERTED / "model.bin").exists():
        ctranslate2.converters.TransformersConverter(CHECKPOINT).convert(
            str(CONVERTED), quantization="int8", force=True
        )
    tokenizer = Tokenizer.from_file(hf_hub_download(CHECKPOINT, "tokenizer.json"))
    tasks = [
        (tokenizer.encode(question).tokens, len(tokenizer.encode(query, add_special_tokens=False)))
        for question, query in zip(job["questions"], job["queries"], strict=True)
    ]
    lengths = [n for _, n in tasks]

    alone = {f"threads: {n}": partial(generate, translator(1, n), 1) for n in THREAD_COUNTS}
    best = fastest(alone, tasks[:1])
    one: Figure = {
        "seconds": statistics.median(time_each(alone[best], [[task] for task in tasks])),
        "setting": f"{best}, a median of {statistics.median(lengths):.0f} tokens",
    }
    together = {
        f"workers: {CORES // n}, threads: {n}": partial(generate, translator(CORES // n, n), job["batch"])
        for n in THREAD_COUNTS
    }
    best = fastest(together, [(tokens, 8) for tokens, _ in tasks[: job["batch"] * CORES]], rounds=2)
    batched: Figure = {"seconds": time_each(together[best], [tasks])[0], "setting": best}
    json.dump({"one": one, "batched": batched}, sys.stdout)


if __name__ == "__main__":
    main()
