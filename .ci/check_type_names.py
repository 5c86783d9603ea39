"""Fails on two types of one name. They link without a word, and one then runs the other's members."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator

from sources import cpp_files, text_of

NAMESPACE = re.compile(r"namespace ?([\w:]*) \{$")
DEFINITION = re.compile(r"(?:class|struct|union|enum class|enum) (\w+)(?: final)?(?: : [^;]*)?(?: \{.*|,)$")


def shared_types(text: str) -> Iterator[str]:
    """The full names of the types that a formatted file defines outside anonymous namespaces."""
    namespaces: list[str] = []
    for line in text.splitlines():
        if opened := NAMESPACE.match(line):
            namespaces.append(opened[1])
        elif line.startswith("}  // namespace"):
            namespaces.pop()
        elif "" not in namespaces and (defined := DEFINITION.match(line)):
            yield "::".join([*namespaces, defined[1]])


def main() -> int:
    homes: dict[str, set[str]] = defaultdict(set)
    for file in cpp_files():
        for name in shared_types(text_of(file)):
            homes[name].add(file)
    clashes = {name: files for name, files in homes.items() if len(files) > 1}
    for name, files in clashes.items():
        print(f"{name} is defined in {' and in '.join(sorted(files))}", file=sys.stderr)
    return 1 if clashes else 0


if __name__ == "__main__":
    sys.exit(main())
