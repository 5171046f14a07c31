#!/usr/bin/python3
"""Renders the real binary's screens to PNG, and the demo to a GIF.

usage: screenshots.py BINARY FOLDER                      the project's own pictures
       screenshots.py BINARY FILE.png COLSxROWS KEYS [ARG...]   one picture, after pressing KEYS
"""

from __future__ import annotations

import fcntl
import os
import select
import struct
import subprocess
import sys
import tempfile
import termios
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyte
from PIL import Image, ImageDraw, ImageFont

FONTS = Path("/usr/share/fonts/truetype/dejavu")
CELL_WIDTH, CELL_HEIGHT, FONT_SIZE, MARGIN = 9, 19, 15, 10
ANSI = {"black": "000000", "red": "cd3131", "green": "0dbc79", "brown": "e5e510", "blue": "2472c8",
        "magenta": "bc3fbc", "cyan": "11a8cd", "white": "e5e5e5"}
# The arms of each box-drawing character, which are drawn as lines so that they meet.
ARMS = {"─": "lr", "│": "ud", "┃": "ud", "╭": "rd", "╮": "ld", "╰": "ru", "╯": "lu"}

PICTURES = {
    "findings": "12", "repair": "Rj", "checks": "C", "plan": "Pjjj", "ledger": "L",
    "side-by-side": "js", "lenses": "ji", "light": "Tjj\r1\x0c", "export": "123123123x",
}
# The first key, Ctrl-L, clears the greeting, which names a temporary directory.
RECORDING = [("\x0c", 2.5), ("1", 1.5), ("1", 1.5), ("c", 0.3), ("log() redacts it", 1), ("\r2", 1.5), ("R", 3),
             ("1", 3), ("2", 1), ("G", 2.5), ("C", 3), ("P", 2), ("L", 4)]


class Session:
    """The console on a pseudo-terminal, with an emulator that holds its screen."""

    def __init__(self, command: list[str], columns: int, rows: int, home: str) -> None:
        self.terminal, side = os.openpty()
        fcntl.ioctl(side, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
        environment = {"PATH": os.environ["PATH"], "HOME": home, "LANG": "C.UTF-8", "TZ": "UTC",
                       "TERM": "xterm-256color", "COLORTERM": "truecolor"}
        self.child = subprocess.Popen(["setsid", "--ctty", *command], stdin=side, stdout=side, stderr=side,
                                      env=environment)
        os.close(side)
        self.screen: Any = pyte.Screen(columns, rows)
        self.stream: Any = pyte.ByteStream(self.screen)
        select.select([self.terminal], [], [], 10)
        self.settle()

    def settle(self, quiet: float = 0.4) -> None:
        while select.select([self.terminal], [], [], quiet)[0]:
            self.stream.feed(os.read(self.terminal, 1 << 16))

    def press(self, keys: str) -> None:
        for key in keys:
            os.write(self.terminal, key.encode())
            self.settle(0.06)
        self.settle()


@contextmanager
def session(command: list[str], columns: int, rows: int) -> Iterator[Session]:
    with tempfile.TemporaryDirectory() as home:
        opened = Session(command, columns, rows, home)
        try:
            yield opened
        finally:
            opened.child.terminate()
            opened.child.wait()
            os.close(opened.terminal)


def colours(cell: Any) -> tuple[str, str]:
    ink = "#" + ("d5dae5" if cell.fg == "default" else ANSI.get(cell.fg, cell.fg))
    ground = "#" + ("14171f" if cell.bg == "default" else ANSI.get(cell.bg, cell.bg))
    return (ground, ink) if cell.reverse else (ink, ground)


def draw_arms(pen: Any, symbol: str, left: int, top: int, ink: str) -> None:
    x, y = left + CELL_WIDTH // 2, top + CELL_HEIGHT // 2
    ends = {"l": (left, y), "r": (left + CELL_WIDTH, y), "u": (x, top), "d": (x, top + CELL_HEIGHT)}
    for arm in ARMS[symbol]:
        pen.line([(x, y), ends[arm]], fill=ink, width=3 if symbol == "┃" else 1)


def render(screen: Any) -> Any:
    fonts = {(bold, italic): ImageFont.truetype(str(FONTS / f"DejaVuSansMono{suffix}.ttf"), FONT_SIZE)
             for bold, italic, suffix in [(False, False, ""), (True, False, "-Bold"), (False, True, "-Oblique"),
                                          (True, True, "-BoldOblique")]}
    size = (screen.columns * CELL_WIDTH + 2 * MARGIN, screen.lines * CELL_HEIGHT + 2 * MARGIN)
    image = Image.new("RGB", size, colours(screen.buffer[2][0])[1])
    pen = ImageDraw.Draw(image)
    cells = [(MARGIN + x * CELL_WIDTH, MARGIN + y * CELL_HEIGHT, screen.buffer[y][x])
             for y in range(screen.lines) for x in range(screen.columns)]
    for left, top, cell in cells:
        pen.rectangle((left, top, left + CELL_WIDTH - 1, top + CELL_HEIGHT - 1), fill=colours(cell)[1])
    for left, top, cell in cells:
        ink = colours(cell)[0]
        if cell.data in ARMS:
            draw_arms(pen, cell.data, left, top, ink)
        elif cell.data.strip():
            pen.text((left, top), cell.data, fill=ink, font=fonts[cell.bold, cell.italics and cell.data.isascii()])
        if cell.underscore:
            pen.line((left, top + CELL_HEIGHT - 2, left + CELL_WIDTH, top + CELL_HEIGHT - 2), fill=ink)
    return image


def picture(command: list[str], columns: int, rows: int, keys: str, path: Path) -> None:
    with session(command, columns, rows) as console:
        console.press(keys)
        render(console.screen).save(path, optimize=True)


def record(command: list[str], path: Path) -> None:
    frames = []
    with session(command, 124, 32) as console:
        for keys, _ in RECORDING:
            console.press(keys)
            frames.append(render(console.screen).quantize(255, method=Image.MAXCOVERAGE, dither=0))
    frames[0].save(path, save_all=True, append_images=frames[1:], loop=0,
                   duration=[int(seconds * 1000) for _, seconds in RECORDING])


def main(binary: str, target: str, *one: str) -> None:
    program = str(Path(binary).resolve())
    if one:
        columns, rows = map(int, one[0].split("x"))
        picture([program, *one[2:]], columns, rows, one[1], Path(target))
        return
    for name, keys in PICTURES.items():
        picture([program, "demo"], 160 if name == "side-by-side" else 140, 36, keys, Path(target) / f"{name}.png")
    record([program, "demo"], Path(target) / "demo.gif")


if __name__ == "__main__":
    if len(sys.argv) < 3 or len(sys.argv) == 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
