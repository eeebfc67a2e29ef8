"""The module inside another program: signals, threads, forks and memory."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import phantomscope as ps
import pytest
from support import python


@pytest.mark.parametrize(
    "job",
    [
        "project('preset:head', views=range(100), **slowly)",
        "voxelize('preset:head', size=400, samples=16, **slowly)",
        "reconstruct('preset:head', size=64, **slowly)",
        "compare('preset:head', np.broadcast_to(1.0, (720, 768, 960)), output='out.npy', **slowly)",
    ],
    ids=lambda job: job.partition("(")[0],
)
def test_ctrl_c_stops_a_job_of_many_minutes(job: str) -> None:
    # The timer is a Python thread, so it can send the signal only if the job has released the GIL.
    printed = python(f"""
import os, signal, threading, time
import numpy as np, phantomscope as ps

def interrupt():
    global sent
    sent = time.monotonic()
    os.kill(os.getpid(), signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
slowly = dict(backend="cpu", precision="double")
threading.Timer(0.5, interrupt).start()
try:
    ps.{job}
except KeyboardInterrupt:
    print(time.monotonic() - sent, os.listdir(), ps.voxelize("preset:head", size=1, backend="cpu").round(3).item())
""")
    seconds, files, density = printed.split()
    assert float(seconds) < 5
    assert files == "[]"
    assert float(density) == pytest.approx(0.2)


@pytest.mark.parametrize(
    "job",
    [
        "project('preset:head', views=range(100), **slowly)",
        "voxelize('preset:head', size=400, samples=16, **slowly)",
        "reconstruct('preset:head', size=64, **slowly)",
        "compare('preset:head', np.broadcast_to(1.0, (720, 768, 960)), output='out.npy', **slowly)",
        "random_scene(1, shapes=2000)",
        "load('preset:head', set={'phantom.name': 'x'})",
    ],
    ids=lambda job: job.partition("(")[0],
)
def test_python_exits_while_a_daemon_thread_is_in_a_job(job: str) -> None:
    # The slow finaliser makes sure that the threads wake while Python shuts down.
    printed = python(f"""
import threading, time
import numpy as np, phantomscope as ps

class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.2)

def work():
    slowly = dict(backend="cpu", precision="double")
    while True:
        ps.{job}

for _ in range(2):
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.5)
time.last = Slow()
print("done")
""")
    assert printed == "done\n"
    assert os.listdir() == []


def test_the_array_is_the_only_copy() -> None:
    printed = python("""
import re, sys
import phantomscope as ps

def peak_bytes():
    return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])

empty = ps.load("preset:head", set={"phantom.shapes": []})
ps.project(empty, views=0, backend="cpu")
before = peak_bytes()
stack = ps.project(empty, views=range(60), backend="cpu")
print((peak_bytes() - before) / stack.nbytes)
""")
    assert 0.8 < float(printed) < 1.2


def test_threads_may_each_run_a_job(scene: ps.Scene) -> None:
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(lambda view: ps.project(scene, views=view), range(24)))
    assert np.array_equal(np.concatenate(parts), ps.project(scene))


def test_forked_workers_project_after_their_parent_has(scene: ps.Scene) -> None:
    printed = python("""
import multiprocessing
import numpy as np, phantomscope as ps

def view(number):
    return ps.project("scene.json", views=number, backend="cpu")[0]

whole = ps.project("scene.json", backend="cpu")
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(np.array_equal(pool.map(view, range(24)), whole))
""")
    assert printed == "True\n"


def test_it_loads_no_qt() -> None:
    libraries = python("import phantomscope; print(open('/proc/self/maps').read())")
    assert "libtbb" in libraries and "libQt" not in libraries
