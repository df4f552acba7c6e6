import threading

import pytest

from engine.ogt.problems import Refused
from engine.project.jobs import Jobs


@pytest.mark.parametrize(("interrupt", "delivered"), [(True, [3]), (False, [1, 3])])
def test_only_the_newest_request_waits(interrupt, delivered):
    jobs, gate, results = Jobs(), threading.Event(), []
    for number in (1, 2, 3):
        jobs.start("bake", "", lambda _, n=number: gate.wait() and n, results.append, interrupt=interrupt)
    gate.set()
    jobs.wait()
    assert results == delivered


def test_cancelling_stops_the_work_at_its_next_report():
    jobs, results = Jobs(), []

    def endless(progress):
        while True:
            progress.report(0.5)

    jobs.start("bake", "Baking", endless, results.append)
    assert list(jobs.shown) == ["bake"]
    jobs.cancel("bake")
    jobs.wait()
    assert results == []


def test_a_refusal_is_announced_and_a_fault_is_raised_where_the_job_was_asked_for():
    jobs, refusals = Jobs(), []
    jobs.refused.connect(refusals.append)

    def refuse(_):
        raise Refused.file("a.ogt", "code", "No.")

    jobs.start("a", "", refuse, print)
    jobs.wait()
    assert len(refusals) == 1
    jobs.start("b", "", lambda _: 1 / 0, print)
    with pytest.raises(ZeroDivisionError):
        jobs.wait()


def test_work_that_needs_kernels_waits_for_them():
    jobs, results = Jobs(), []
    jobs.compiling = frozenset({"nav"})
    jobs.start("heavy", "", lambda _: "heavy", results.append)
    jobs.start("light", "", lambda _: "light", results.append, needs_kernels=False)
    while not results:
        jobs.deliver()
    assert results == ["light"]
    jobs.compiling = frozenset()
    jobs.wait()
    assert results == ["light", "heavy"]


def test_a_job_waits_only_for_the_kernels_that_it_needs():
    jobs, results = Jobs(), []
    jobs.compiling = frozenset({"ai", "sim"})
    jobs.start("bake", "", lambda _: "baked", results.append, needs_kernels=("nav",))
    jobs.wait()
    assert results == ["baked"]
