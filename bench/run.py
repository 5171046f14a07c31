"""Times every command and view through the real binary, beside tig and Node, and prints Markdown tables.

usage: run.py BINARY [SEED]      With no seed, it draws one.
"""

from __future__ import annotations

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import inputs
from inputs import MARKER, STATE
from timing import Console, command, first_paint, medians

FINDINGS, SCAN = "../findings.json", "../scan.sarif"
TIG = ("sh", "-c", "git diff base | tig")
# The least that a Node gate must do for the same job, with no validation.
BASELINE = r"""
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
const input = JSON.parse(readFileSync(process.argv[3], 'utf8'));
const git = (...args) => execFileSync('git', args, { encoding: 'utf8', maxBuffer: 1 << 28 });
if (process.argv[2] === 'classify') {
  const order = (a, b) => a.severity[1] - b.severity[1] || a.task_id.localeCompare(b.task_id) ||
    a.file.localeCompare(b.file) || a.line - b.line;
  console.log(JSON.stringify(input.sort(order), null, 2));
} else {
  for (const revision of [input.base_sha, input.head_sha, 'HEAD']) git('rev-parse', revision);
  git('diff', '--name-only', `${input.base_sha}...${input.head_sha}`);
  for (const record of git('status', '--porcelain=v1', '-z', '-uall').split('\0').filter(Boolean))
    createHash('sha256').update(readFileSync(record.slice(3))).digest('hex');
}
"""


