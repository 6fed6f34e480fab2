"""Draw docs/performance.svg from the table of long runs in docs/performance.md. Needs the `chart` extra."""

import matplotlib.pyplot as plt

from tests.harness.process import ROOT

PAGE = ROOT / "docs" / "performance.md"
BAR = 0.4
LONGEST = 3  # Longer bars are cut short, and keep their label.


def long_runs():
    """The page's first table, as one dict for each workload."""
    table = PAGE.read_text().split("\n\n| workload", 1)[1].split("\n\n")[0]
    header, _, *rows = (
        [cell.strip() for cell in line.strip("|").split("|")] for line in f"workload{table}".split("\n")
    )
    return [dict(zip(header, row, strict=True)) for row in rows if "mean" not in row[0]]


def main():
    rows = long_runs()
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "anycc"})
    figure, axes = plt.subplots(figsize=(8, 7), layout="constrained")
    for shift, column, colour in [(-BAR / 2, "anycc", "#512bd4"), (BAR / 2, "wasmtime", "#b8b8b8")]:
        places = [index + shift for index in range(len(rows))]
        bars = axes.barh(places, [min(float(row[column]), LONGEST) for row in rows], BAR, label=column, color=colour)
        axes.bar_label(bars, [row[column] for row in rows], padding=2, fontsize=7)
    axes.set_yticks(range(len(rows)), [row["workload"] for row in rows])
    axes.invert_yaxis()
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xlabel("whole-process time against gcc -O2 (less is better)")
    axes.legend(loc="lower right")
    figure.savefig(PAGE.with_suffix(".svg"), metadata={"Date": None, "Creator": None})


main()
