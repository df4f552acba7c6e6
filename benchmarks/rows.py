"""Taking turns with a peer, and printing the rows of docs/benchmarks.md."""

from collections.abc import Callable
from statistics import median

HEADER = "| Job | Peer | Playbench | The peer | Ratio |\n|---|---|---|---|---|"


def race(
    job: str, peer: str, unit: str, ours: Callable[[], float], theirs: Callable[[], float], rounds: int
) -> None:
    """Each side returns its own time. The row has the medians."""
    mine, peers = map(median, zip(*((ours(), theirs()) for _ in range(rounds)), strict=True))
    print(
        f"| {job} | {peer} | {_rounded(mine)} {unit} | {_rounded(peers)} {unit} | **{mine / peers:.2f}×** |",
        flush=True,
    )


def _rounded(time: float) -> str:
    return f"{time:,.0f}" if time >= 100 else f"{time:.3g}"
