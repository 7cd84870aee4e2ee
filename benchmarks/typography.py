"""Typography on Kluge and Lutz: the keys that labelling takes, and the accuracy of the vote.

    python -m benchmarks.typography [--calamari FOLDER]

FOLDER holds `calamari-train` and `calamari-predict`. The first run with it renders lines and
trains two small models on one thread; later runs find their predictions in the cache.
"""

import argparse
import os
import random
import subprocess
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.typeset import Styled, render, wrap
from proofer import formats
from proofer.places import cache_folder
from proofer.project import open_project
from proofer.tagging.classes import STANDARD, class_names, read_tokens
from proofer.tagging.entries import find_blocks
from proofer.tagging.ground_truth import spell
from proofer.tagging.labeller import Labeller
from proofer.tagging.labels import Labels
from proofer.tagging.profile import load_profile
from proofer.tagging.scoring import collapsed_errors
from proofer.tagging.voting import read_votes

DICTIONARY = Path(__file__).resolve().parents[2] / "shared/formats/tei/kluge-lutz-1898-whole.xml"
# Entries are dealt out in turn. The fourth share is labelled, and no model sees it.
SETS = {"train": 2000, "val": 100, "test": 1000}
MODELS = {"typography": (".typo.txt", 6), "text": (".gt.txt", 10)}
NETWORK = "cnn=16:3x3,pool=2x2,cnn=32:3x3,pool=2x2,lstm=64,dropout=0.2"
LABELLED = 500

Line = Sequence[Styled]


def read_entries() -> list[list[Styled]]:
    blocks = find_blocks(read_tokens(formats.read(DICTIONARY)), load_profile(Path("kluge-lutz")))
    entries = (block.tokens for block in blocks if block.kind == "entry")
    return [[(token.text, str(token.font)) for token in entry] for entry in entries]


def letters(line: Line) -> str:
    return spell((word, STANDARD[font]) for word, font in line)


def keys_without_proposals(line: Line) -> int:
    """A key for each word, until one key can give the rest of the line its class."""
    fonts = [font for _, font in line]
    return next(n for n in range(len(fonts)) if len(set(fonts[n:])) == 1) + 1


def label_line(labeller: Labeller, truth: Sequence[str]) -> int:
    """Labels the current line as someone would who never errs, and counts their keys."""
    line, keys = labeller.line, 0
    while not labeller.labels.is_labelled(line):
        keys += 1
        wrong = [word for word in labeller.proposals if labeller.font(word) != truth[word]]
        if not wrong:
            labeller.accept(line)
        elif labeller.cursor != (target := min(wrong)):
            ahead, after_tab = (
                (target - word) % len(line) for word in (labeller.cursor, labeller.next_doubtful())
            )
            if after_tab < min(ahead, len(line) - ahead):
                labeller.cursor = labeller.next_doubtful()
            else:
                labeller.step(1 if ahead <= len(line) - ahead else -1)
        elif len(set(truth[target : line.stop])) == 1:
            labeller.give_rest(truth[target])
        else:
            labeller.give(truth[target])
    return keys


def measure_keys(entries: Sequence[list[Styled]]) -> None:
    paragraphs = [list(wrap(entry)) for entry in entries[:LABELLED]]
    lines = [line for paragraph in paragraphs for line in paragraph]
    text = "\n\n".join("\n".join(" ".join(w for w, _ in line) for line in p) for p in paragraphs)
    truth = [font for line in lines for _, font in line]
    with tempfile.TemporaryDirectory() as folder:
        (page := Path(folder, "dictionary.txt")).write_text(text, "utf-8")
        with open_project([page], language="en", background=True) as project:
            labeller = Labeller(Labels(project))
            keys = [label_line(labeller, truth) for _ in range(LABELLED)]
            assert all(truth[word] == font for word, font in labeller.labels.labelled.items())
    print("Keys a line, labelling plain text from nothing")
    print(f"{'lines':>9} {'words':>6} {'without proposals':>18} {'with':>6}")
    for first, last in ((0, 50), (50, 200), (200, LABELLED), (0, LABELLED)):
        part, count = lines[first:last], last - first
        print(
            f"{f'{first + 1}-{last}':>9} {sum(map(len, part)) / count:6.1f} "
            f"{sum(map(keys_without_proposals, part)) / count:18.2f} "
            f"{sum(keys[first:last]) / count:6.2f}"
        )


