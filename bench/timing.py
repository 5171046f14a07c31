"""Timers for commands, and for programs on a 160x48 pseudo-terminal. All times are in milliseconds."""

from __future__ import annotations

import fcntl
import os
import select
import statistics
import struct
import subprocess
import termios
import time
from collections.abc import Callable
from pathlib import Path

ROUNDS = 7


def since(start: float) -> float:
    return (time.perf_counter() - start) * 1000


def medians(*trials: Callable[[], float], rounds: int = ROUNDS) -> list[float]:
    """Runs the trials in turn, so that they meet the same noise. The first round only warms up."""
    results = [[trial() for trial in trials] for _ in range(rounds + 1)][1:]
    return [statistics.median(times) for times in zip(*results)]


def command(directory: Path, *argv: str) -> Callable[[], float]:
    def trial() -> float:
        start = time.perf_counter()
        subprocess.run(argv, cwd=directory, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        return since(start)
    return trial


class Console:
    """Linux only, since it reads memory and processor time from /proc."""

    def __init__(self, directory: Path, *argv: str) -> None:
        self.terminal, side = os.openpty()
        fcntl.ioctl(side, termios.TIOCSWINSZ, struct.pack("4H", 48, 160, 0, 0))
        environment = {**os.environ, "TERM": "xterm-256color", "LANG": "C.UTF-8", "COLORTERM": ""}
        self.start = time.perf_counter()
        self.child = subprocess.Popen(["setsid", "--ctty", *argv], cwd=directory, env=environment,
                                      stdin=side, stdout=side, stderr=side)
        os.close(side)

    def __enter__(self) -> Console:
        return self

    def __exit__(self, *_: object) -> None:
        self.child.kill()
        self.child.wait()
        os.close(self.terminal)

    def read(self, patience: float) -> bytes:
        return os.read(self.terminal, 1 << 16) if select.select([self.terminal], [], [], patience)[0] else b""

    def until(self, text: str) -> float:
        """From the start, or from the last key, until `text` is drawn."""
        seen = b""
        while text.encode() not in seen:
            data = self.read(60)
            if not data or since(self.start) > 60_000:
                raise SystemExit(f"{self.child.args!r} never drew {text!r}: {seen[-300:]!r}")
            seen = seen[-300:] + data
        return since(self.start)

    def settle(self, quiet: float = 0.6) -> None:
        while self.read(quiet):
            pass

    def send(self, keys: str) -> None:
        self.start = time.perf_counter()
        os.write(self.terminal, keys.encode())

    def keys(self, keys: str, patience: float = 2) -> list[float]:
        """For each key, until the screen starts to change. A frame is sent only once it is complete."""
        delays = []
        for key in keys:
            self.send(key)
            if self.read(patience):
                delays.append(since(self.start))
            self.settle(0.06)
        return delays

    def peak_mb(self) -> float:
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def processor_seconds(self) -> float:
        """Its own and its children's."""
        fields = Path(f"/proc/{self.child.pid}/stat").read_text().split()
        return sum(map(int, fields[13:17])) / os.sysconf("SC_CLK_TCK")


def first_paint(directory: Path, text: str, *argv: str) -> Callable[[], float]:
    def trial() -> float:
        with Console(directory, *argv) as console:
            return console.until(text)
    return trial
