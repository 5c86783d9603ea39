"""Runs clang-tidy on the given files or folders, or on what changed since the main branch, or on everything.

Nearly all of clang-tidy's time goes into system headers, so files that are compiled alike are checked
together as one translation unit. A file that passed is remembered by its content and its headers'.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sources import ROOT, git, reachable, text_of

TIDY = "clang-tidy-16"
BATCH_FILES = 24
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "clscope-dev" / "tidy"

Flags = tuple[str, ...]


def compile_flags() -> dict[str, Flags]:
    """For each source file, the flags that change what it means."""
    flags: dict[str, Flags] = {}
    for entry in json.loads((ROOT / "build/compile_commands.json").read_text()):
        path = Path(entry["file"]).resolve()
        if path.is_relative_to(ROOT / "build/units"):
            files = re.findall(r'#include "(.*)"', path.read_text())
        elif path.suffix == ".cpp" and path.is_relative_to(ROOT) and not path.is_relative_to(ROOT / "build"):
            files = [str(path.relative_to(ROOT))]
        else:
            continue
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        kept = (word for word in words if word.startswith(("-D", "-I", "-isystem", "-std=", "-m", "-fPIC")))
        flags |= dict.fromkeys(files, tuple(word for word in kept if "_autogen" not in word))
    return flags


def affected(files: list[str]) -> list[str]:
    """Those that a change since the main branch can reach; all of them where there is no such base."""
    base = git("merge-base", "HEAD", os.environ.get("CLSCOPE_LINT_BASE", "origin/main"))
    changed = set(git("diff", "--name-only", *base)) if base else set()
    if not changed or changed & {".clang-tidy", ".ci/tidy.py"}:
        return files
    changed |= set(git("ls-files", "--others", "--exclude-standard"))
    return [file for file in files if reachable(file) & changed]


def mark(file: str) -> Path:
    parts = [TIDY, *map(text_of, [".clang-tidy", ".ci/tidy.py", *sorted(reachable(file))])]
    return PASSED / hashlib.sha256("\0".join(parts).encode()).hexdigest()


def own_names(file: str) -> set[str]:
    """Roughly the names that the file keeps to itself, which another file may use for something else."""
    hidden = "".join(re.findall(r"^namespace \{\n(.*?)^\}  // namespace$", text_of(file), re.M | re.S))
    declared = re.findall(
        r"^(?!template|TEST|#|/)(?:\S[^=({\n]*?\s)?(\w+)(?:\(|\[|\s*[={;]| : )", hidden, re.M
    )
    return set(declared) | set(re.findall(r"^int (main)\(", text_of(file), re.M))


def batches(files: list[str]) -> list[list[str]]:
    groups: list[tuple[list[str], set[str]]] = []
    for file in files:
        names = own_names(file)
        group = next((g for g in groups if len(g[0]) < BATCH_FILES and not g[1] & names), None)
        if group is None:
            groups.append(group := ([], set()))
        group[0].append(file)
        group[1].update(names)
    return [members for members, _ in groups]


def check(files: list[str], flags: Flags) -> bool:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        unit.writelines(f'#include "{ROOT / file}"\n' for file in files)
        unit.flush()
        command = [TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", unit.name, "--", "-w", *flags]
        result = subprocess.run(command, capture_output=True, text=True)
    output = result.stdout.replace(f"{ROOT}/", "")

    if len(files) > 1 and "clang-diagnostic-error" in output:
        # Names clashed after all: part the files that the errors are in from the rest.
        blamed = set(re.findall(r"^(\S+):\d+:\d+: error: .*clang-diagnostic-error", output, re.M)) & set(
            files
        )
        apart = sorted(blamed) if 0 < len(blamed) < len(files) else files[: len(files) // 2]
        return check(apart, flags) & check([file for file in files if file not in apart], flags)

    faulty = set(re.findall(r"^(\S+):\d+:\d+: error:", output, re.M))
    if result.returncode != 0:
        print(output or result.stderr, flush=True)
    if result.returncode == 0 or (faulty and all((ROOT / file).is_relative_to(ROOT) for file in faulty)):
        for file in files:
            if not reachable(file) & faulty:
                mark(file).touch()
    return result.returncode == 0


def main(places: list[str]) -> int:
    flags = compile_flags()
    files = (
        [file for file in sorted(flags) if file.startswith(tuple(places))]
        if places
        else affected(sorted(flags))
    )
    if places and not files:
        sys.exit(f"no C++ source file is built from {' '.join(places)}")
    PASSED.mkdir(parents=True, exist_ok=True)
    alike = defaultdict(list)
    for file in files:
        if not mark(file).exists():
            alike[flags[file]].append(file)
    work = [(batch, shared) for shared, members in alike.items() for batch in batches(members)]
    work.sort(key=lambda job: -len(job[0]))
    print(
        f"clang-tidy: {sum(len(batch) for batch, _ in work)} of {len(files)} files, in {len(work)} batches",
        flush=True,
    )
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(lambda job: check(*job), work))) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
