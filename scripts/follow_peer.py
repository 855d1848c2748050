"""Times three hops of GFC's follow, with gradients, as three products of sparse matrices in PyTorch.

It reads a JSON object from standard input: "graph", the path of a subject|relation|object file; "relations", their names
in the order of the scores; and "questions", each with "topic", "answers", "r" and "a". It prints a JSON object with
the "seconds" for one question, on one thread, and the mean "loss".
"""

import json
import sys
import time
from pathlib import Path

import torch

BATCH = 16
ANSWER_WEIGHT = 10


def one_hot_rows(columns: list[int], width: int) -> torch.Tensor:
    """Returns a sparse matrix with a 1 in the given column of each row."""
    places = torch.stack([torch.arange(len(columns)), torch.tensor(columns)])
    return torch.sparse_coo_tensor(places, torch.ones(len(columns)), (len(columns), width)).coalesce()


def entity(name: str, numbers: dict[str, int]) -> int:
    """Numbers a name, as karl tells names apart."""
    return numbers.setdefault("_".join(name.split()), len(numbers))


def main() -> None:
    torch.set_num_threads(1)
    job = json.load(sys.stdin)
    relations, questions = job["relations"], job["questions"]
    numbers: dict[str, int] = {}
    triples: set[tuple[int, int, int]] = set()
    for line in Path(job["graph"]).read_text(encoding="utf-8").splitlines():
        head, name, tail = line.split("|")
        s, p, o = entity(head, numbers), relations.index(name), entity(tail, numbers)
        triples |= {(s, p, o), (o, len(relations) + p, s)}
    rows = sorted(triples)
    subjects = one_hot_rows([s for s, _, _ in rows], len(numbers))
    ways = one_hot_rows([p for _, p, _ in rows], 2 * len(relations))
    objects = one_hot_rows([o for _, _, o in rows], len(numbers)).t().coalesce()

    seconds = total = 0.0
    for start in range(0, len(questions), BATCH):
        batch = questions[start : start + BATCH]
        e, gold = torch.zeros(subjects.shape[1], len(batch)), torch.zeros(subjects.shape[1], len(batch))
        for i, question in enumerate(batch):
            e[entity(question["topic"], numbers), i] = 1
            gold[[entity(answer, numbers) for answer in question["answers"]], i] = 1
        r = torch.tensor([question["r"] for question in batch], requires_grad=True)
        a = torch.tensor([question["a"] for question in batch], requires_grad=True)

        began = time.perf_counter()
        y = torch.zeros_like(e)
        for hop in range(a.shape[1]):
            e = torch.sparse.mm(objects, torch.sparse.mm(subjects, e) * torch.sparse.mm(ways, r[:, hop].t()))
            e = e / e.detach().clamp(min=1)
            y = y + a[:, hop] * e
        errors = (1 + (ANSWER_WEIGHT - 1) * gold) * (y - gold) ** 2
        loss = (errors.sum(0) / (ANSWER_WEIGHT * gold.sum(0))).sum()
        loss.backward()
        seconds += time.perf_counter() - began
        total += loss.item()
    print(json.dumps({"seconds": seconds / len(questions), "loss": total / len(questions)}))


if __name__ == "__main__":
    main()
