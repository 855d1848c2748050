"""Write internal/bert/testdata/reference.json: what transformers makes of some texts.

Run it from the repository's root, with torch and transformers installed.
"""

import json
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

CHECKPOINTS = ["sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-uncased"]
ENCODED = ["What is the capital of Canada?", "who founded AT&T", "Où est née Björk Guðmundsdóttir, 1965?"]
TOKENIZED = [
    "",
    " \t\r\n ",
    "unaffable antidisestablishmentarianism",
    "Cafe\u0301 café CAFÉ İstanbul ıI Straße ẞ ǅ ﬁ Å",
    "ΟΔΟΣ Σίσυφος Москва Й ё",
    "東京タワー がぎ 한국어 \U00020000 \uf900 \U0002b820 \U0002b920",
    "हिन्दी ภาษาไทย مَرْحَبًا שָׁלוֹם",
    "a\u00a0b\u2003c\u3000d\u2028e\u0085f\u000bg\u000ch",
    "zero\u200bwidth soft\u00adhyphen \ufeffbom nul\x00l bad\ufffdbyte private\ue000use un\u0378set",
    "👩\u200d🚀 ❤\ufe0f €5 £6 ±7 °C © ½ x² ™",
    "C++ $5 a^b `c` ~d |e| <f> =g 100% “quoted” ‘single’ — … ¿qué? «x» ＡＢＣ！",
    "O'Neal U.S.A. rock'n'roll e-mail 3.14 1,000 ≠ \u1fef \u037e",
    "a" * 100,
    "a" * 101,
    "[SEP] [CLS] [MASK] ##ing",
]
STRIDE = 16  # every 16th unit of each token's state


def reference(name: str) -> list[dict[str, object]]:
    tokenizer = AutoTokenizer.from_pretrained(name, split_special_tokens=True)
    model = AutoModel.from_pretrained(name).eval()
    cases: list[dict[str, object]] = [{"text": text, "ids": tokenizer(text)["input_ids"]} for text in TOKENIZED]
    for text in ENCODED:
        inputs = tokenizer(text, return_tensors="pt")
        with torch.no_grad():
            states = model(**inputs).last_hidden_state[0, :, ::STRIDE]
        sampled = [round(x, 6) for x in states.flatten().tolist()]
        cases.append({"text": text, "ids": inputs["input_ids"][0].tolist(), "states": sampled})
    return cases


if __name__ == "__main__":
    result = {"stride": STRIDE, "checkpoints": {name: reference(name) for name in CHECKPOINTS}}
    Path("internal/bert/testdata/reference.json").write_text(json.dumps(result) + "\n")
