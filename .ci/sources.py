"""The project's source files and what each includes."""

import functools
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def git(*arguments: str) -> list[str]:
    """The lines that git prints; none where it fails."""
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, text=True).stdout.splitlines()


def cpp_files() -> list[str]:
    folders = ("app", "engine", "tests", "ui")
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*"))
    return sorted(str(path.relative_to(ROOT)) for path in paths if path.suffix in (".cpp", ".h"))


@functools.cache
def text_of(file: str) -> str:
    return (ROOT / file).read_text()


@functools.cache
def includes(file: str) -> list[str]:
    return re.findall(r'^\s*#\s*include\s*["<]([^">]+)[">]', text_of(file), re.MULTILINE)


def reachable(file: str) -> set[str]:
    """The file and every file of the project that it includes, directly or not."""
    found, waiting = {file}, [file]
    while waiting:
        for name in includes(waiting.pop()):
            if name not in found and (ROOT / name).is_file():
                found.add(name)
                waiting.append(name)
    return found
