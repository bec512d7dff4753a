"""Prints the chosen benchmarks as Markdown tables, and fails if one misses its target."""

import argparse
import importlib
import sys
from pathlib import Path

TOPICS = sorted(path.stem[len("bench_") :] for path in Path(__file__).parent.glob("bench_*.py"))


def describe(ratio):
    return f"1/{1 / ratio:.3g}" if 0 < ratio <= 0.5 else f"{ratio:.2f}"


def line(row):
    target = "" if row.at_most is None else describe(row.at_most) + " **missed**" * row.missed
    return (
        f"| {row.work} | {row.ours:.3g} {row.unit} | {row.baseline_name} "
        f"| {row.baseline:.3g} {row.unit} | {describe(row.ratio)} | {target} |"
    )


def main():
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("topics", nargs="*", choices=TOPICS, help="default: all")
    missed = 0
    for topic in parser.parse_args().topics or TOPICS:
        print(f"\n### {topic}\n\n| Work | Ours | Beside | Its cost | Ratio | At most |")
        print("|---|--:|---|--:|--:|--:|")
        for row in importlib.import_module(f"bench.bench_{topic}").rows():
            print(line(row), flush=True)
            missed += row.missed
    return f"{missed} missed" if missed else 0


sys.exit(main())
