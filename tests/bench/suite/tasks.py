"""The suite's tasks. Adaptive's constants were chosen on tasks like TUNING, never on HELD_OUT."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench.suite import data
from bench.suite.data import fashion, image_keys, mlbench_table, mnist, sklearn_table

# A phase is its keys in a task file, and the mean rewards of its first few offsets from the label.
Phases = list[tuple[str, list[float]]]

CHANGES: dict[str, Phases] = {
    "none": [("", [1])],
    "none, faint": [("", [0.5])],
    # The action that was best pays as before, so greedy play cannot see the change.
    "hidden": [("", [0.5]), ("after = [2000, 8000]", [0.5, 1])],
    "hidden, gradual": [("", [0.5]), ("after = 4000\nblend = 2000", [0.5, 1])],
    "two hidden": [("", [0.5]), ("after = 3300", [0.5, 1]), ("after = 6600", [0.5, 1, 1.5])],
    "there and back": [("", [0.5]), ("after = 3000", [0.5, 1]), ("after = 7000", [0.5])],
    "three plain": [
        ("", [1]),
        ("after = 2500", [0, 1]),
        ("after = 5000", [0, 0, 1]),
        ("after = 7500", [1]),
    ],
}


@dataclass(frozen=True)
class Task:
    name: str
    actions: int
    change: str
    noise: float
    data_keys: Callable[[], str]
    is_table: bool = False

    def write(self, rounds: int = 10_000) -> Path:
        """Fetches the data if need be, and writes the task file."""
        text = (
            f'name = "{self.name}"\nrounds = {rounds}\nnoise_std = {self.noise}\n'
            f"shuffle_actions = true\n[data]\n{self.data_keys()}"
        )
        for keys, rewards in CHANGES[self.change]:
            text += (
                f"[[phase]]\n{keys}\nrewards = {rewards + [0] * (self.actions - len(rewards))}\n"
            )
        path = data.DIRECTORY / f"{self.name}.toml"
        path.write_text(text)
        return path


def images(
    source: Callable[[str], tuple[Path, Path]], classes: str, change: str, noise: float
) -> Task:
    name = f"{source.__name__}-{classes}"
    return Task(name, len(classes), change, noise, lambda: image_keys(source("train"), classes))


def all_images(
    source: Callable[[str], tuple[Path, Path]], part: str, change: str, noise: float
) -> Task:
    return Task(f"{source.__name__}-{part}", 10, change, noise, lambda: image_keys(source(part)))


def table(name: str, actions: int, change: str, noise: float, label: str = "") -> Task:
    """From mlbench if a label column is named, and otherwise from scikit-learn."""

    def keys() -> str:
        return mlbench_table(name, label) if label else sklearn_table(name)

    return Task(name.lower().replace("_", "-"), actions, change, noise, keys, is_table=True)


TUNING = [
    images(mnist, "4679", "hidden", 0.5),
    images(mnist, "358", "none, faint", 0.5),
    all_images(mnist, "train", "none", 0),
    images(fashion, "0123", "hidden", 0.5),
    images(fashion, "579", "three plain", 1),
    table("Satellite", 6, "hidden", 0.5, label="classes"),
    table("DNA", 3, "hidden", 0.5, label="Class"),
    table("wine", 3, "hidden", 0.5),
]

HELD_OUT = [
    images(mnist, "27", "hidden", 1),
    images(mnist, "2568", "there and back", 0.25),
    images(mnist, "01789", "hidden, gradual", 0.5),
    all_images(mnist, "t10k", "hidden", 0.5),
    images(fashion, "1489", "two hidden", 0.5),
    images(fashion, "368", "none", 0.5),
    Task("optdigits", 10, "three plain", 0.25, data.optdigits),
    table("Shuttle", 7, "hidden", 0.25, label="Class"),
    table("Vehicle", 4, "three plain", 0.5, label="Class"),
    table("breast_cancer", 2, "hidden", 0.5),
]
