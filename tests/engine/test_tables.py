import gc
import weakref
from dataclasses import dataclass, replace

import numpy as np
import pytest

from engine.kernel import kernel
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


@kernel
def post(books):
    row = books.ledger.rows[1]
    row.total += books.grid[1, 2] * books.ledger.factor
    return books.grid.shape[1] + books.bonus


@kernel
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


def test_a_call_keeps_its_tables_alive():
    books = make_books()
    rows, call = weakref.ref(books.ledger.rows), bind(post, books)
    del books
    gc.collect()
    assert repeat(*call, 2) == 26 and rows()["total"][1] == 5
    del call
    assert rows() is None


@dataclass(frozen=True, eq=False)
class Holder(Tables):
    before: int
    array: np.ndarray
    after: float


@kernel
def describe(holder):
    array = holder.array
    layout = array.size, array.itemsize, array.ctypes.data, array.shape, array.strides
    return holder.before, layout, array[1, 2], holder.after


GRID = np.arange(24, dtype="i2").reshape(4, 6)


@pytest.mark.parametrize("array", [GRID, GRID.T, GRID[::-1, 1::2]], ids=["C", "F", "strided"])
def test_our_words_are_an_array_as_numba_lays_one_out(array):
    layout = array.size, array.itemsize, array.ctypes.data, array.shape, array.strides
    assert describe(Holder(-7, array, 0.25)) == (-7, layout, array[1, 2], 0.25)
