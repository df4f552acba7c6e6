from dataclasses import dataclass, replace

import numba
import numpy as np

from engine.tables import Tables, bind, invoke
from engine.world.records import record


@dataclass(frozen=True, eq=False)
class Ledger(Tables):
    rows: np.ndarray
    factor: float


@dataclass(frozen=True, eq=False)
class Books(Tables):
    grid: np.ndarray
    ledger: Ledger
    bonus: int


@numba.njit(_nrt=False)
def post(books):
    row = books.ledger.rows[1]
    row.total += books.grid[1, 2] * books.ledger.factor
    return books.grid.shape[1] + books.bonus


@numba.njit(_nrt=False)
def repeat(code, data, times):
    total = 0
    for _ in range(times):
        total += invoke(code, data)
    return total


def make_books():
    ledger = Ledger(np.zeros(2, record(count="i2", total="f4")), 0.5)
    return Books(np.arange(6, dtype="f4").reshape(2, 3), ledger, 10)


def test_a_kernel_reads_and_writes_nested_tables():
    books = make_books()
    assert post(books) == 13
    assert post(replace(books, bonus=-3)) == 0
    assert books.ledger.rows["total"].tolist() == [0, 5]


def test_a_bound_kernel_runs_by_address():
    books = make_books()
    assert repeat(*bind(post, books), 4) == 52
    assert books.ledger.rows["total"][1] == 10
