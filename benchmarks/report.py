"""Runs the benchmarks, and rewrites the figures in docs/performance.md and the chart beside it."""

import ast
import json
import os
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
SECTIONS = ["values", "parse", "frameworks", "columns", "queries", "duckdb", "spark"]
SECTIONS += ["scaling", "streams", "options"]
# The jobs that a user would choose by: a label, and the section and row that time it.
HEADLINES = {
    "Encode a URL": ("values", "encode a URL"),
    "Decode a URL": ("values", "decode a URL"),
    "Decode 64 K of Russian": ("values", "decode 64 K Russian"),
    "urlencode": ("parse", "urlencode"),
    "parse_qsl": ("parse", "parse_qsl"),
    "Encode a column": ("columns", "encode pyarrow URLs, one core"),
    "Decode a column": ("columns", "decode pyarrow URLs, one core"),
    "One parameter from a column": ("queries", "one parameter, pyarrow, one core"),
    "Remove three from a column": ("queries", "remove three, pyarrow, one core"),
    "Sort a column's queries": ("queries", "sort, pyarrow, one core"),
    "Decode inside DuckDB": ("duckdb", "pct_decode(s), native"),
    "Decode inside Spark": ("spark", "pct_decode(link)"),
    "Mask a secret in a JSON log": ("streams", "urlcodec remove email --mask X, 100 MB JSON"),
}
# The benchmarks that hold those rows.
HEADLINE_TESTS = (
    "(test_short and url) or (test_long and russian) or test_parse or (test_column and pyarrow)"
    " or (test_queries and test_column) or pct_decode or (mask and JSON)"
)
PACKAGES = ["pyurlc", "yarl", "fast-query-parsers", "upa-url", "duckdb", "chdb", "pyspark"]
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


def run_benchmarks(kernel, selection=""):
    sections = defaultdict(lambda: defaultdict(Row))
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "results.json")
        flags = ["-q", "--benchmark-quiet", "--benchmark-max-time=0.25", "--benchmark-min-rounds=3"]
        for _ in range(PASSES):
            command = [sys.executable, "-m", "pytest", HERE, *flags, f"--benchmark-json={output}"]
            environment = os.environ | {"URLCODEC_KERNEL": kernel}
            subprocess.run([*command, "-k", selection], env=environment, check=True)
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


def headline_rows(sections):
    return {label: sections[section][name] for label, (section, name) in HEADLINES.items()}


def draw(rows):
    figure, axes = plt.subplots(figsize=(8, 4.6), layout="constrained")
    ratios = [row.speed_against(row.rival) for row in rows.values()]
    bars = axes.barh(list(rows), ratios)
    labels = [f"{r:.1f}x {row.rival}" for r, row in zip(ratios, rows.values(), strict=True)]
    axes.bar_label(bars, labels, padding=3, fontsize=9)
    axes.axvline(1, color="black", linewidth=1)
    axes.margins(x=0.25, y=0.02)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel("Times as fast as the fastest peer (the line is a tie; columns on one core)")
    axes.set_title(f"urlcodec on its {urlcodec.kernel()} kernel")
    figure.savefig(CHART, dpi=110)


def main():
    sections, cpu = run_benchmarks(urlcodec.kernel())
    parts = [f"## Setting\n\n{setting(cpu)}"]
    parts += [f"## {title(name)}\n\n{table(sections[name])}" for name in SECTIONS if sections[name]]
    if urlcodec.kernel() == "avx512":
        on_avx2, _ = run_benchmarks("avx2", HEADLINE_TESTS)
        parts.append(f"## The chart's jobs with AVX2 forced\n\n{table(headline_rows(on_avx2))}")
    introduction = PAGE.read_text(encoding="utf-8").partition(MARKER)[0]
    PAGE.write_text("\n".join([introduction + MARKER, *parts]), encoding="utf-8")
    draw(headline_rows(sections))


if __name__ == "__main__":
    main()
