"""Seeded inputs for the benchmarks. Every added line holds MARKER, so a timer can tell when a hunk is drawn."""

from __future__ import annotations

import hashlib
import json
import random
import subprocess
import time
from pathlib import Path
from typing import Any

MARKER = "zebrafish"
STATE = ".atlas/state/bench/A.json"
# tracked files, changed in a commit, changed in the worktree, findings
SIZES = {"small": (2_000, 10, 10, 30), "large": (50_000, 1_800, 200, 10_000), "huge": (50_000, 18_000, 2_000, 100_000)}
WORDS = "cart total price items order user token cache limit retry buffer index result config".split()
PROSE = {"title": 6, "failure_mode": 14, "evidence": 20, "recommendation": 14, "fix_validation": 8}
WHEN = "2026-06-22T12:00:00.000Z"


def git(repo: Path, *args: str, data: bytes | None = None) -> str:
    return subprocess.run(["git", *args], cwd=repo, input=data, check=True, capture_output=True).stdout.decode().strip()


def save(path: Path, value: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=2))


def source(rng: random.Random, count: int) -> list[str]:
    return [f"  const {rng.choice(WORDS)}{rng.randrange(999)} = {rng.choice(WORDS)}({rng.randrange(9999)});\n"
            for _ in range(count)]


def edited(rng: random.Random, lines: list[str]) -> list[str]:
    lines = lines[:]
    for start in reversed(range(10, len(lines), 40)):
        added = lines[start:start + 2] + source(rng, 3)
        lines[start:start + 3] = [line.replace("const", f"let {MARKER},") for line in added]
    return lines


def commit(files: dict[str, list[str]]) -> bytes:
    parts = ["commit refs/heads/main\ncommitter bench <bench@example.invalid> 1782129600 +0000\ndata 1\nx\n"]
    for path, lines in files.items():
        body = "".join(lines)
        parts.append(f"M 644 inline {path}\ndata {len(body)}\n{body}\n")
    return "".join(parts).encode()


def history(repo: Path, base: dict[str, list[str]], head: dict[str, list[str]]) -> None:
    repo.mkdir(parents=True)
    git(repo, "init", "-q", "-b", "main")
    git(repo, "fast-import", "--quiet", data=commit(base) + commit(head))
    git(repo, "tag", "base", "main~1")
    git(repo, "reset", "-q", "--hard")


def as_sarif(findings: list[dict[str, Any]]) -> dict[str, Any]:
    results = [{"ruleId": found["task_id"], "message": {"text": found["failure_mode"]},
                "locations": [{"physicalLocation": {"artifactLocation": {"uri": "file:///ci/" + found["file"]},
                                                    "region": {"startLine": found["line"]}}}]} for found in findings]
    return {"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "bench"}}, "results": results}]}


def make_slice(folder: Path, size: str, seed: int) -> Path:
    """A repository with a valid state, and beside it findings.json and scan.sarif."""
    tracked, committed, dirty, count = SIZES[size]
    rng, repo = random.Random(seed), folder / size / "repo"
    paths = [f"pkg{i // 2000:02}/mod{i // 25:04}/file{i:05}.js" for i in range(tracked)]
    changed = rng.sample(paths, committed + dirty)
    lengths = dict.fromkeys(paths, 12) | dict.fromkeys(changed, 200)
    base = {path: source(rng, lines) for path, lines in lengths.items()}
    history(repo, base, {path: edited(rng, base[path]) for path in changed[:committed]})
    final = []
    for path in sorted(changed[committed:]):
        body = "".join(edited(rng, base[path])).encode()
        (repo / path).write_bytes(body)
        final.append({"path": path, "status": "M", "sha256": hashlib.sha256(body).hexdigest()})
    time.sleep(1)
    git(repo, "status")  # settles the index's timestamps

    lists = "boundary_refs obligations invariants scenario_probes risk_probes validation_map worktree_baseline"
    save(repo / STATE, {
        **dict.fromkeys(lists.split(), []), "run_id": "bench", "slice": "A", "contract_kind": "plan",
        "base_sha": git(repo, "rev-parse", "base"), "head_sha": git(repo, "rev-parse", "HEAD"), "tasks": ["T01"],
        "files_changed": sorted(changed), "diff_stat": f"{len(changed)} files", "plan_path": "plan.md",
        "task_evidence": [{"task": "T01", "files": sorted(changed), "checks": ["npm test"], "result": "passed"}],
        "worktree_final": final, "executed_at": WHEN, "executor_skill": "atlas-plan-execute"})
    findings = [{"severity": f"P{rng.randrange(4)}", "task_id": f"T{rng.randrange(1, 20):02}",
                 "file": rng.choice(changed), "line": rng.choice((11, 53, 95, 137, 179)) + rng.randrange(5),
                 **{field: " ".join(rng.choices(WORDS, k=words)) for field, words in PROSE.items()}}
                for _ in range(count)]
    save(repo.parent / "findings.json", findings)
    save(repo.parent / "scan.sarif", as_sarif(findings))
    return repo


def ledger(run_id: str, cycle: dict[str, Any]) -> dict[str, Any]:
    events = [{"timestamp": WHEN, "action": "checkpoint", "phase": "plan_execute", "status": "passed"}] * 20
    return {"run_id": run_id, "phase": "dispatch", "status": "ok", "created_at": WHEN, "updated_at": WHEN,
            "data": {"routing": {"mode": "execute", "version": "0.9.2"}, "dispatch": {"history": events},
                     "gates": {"G10": {"status": "passed", "timestamp": WHEN}}, "validator_cycle": cycle}}


def add_repair(repo: Path) -> None:
    """Makes the whole slice the repair of 999 findings."""
    state = json.loads((repo / STATE).read_text())
    findings = json.loads((repo.parent / "findings.json").read_text())[:999]
    findings = [{**found, "id": f"F-{number:03}"} for number, found in enumerate(findings, 1)]
    state["repair_evidence"] = [{"finding_id": found["id"], "files_touched": [found["file"]], "status": "resolved",
                                 "checks_run": ["npm test"]} for found in findings]
    save(repo / STATE, state)
    slot = {"state_path": STATE, "boundary_before": {"head_sha": state["base_sha"], "worktree_final": []}}
    save((repo / STATE).with_name("run.json"), ledger("bench", {
        "status": "repair_running", "attempts_used": 1, "last_state_path": STATE,
        "findings_packet": {"verdict": "fail", "findings": findings}, "repair": {"active": slot}}))


def make_runs(folder: Path) -> Path:
    """1,000 ledgers, and a log of 100 MB."""
    repo = folder / "runs"
    history(repo, {"a": ["a\n"]}, {})
    for number in range(1000):
        save(repo / f".atlas/state/run-{number:04}/run.json", ledger(f"run-{number:04}", {"status": "passed"}))
    line = json.dumps({"timestamp": WHEN, "tool": "atlas_ping", "run": "run-0000", "status": "ok"}) + "\n"
    (repo / ".atlas/state/mcp.log").write_text(line * (100_000_000 // len(line)))
    return repo


def make_long_file(folder: Path, seed: int, lines: int) -> Path:
    rng, repo = random.Random(seed), folder / f"long-{lines}"
    before = source(rng, lines)
    history(repo, {"long.js": before}, {"long.js": edited(rng, before)})
    return repo
