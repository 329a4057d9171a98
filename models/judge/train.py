"""Trains the judge, exports and calibrates it, and prints its figures.

python -m models.judge.train DATA [WORK_FOLDER]

Give the same command again to go on after an interruption.
"""

import os
import subprocess
import sys
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from models.judge import mix
from models.judge.fitting import Fitting, batches
from models.judge.network import Network
from safetensors.torch import save_file
from tokenizers import Tokenizer

from samesense.judge.inputs import InputBuilder
from samesense.resources.catalogue import JUDGE
from samesense.resources.runtime import token_ids_of

WARM_UP = 0.04  # of the first stage
# For each stage, the learning rate's factor from the share of the stage that is done.
SCHEDULES = (lambda done: min(1, (done + 0.001) / WARM_UP), lambda done: 1 - done)
MOST_CORES = 4  # with more, too many steps would be taken at once


def main(data: str, work: str = "build/judge") -> None:
    """Runs the stages that are left, saves the weights, and runs the steps that depend on them."""
    repository = f"cross-encoder/{JUDGE.name}"
    base, _ = (
        Path(hf_hub_download(repository, name, revision=JUDGE.revision, token=False)).parent
        for name in ("model.safetensors", "tokenizer.json")
    )
    tokenizer = Tokenizer.from_file(base / "tokenizer.json").compile()
    builder = InputBuilder(lambda word: token_ids_of(tokenizer, word), tokenizer.id_to_token)
    torch.manual_seed(0)
    Path(work).mkdir(parents=True, exist_ok=True)
    fitting = Fitting(Network(base), Path(work, "judge.pt"))
    for stage in range(fitting.stage, len(mix.STAGES)):
        plan = batches(mix.examples(Path(data), stage), builder, seed=stage)
        fitting.run_stage(plan, SCHEDULES[stage], min(MOST_CORES, os.cpu_count() or 1))
    save_file(fitting.network.trained(), JUDGE.trained)
    JUDGE.trained.chmod(0o644)
    # Each step gets a new process, which reads the files that the one before has written.
    for step in (
        ["samesense", "download"],
        ["models.judge.calibrate", data],
        ["models.judge.lines", data],
        ["models.judge.figures", data],
    ):
        subprocess.run([sys.executable, "-m", *step], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
