"""The one file that holds the measured tables: `python -m benchmarks.results` writes them out.

A page shows a table between the lines `<!-- table: NAME -->` and `<!-- end -->`.
"""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from tlstm_keras.support.storage import atomic_path

ROOT = Path(__file__).parents[1]
RESULTS = Path(__file__).with_name("results.json")
_BLOCK = re.compile(r"(<!-- table: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)

Table = list[list[str]]
"""The header and the rows, as they are shown."""


def publish(
    name: str,
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    write: bool,
    digits: int = 1,
) -> None:
    """Prints a table. With `write`, it also replaces the table of that name in the docs."""
    table = [
        [f"{cell:.{digits}f}" if isinstance(cell, float) else str(cell) for cell in row]
        for row in (header, *rows)
    ]
    print(markdown(table), flush=True)
    if write:
        _store(stored_tables() | {name: table})
        write_pages()


def stored_tables() -> dict[str, Table]:
    return json.loads(RESULTS.read_text(encoding="utf-8"))


def markdown(table: Table) -> str:
    """The table with its columns of figures set to the right."""
    header, *rows = table
    of_words = (any(re.match(r"[^\W\d]|`", row[i]) for row in rows) for i in range(len(header)))
    rule = ["---" if has_words else "---:" for has_words in of_words]
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))


def pages() -> list[Path]:
    """The files that may show tables."""
    return sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("tlstm_keras/**/*.md")])


def with_tables(page: str, tables: dict[str, Table]) -> str:
    """The text of a page, with each of its tables as `tables` has it."""
    return _BLOCK.sub(lambda block: block[1] + markdown(tables[block[2]]) + block[3], page)


def write_pages() -> None:
    tables = stored_tables()
    for page in pages():
        before = page.read_text(encoding="utf-8")
        if (after := with_tables(before, tables)) != before:
            page.write_text(after, encoding="utf-8")


def _store(tables: dict[str, Table]) -> None:
    """Writes one row on each line, so that a changed figure is easy to find in a diff."""

    def entry(name: str) -> str:
        rows = ",\n".join(f"  {json.dumps(row, ensure_ascii=False)}" for row in tables[name])
        return f" {json.dumps(name)}: [\n{rows}\n ]"

    with atomic_path(RESULTS) as scratch:
        scratch.write_text("{\n" + ",\n".join(map(entry, sorted(tables))) + "\n}\n", "utf-8")


if __name__ == "__main__":
    write_pages()
