"""Runs the benchmarks, and rewrites the figures in docs/performance.md and the chart beside it."""

import ast
import json
import platform
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

import matplotlib.pyplot as plt

import urlcodec

HERE = Path(__file__).parent
PAGE, CHART = HERE.parent / "docs/performance.md", HERE.parent / "docs/speed.png"
MARKER = "<!-- benchmarks/report.py writes everything below -->\n"
SECTIONS = ["values", "parse", "frameworks", "columns", "queries", "duckdb"]
SECTIONS += ["scaling", "streams", "options"]
CHARTED = {"values": "#1f77b4", "parse": "#2ca02c", "columns": "#ff7f0e", "queries": "#9467bd"}
PACKAGES = ["pyurlc", "yarl", "fast-query-parsers", "upa-url", "duckdb", "chdb"]
PACKAGES += ["pyarrow", "polars", "pandas", "flask", "django", "fastapi"]
PASSES = 2  # far apart in time, so that one noisy stretch cannot decide a row


@dataclass
class Row:
    unit: str = ""
    peak_mb: float = 0
    seconds: dict[str, float] = field(default_factory=dict)  # the best, by contender

    @property
    def rival(self):
        return min(self.seconds.keys() - {"urlcodec"}, key=self.seconds.get, default=None)

    def speed_against(self, contender):
        return self.seconds[contender] / self.seconds["urlcodec"]


def run_benchmarks():
    sections = defaultdict(lambda: defaultdict(Row))
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "results.json")
        flags = ["-q", "--benchmark-quiet", "--benchmark-max-time=0.25", "--benchmark-min-rounds=3"]
        for _ in range(PASSES):
            command = [sys.executable, "-m", "pytest", HERE, *flags, f"--benchmark-json={output}"]
            subprocess.run(command, check=True)
            results = json.loads(output.read_text())
            for result in results["benchmarks"]:
                section = Path(result["fullname"].partition("::")[0]).stem.removeprefix("test_")
                row, info = sections[section][result["group"]], result["extra_info"]
                seconds = result["stats"]["min"] / info["per"]
                row.seconds[info["contender"]] = min(
                    seconds, row.seconds.get(info["contender"], seconds)
                )
                row.unit, row.peak_mb = info["unit"], max(row.peak_mb, info.get("peak_mb", 0))
    return sections, results["machine_info"]["cpu"]


def title(section):
    source = (HERE / f"test_{section}.py").read_text(encoding="utf-8")
    return ast.get_docstring(ast.parse(source))


def duration(seconds):
    scale, unit = next(
        (s, u) for s, u in [(1e9, "ns"), (1e6, "µs"), (1e3, "ms"), (1, "s")] if seconds * s < 999.5
    )
    return f"{seconds * scale:.3g} {unit}"


def table(rows):
    has_urllib = any("urllib" in row.seconds and row.rival != "urllib" for row in rows.values())
    header = ["Case", "urlcodec", "Against", "Speed ratio"] + ["Ratio to urllib"] * has_urllib
    lines = [header, ["---"] * len(header)]
    for name, row in rows.items():
        ours = f"{duration(row.seconds['urlcodec'])}/{row.unit}"
        cells = [name, ours + (f", peak {row.peak_mb:.0f} MB" if row.peak_mb else ""), "", ""]
        if row.rival:
            cells[2:] = (
                f"{row.rival}, {duration(row.seconds[row.rival])}",
                f"{row.speed_against(row.rival):.2f}x",
            )
        if has_urllib:
            cells.append(f"{row.speed_against('urllib'):.0f}x" if "urllib" in row.seconds else "")
        lines.append(cells)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def setting(cpu):
    installed = {
        dist.name.lower().replace("_", "-"): dist.version for dist in metadata.distributions()
    }
    versions = ", ".join(f"{name} {installed[name]}" for name in PACKAGES if name in installed)
    return (
        f"- Hardware: {cpu.get('brand_raw')} "
        f"(family {cpu.get('family')}, model {cpu.get('model')}), "
        f"{cpu.get('count')} cores, {platform.system()} {platform.machine()}\n"
        f"- urlcodec {urlcodec.__version__} on the **{urlcodec.kernel()}** kernel, "
        f"Python {platform.python_version()}\n- Beside it: {versions}\n"
    )


def draw(sections):
    figure, axes = plt.subplots(figsize=(8, 11), layout="constrained")
    for section, colour in CHARTED.items():
        # A row that has only urllib beside it would flatter the chart.
        rows = {name: row for name, row in sections[section].items() if row.rival != "urllib"}
        ratios = [row.speed_against(row.rival) for row in rows.values()]
        bars = axes.barh(list(rows), ratios, color=colour, label=title(section))
        labels = [f"{r:.1f}x {row.rival}" for r, row in zip(ratios, rows.values(), strict=True)]
        axes.bar_label(bars, labels, padding=3, fontsize=8)
    axes.axvline(1, color="black", linewidth=1)
    axes.margins(x=0.16, y=0.01)
    axes.invert_yaxis()
    axes.tick_params(labelsize=9)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel("Times as fast as the fastest peer (the line is a tie)")
    axes.set_title(f"urlcodec on its {urlcodec.kernel()} kernel")
    figure.legend(loc="outside lower center", ncols=len(CHARTED), frameon=False)
    figure.savefig(CHART, dpi=100)


def main():
    sections, cpu = run_benchmarks()
    parts = [f"## Setting\n\n{setting(cpu)}"]
    parts += [f"## {title(name)}\n\n{table(sections[name])}" for name in SECTIONS if sections[name]]
    introduction = PAGE.read_text(encoding="utf-8").partition(MARKER)[0]
    PAGE.write_text("\n".join([introduction + MARKER, *parts]), encoding="utf-8")
    draw(sections)


if __name__ == "__main__":
    main()
