"""What a published board says of itself: its size, and the machines and data that it comes from."""

from collections import Counter
from typing import Any

from dabench.board.build import Board
from dabench.published.package import Details, rules_of
from dabench.rows import Manifest
from dabench.store import Store


def description(board: Board) -> str:
    lines = [line for table in board.tables for line in table.ranked if line.status != "skipped"]
    counts = {
        "task": len({(line.track, line.dataset, line.task) for line in lines}),
        "method": len({line.method for line in lines}),
        "run": len({run.run_id for run in board.runs} - {""}),
    }
    tasks, methods, runs = (f"{count:,} {word}{'s' * (count != 1)}" for word, count in counts.items())
    tracks = sorted({line.track for line in lines})
    failed = len({run.run_id for run in board.runs if run.status not in ("ok", "skipped")})
    ending = f", of which {failed:,} failed." if failed else "."
    return f"{methods} on {tasks} of the {' and '.join(tracks)} track{'s' * (len(tracks) > 1)}, from {runs}{ending}"


def details(store: Store, manifest: Manifest) -> Details:
    hardware, software = Counter[str](), set()
    for run_id in {run_id for row in manifest.rows for run_id in row.run_ids}:
        if record := store.record(run_id):
            hardware[_hardware(record.provenance)] += 1
            software.add(", ".join([f"dabench {record.version}", *_libraries(record.provenance)]))
    origins = {origin for row in manifest.rows for origin in row.data_origin.split("; ") if origin}
    return Details(
        hardware=[f"{machine}: {runs:,} run{'s' * (runs > 1)}" for machine, runs in sorted(hardware.items())],
        software=sorted(software),
        data=sorted(origins) or ["No local copy of a public data set."],
        rules=rules_of(manifest.rows),
    )


def _hardware(provenance: dict[str, Any]) -> str:
    if not provenance:  # the run was borrowed from another board, or its worker died
        return "Not recorded"
    device = provenance["device"]
    used = f"{provenance['threads']} thread{'s' * (provenance['threads'] > 1)} a run" if device == "cpu" else device
    return ", ".join(filter(None, [provenance["processor"], used, provenance["system"], provenance["precision"]]))


def _libraries(provenance: dict[str, Any]) -> list[str]:
    versions = {"Python": provenance["python"], **provenance["packages"]} if provenance else {}
    return [f"{name} {version}" for name, version in versions.items()]