def row(*cells: object) -> None:
    shown = [f"{cell:,.{2 if cell < 2 else 1 if cell < 100 else 0}f}" if isinstance(cell, float) else str(cell)
             for cell in cells]
    print("| " + " | ".join(shown) + " |", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    print("|---" + "|--:" * (len(headings) - 1) + "|")


def versus(work: str, peer: float, ours: float) -> None:
    row(work, peer, ours, f"{peer / ours:.2f}")


def next_row(repo: Path, *argv: str) -> float:
    with Console(repo, *argv) as console:
        console.until(MARKER)
        console.settle()
        return statistics.median(console.keys("j" * 30))


def against_peers(binary: str, repos: dict[str, Path], baseline: Path) -> None:
    table("Work, and its peer", "Peer", "coldread", "Ratio")
    for args in (("check", STATE), ("classify", FINDINGS)):
        for size, repo in repos.items():
            times = medians(command(repo, "node", str(baseline), *args), command(repo, binary, *args))
            versus(f"`{args[0]}`, {size}: Node", *times)
    for size, repo in repos.items():
        tig, bare, full = medians(first_paint(repo, MARKER, *TIG), first_paint(repo, MARKER, binary, STATE),
                                  first_paint(repo, MARKER, binary, STATE, FINDINGS))
        versus(f"first hunk, {size}: tig", tig, bare)
        versus(f"first hunk with findings, {size}: tig", tig, full)
    for size, repo in repos.items():
        versus(f"next finding, {size}: tig's next line", next_row(repo, *TIG), next_row(repo, binary, STATE, FINDINGS))


def console_session(binary: str, repo: Path) -> dict[str, float]:
    """Leaves every finding confirmed."""
    results = {"SARIF: first hunk": medians(first_paint(repo, MARKER, binary, "--base", "base", SCAN), rounds=3)[0]}
    with Console(repo, binary, STATE, FINDINGS) as console:
        results["start until checked against git"] = console.until("0 violations")
        console.settle(3)
        results["peak memory, MB"] = console.peak_mb()
        before = console.processor_seconds()
        console.settle(20)
        results["idle, percent of a core"] = (console.processor_seconds() - before) / 20 * 100
        for work, keys in [("a verdict", "123123"), ("open a view", "RCPLF"), ("the file tree", "tjjjt"),
                           ("a filter", "fcart file:mod1\025\r"), ("a search", "/cart total\rnnn"),
                           ("hunks and files", "]]]}}ss")]:
            results[f"slowest key: {work}"] = max(console.keys(keys))

        state = (repo / STATE).read_text()
        console.start = time.perf_counter()
        (repo / STATE).write_text(state.replace('"slice": "A"', '"slice": "rewritten"'))
        results["a saved state file shows"] = console.until("rewritten")
        (repo / STATE).write_text(state)
        console.settle(2)
        console.start = time.perf_counter()
        (repo / "stray").touch()
        results["a worktree change shows"] = console.until("✗")
        (repo / "stray").unlink()
        console.until("✓")
        console.settle()
        results["one verdict on all findings"] = console.keys("V1", 60)[1]
    results["first hunk, all findings judged"] = medians(first_paint(repo, MARKER, binary, STATE, FINDINGS),
                                                         rounds=3)[0]
    return results


def commands(binary: str, repo: Path) -> dict[str, float]:
    jobs = {"`findings --json`": ["findings", "--json", FINDINGS]}
    jobs |= {f"`export`, {name}": ["export", "--format", name, FINDINGS]
             for name in ("gate", "report", "sarif", "markdown")}
    jobs["`findings --json`, SARIF"] = ["findings", "--json", SCAN]
    jobs["`export`, SARIF to SARIF"] = ["export", "--format", "sarif", SCAN]
    key = subprocess.check_output([binary, "findings", FINDINGS], cwd=repo, text=True)[:16]
    jobs["`mark`"] = ["mark", key, "CONFIRMED", FINDINGS]
    return {work: medians(command(repo, binary, *args), rounds=3)[0] for work, args in jobs.items()}


def by_size(binary: str, repos: dict[str, Path]) -> None:
    table("Work", *repos)
    columns = [console_session(binary, repo) | commands(binary, repo) for repo in repos.values()]
    for work in columns[0]:
        row(work, *(column[work] for column in columns))


def special_cases(binary: str, folder: Path, repos: dict[str, Path], seed: int) -> None:
    table("Work", "coldread")
    packet = ("export", "--format", "packet", "--verdict", "fail", FINDINGS)
    row("`export`, packet of 30", *medians(command(repos["small"], binary, *packet)))
    shutil.rmtree(repos["large"] / ".git/coldread")
    inputs.add_repair(repos["large"])
    with Console(repos["large"], binary, STATE) as console:
        console.until("violation")
        console.settle(2)
        row("Repair view, 999 findings in 2,000 files: opening it", console.keys("R")[0])
        row("the same: slowest key", max(console.keys("jjjj))1Gdd")))
    row("the same: `repairs --json`", *medians(command(repos["large"], binary, "repairs", "--json")))

    runs = inputs.make_runs(folder)
    row("1,000 runs: `runs --json`", *medians(command(runs, binary, "runs", "--json")))
    row("1,000 runs and a log of 100 MB: Ledger view", *medians(first_paint(runs, "Timeline", binary)))
    for lines in (20_000, 200_000):
        repo = inputs.make_long_file(folder, seed, lines)
        tig, ours = medians(first_paint(repo, MARKER, *TIG), first_paint(repo, MARKER, binary, "--base", "base"))
        row(f"a file of {lines:,} lines: first hunk (tig: {tig:.0f})", ours)
        with Console(repo, binary, "--base", "base") as console:
            console.until(MARKER)
            console.settle()
            row("the same: slowest key", max(console.keys("\t=Gg]sw")))


def main(binary: str, seed: int) -> None:
    os.environ.pop("NODE_EXTRA_CA_CERTS", None)  # reading it would slow every start of Node
    print(f"Seed {seed}. Times are in milliseconds.")
    with tempfile.TemporaryDirectory(prefix="coldread-bench-") as name:
        folder = Path(name)
        os.environ["XDG_CONFIG_HOME"] = name
        (folder / "baseline.mjs").write_text(BASELINE)
        repos = {size: inputs.make_slice(folder, size, seed) for size in inputs.SIZES}
        against_peers(binary, repos, folder / "baseline.mjs")
        by_size(binary, repos)
        special_cases(binary, folder, repos, seed)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(str(Path(sys.argv[1]).resolve()), int(sys.argv[2]) if sys.argv[2:] else random.randrange(10_000))
