"""Check that karl gives the same answers on a GPU as on the CPU, and time it on both beside PyTorch.

It needs torch and transformers, and a karl that was built with DEVICE=cuda. docs/gpu.md explains the figures.
It fails if the answers differ, or if karl is not twice as fast as T5-small.
"""

import argparse
import http.client
import json
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

CLIENTS = 16
TRAINING_BATCH = 48  # as karl's
# A CPU runs the encoder in 8 bits and a GPU in 16, so close calls can go either way.
LEAST_AGREEMENT, MOST_F1_LOSS, LEAST_SPEED_UP = 0.95, 0.01, 2.0

T = TypeVar("T")
Outcome = dict[str, Any]  # a line of karl eval --report


@dataclass
class Speed:
    """The median milliseconds for one question, questions a second under load, and examples a second in training."""

    latency: float
    throughput: float
    training: float


def seconds(work: Callable[[T], object], item: T) -> float:
    start = time.perf_counter()
    work(item)
    return time.perf_counter() - start


class Karl:
    """The karl binary on one device."""

    def __init__(self, args: argparse.Namespace, device: str, folder: Path) -> None:
        self.args, self.folder = args, folder
        self.flags = ["--device", device, "--data-dir", str(folder)]
        self.flags += [f"--graph={path}" for path in args.graph]
        self.flags += ["--encoder", args.encoder] if args.encoder else []

    def command(self, *words: str) -> list[str]:
        return [self.args.karl, *words, *self.flags]

    def evaluate(self) -> list[Outcome]:
        report = self.folder / "report.jsonl"
        command = self.command("eval", self.args.questions, "--report", str(report))
        if (done := subprocess.run(command, capture_output=True, text=True, check=False)).returncode != 0:
            sys.exit(done.stderr)
        return [json.loads(line) for line in report.read_bytes().splitlines()]

    @contextmanager
    def serve(self) -> Iterator[Callable[[str], object]]:
        """Yield a function that asks a question over HTTP, and returns the query and the confidence."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]

        def ask(question: str) -> object:
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
            try:
                body = json.dumps({"question": question})
                connection.request("POST", "/api/v1/ask", body, {"Content-Type": "application/json"})
                response = connection.getresponse()
                answer = json.load(response)
            finally:
                connection.close()
            if response.status != 200:
                raise ConnectionError(f"karl serve replied {response.status}: {answer}")
            return answer.get("sparql"), answer.get("confidence")

        log = self.folder / "serve.log"
        command = self.command("serve", "--addr", f"127.0.0.1:{port}")
        with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as server:
            try:
                for _ in range(600):
                    try:
                        ask("Is it ready?")
                        break
                    except ConnectionError:
                        if server.poll() is not None:
                            sys.exit(log.read_text())
                        time.sleep(0.2)
                yield ask
            finally:
                server.terminate()

    def train(self) -> float:
        """Time the translator's epochs after the first, with the checkpoint that ends each."""
        epochs, examples, ends, log = 3, 0, {}, ""
        command = self.command("train", "karl", "--out", str(self.folder / "model"), "--epochs", str(epochs))
        command += ["--synthetic", str(self.args.examples), "--worlds", "0", "--sample", "0", "--refusals", "0"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as trainer:
            for line in trainer.stderr or []:
                log += line
                if taught := re.search(r"(\d+) have a program", line):
                    examples = int(taught[1])
                if end := re.search(r"translator: epoch (\d+) of \d+, step (\d+) of \2,", line):
                    ends[int(end[1])] = time.perf_counter()
        if trainer.returncode != 0:
            sys.exit(log)
        return examples * (epochs - 1) / (ends[epochs] - ends[1])

    def speed(self, questions: Sequence[str]) -> Speed:
        with self.serve() as ask, ThreadPoolExecutor(CLIENTS) as clients:
            if list(clients.map(ask, questions)) != [ask(question) for question in questions]:
                sys.exit(f"{' '.join(self.flags[:2])}: the answers under load are not those given one at a time")
            latency = statistics.median(seconds(ask, question) for question in questions)
            load = list(questions) * 3
            throughput = len(load) / seconds(lambda texts: list(clients.map(ask, texts)), load)
        return Speed(1000 * latency, throughput, self.train())


def t5_speed(args: argparse.Namespace, outcomes: Sequence[Outcome], precision: torch.dtype) -> Speed:
    """Time T5-small writing as many tokens as each gold query has. What they are does not matter, nor its weights."""
    tokenizer = AutoTokenizer.from_pretrained(args.t5)
    torch.manual_seed(1)
    model = AutoModelForSeq2SeqLM.from_config(AutoConfig.from_pretrained(args.t5)).to(args.device, precision).eval()

    def encode(batch: Sequence[Outcome], field: str) -> Any:
        return tokenizer([o[field] for o in batch], padding=True, return_tensors="pt").to(args.device)

    def generate(batch: Sequence[Outcome]) -> None:
        n = encode(batch, "gold_sparql").input_ids.shape[1]
        model.generate(**encode(batch, "question"), num_beams=5, min_new_tokens=n, max_new_tokens=n).cpu()

    def batches(size: int) -> list[list[Outcome]]:
        """Return some whole batches of like length, which waste the least on padding."""
        whole = [by_length[i : i + size] for i in range(0, max(len(by_length) - size, 0) + 1, size)]
        return whole[:: -(-len(whole) // args.t5_batches)]

    def learn(batch: Sequence[Outcome]) -> None:
        loss = model(**encode(batch, "question"), labels=encode(batch, "gold_sparql").input_ids).loss
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        loss.item()

    def rate(work: Callable[[Sequence[Outcome]], None], size: int) -> float:
        work(batches(size)[0])
        return sum(map(len, batches(size))) / sum(seconds(work, batch) for batch in batches(size))

    by_length = sorted(outcomes, key=lambda o: len(tokenizer(o["gold_sparql"]).input_ids))
    with torch.inference_mode():
        throughput = rate(generate, CLIENTS)
        latency = statistics.median(seconds(generate, batch) for batch in batches(1))
    optimiser = torch.optim.AdamW(model.train().parameters(), fused=True)
    for batch in batches(TRAINING_BATCH):  # so that no shape is new
        learn(batch)
    return Speed(1000 * latency, throughput, rate(learn, TRAINING_BATCH))


def compare(device: str, outcomes: Sequence[Outcome], on_cpu: Sequence[Outcome]) -> bool:
    agreement = statistics.mean(a.get("sparql") == b.get("sparql") for a, b in zip(outcomes, on_cpu, strict=True))
    f1, cpu_f1 = (statistics.mean(o["f1"] for o in each) for each in (outcomes, on_cpu))
    print(f"--device {device}: Macro F1 {f1:.3f}; the CPU's query for {agreement:.1%} of {len(outcomes)}", flush=True)
    return agreement >= LEAST_AGREEMENT and f1 >= cpu_f1 - MOST_F1_LOSS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", help="a question file with gold queries")
    parser.add_argument("--graph", action="append", default=[], help="as karl's")
    parser.add_argument("--encoder", help="as karl's")
    parser.add_argument("--karl", default="bin/karl")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--examples", type=int, default=4000, help="how many questions karl trains on")
    parser.add_argument("--t5", default="google-t5/t5-small", help="a name or folder; only its config and tokenizer")
    parser.add_argument("--t5-batches", type=int, default=9, help="how many of each size to time")
    args = parser.parse_args()

    alike, speeds = True, {}
    on_cpu: list[Outcome] = []
    for device in ("cpu", args.device, "auto"):
        with tempfile.TemporaryDirectory() as folder:
            karl = Karl(args, device, Path(folder))
            outcomes = karl.evaluate()
            on_cpu = on_cpu or outcomes
            alike &= compare(device, outcomes, on_cpu)
            speeds[f"karl --device {device}"] = karl.speed([o["question"] for o in outcomes])
    golden = [o for o in on_cpu if "gold_sparql" in o]
    peers = {f"T5-small, {p}": t5_speed(args, golden, p) for p in (torch.float32, torch.bfloat16)}

    print(f"{'':26}{'ms a question':>16}{f'a second, {CLIENTS} at once':>24}{'trained a second':>20}")
    for name, speed in (speeds | peers).items():
        print(f"{name:26}{speed.latency:16.1f}{speed.throughput:24.0f}{speed.training:20.0f}")
    sooner = min(p.latency for p in peers.values()) / max(s.latency for s in speeds.values())
    more = min(s.throughput for s in speeds.values()) / max(p.throughput for p in peers.values())
    print(f"At its slowest, karl answers {sooner:.1f} times as soon as T5-small, and {more:.1f} times as many")
    if not alike or min(sooner, more) < LEAST_SPEED_UP:
        sys.exit("the answers differ, or karl is too slow")


if __name__ == "__main__":
    main()
