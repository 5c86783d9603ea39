"""Fails on an include that points the wrong way between folders."""

import re
import sys

from sources import ROOT, cpp_files, includes, reachable

GROUND = {"engine/job", "engine/system", "engine/text"}

# What each folder may include besides itself and the ground.
MAY_USE = {
    "engine/job": set(),
    "engine/system": set(),
    "engine/text": set(),
    "engine/opencl": set(),
    "engine/table": set(),
    "engine/console": {"engine/opencl"},
    "engine/cache": {"engine/opencl", "engine/console"},
    "engine/devices": {"engine/opencl", "engine/console", "engine/cache"},
    "engine/capture": {"engine/opencl", "engine/launch"},
    "engine/import": {"engine/table", "engine/capture"},
    "engine/query": {"engine/opencl", "engine/cache", "engine/devices", "engine/table", "kernels"},
    "engine/export": {"engine/table", "engine/query"},
    "engine/launch": {"engine/opencl", "engine/console", "engine/cache"},
    "engine/child": {"engine/opencl", "engine/console", "engine/cache", "engine/devices", "engine/launch"},
    "engine/workbench": {
        "engine/launch",
        "engine/opencl",
        "engine/console",
        "engine/cache",
        "engine/devices",
        "engine/table",
        "engine/import",
        "engine/export",
    },
    "engine/fit": {"engine"},
    "engine/rerun": {"engine"},
    "engine/profile": {"engine"},
    "engine/tune": {"engine"},
    "ui/widgets": {"engine", "ui", "ui/models"},
    "ui/models": {"engine", "ui", "ui/widgets"},
    "ui": {"engine"},
    "ui/panels": {"engine", "ui", "ui/models", "ui/widgets"},
    "ui/window": {"engine", "ui", "ui/models", "ui/widgets", "ui/panels"},
    "engine": {"engine"},
    "app/window": {"engine", "ui", "ui/widgets", "ui/window"},
}


def folder_of(file: str) -> str:
    return "/".join(file.split("/")[:-1][:2])


def allowed(folder: str, target: str) -> bool:
    # Programs other than the window use the engine alone.
    usable = MAY_USE.get(folder, {"engine"} if folder.startswith("app/") else set())
    whole_engine = "engine" in usable and target.startswith("engine")
    return target == folder or target in usable or target in GROUND or whole_engine


def faults(file: str) -> list[str]:
    folder, found = folder_of(file), []
    has_qt = file.startswith(("ui/", "app/window/"))
    for name in includes(file):
        if (ROOT / name).is_file() and not allowed(folder, folder_of(name)):
            found.append(f"{folder} may not include {name}")
        if re.fullmatch(r"Q[A-Za-z/]+", name) and not has_qt:
            found.append(f"only the window may include <{name}>")
    if file.startswith("ui/") and any("CL/opencl.hpp" in includes(part) for part in reachable(file)):
        found.append("the window may not reach OpenCL's headers")
    return found


def main() -> int:
    found = [
        f"{file}: {fault}" for file in cpp_files() if not file.startswith("tests/") for fault in faults(file)
    ]
    for line in found:
        print(line)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