def draw_sets(entries: Sequence[list[Styled]]) -> dict[str, list[list[Styled]]]:
    return {
        name: random.Random(0).sample([line for e in entries[share::4] for line in wrap(e)], size)
        for share, (name, size) in enumerate(SETS.items())
    }


def render_set(lines: Sequence[Line], folder: Path, first_seed: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, line in enumerate(lines):
        render(line, first_seed + number).save(folder / f"{number:04}.png")
        (folder / f"{number:04}.gt.txt").write_text(" ".join(word for word, _ in line), "utf-8")
        (folder / f"{number:04}.typo.txt").write_text(letters(line), "utf-8")


def run_calamari(programs: Path, folder: Path, model: str) -> None:
    """Trains the model unless it is there, and has it read the test lines."""
    threads = ["OMP_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS"]

    def run(program: str, arguments: str) -> None:
        environment = os.environ | dict.fromkeys(threads, "1")
        command = [str(programs.resolve() / program), *arguments.split()]
        subprocess.run(command, cwd=folder, env=environment, check=True)

    suffix, epochs = MODELS[model]
    if not (folder / "models" / model / "best.ckpt.json").exists():
        data = " ".join(
            f"--{part}.images {part}/*.png --{part}.gt_extension {suffix} --{part}.num_processes 1"
            for part in ("train", "val")
        )
        run(
            "calamari-train",
            f"{data} --network {NETWORK} --data.line_height 32 --train.batch_size 4 "
            f"--learning_rate.lr 0.003 --trainer.epochs {epochs} "
            f"--trainer.output_dir models/{model}",
        )
    (folder / model).mkdir(exist_ok=True)
    run(
        "calamari-predict",
        f"--checkpoint models/{model}/best.ckpt --data.images test/*.png --output_dir {model} "
        "--extended_prediction_data true --verbose false --pipeline.num_processes 1",
    )


def measure_votes(lines: Sequence[Line], folder: Path) -> None:
    texts, typography = (
        [formats.read(path) for path in sorted((folder / model).glob("*.json"))]
        for model in ("text", "typography")
    )
    votes = read_votes(texts, folder / "typography", class_names([]))
    truth = [letters(line) for line in lines]
    alone = collapsed_errors(zip((line.text for line in typography), truth, strict=True))
    voted = (" ".join(STANDARD.get(str(vote.font), "?") for vote in line) for line in votes)
    combined = collapsed_errors(zip(voted, truth, strict=True))
    tally = Counter(
        (vote.font == font, vote.is_close)
        for found, line in zip(votes, lines, strict=True)
        if len(found) == len(line)
        for vote, (_, font) in zip(found, line, strict=True)
    )
    wrong = tally[False, True] + tally[False, False]
    print(f"\nThe vote on {len(lines):,} rendered lines, {combined.words:,} words")
    print(f"  coWER of the typography model alone  {alone.rate:.2%} ({alone.errors})")
    print(f"  coWER after the vote                 {combined.rate:.2%} ({combined.errors})")
    print(f"  in lines read with the right number of words: {wrong} of {tally.total():,} wrong")
    print(f"  close votes there: {tally[False, True]} wrong, {tally[True, True]} right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calamari", type=Path, metavar="FOLDER")
    programs = parser.parse_args().calamari
    entries = read_entries()
    measure_keys(entries[3::4])
    folder, sets = cache_folder() / "typography", draw_sets(entries)
    missing = [m for m in MODELS if len(list((folder / m).glob("*.json"))) < SETS["test"]]
    if missing and not programs:
        print("\nThe vote is not measured: give --calamari.")
        return
    if missing:
        for name, lines in sets.items():
            render_set(lines, folder / name, SETS["train"] * (name == "test"))
    for model in missing:
        run_calamari(programs, folder, model)
    measure_votes(sets["test"], folder)


if __name__ == "__main__":
    main()
