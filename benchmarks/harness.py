"""What the benchmarks share: interleaved runs, medians, spread and ratios.

    timings = race({"polysight": ours, "pyatspi": peer}, rounds=15)
    report("Snapshot of KCalc", timings, ours="polysight", faster_by=6)

Only ratios within one run mean much. A missed target is printed, and is no error.
"""

import io
import os
import platform
import statistics
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
APPS = ROOT / "tests" / "apps"
SYSTEM_PYTHON = "/usr/bin/python3"


class Seconds(float):
    """Returned by a contestant that timed itself, for instance in another process."""


@dataclass(frozen=True)
class Timing:
    samples: Sequence[float]

    @property
    def median(self) -> float:
        return statistics.median(self.samples)

    def __str__(self) -> str:
        low, high = min(self.samples), max(self.samples)
        return f"{_ms(self.median):>8} ms  ({_ms(low)} to {_ms(high)}, {len(self.samples)} runs)"


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:.{0 if seconds >= 0.1 else 1}f}"


def race(
    contestants: Mapping[str, Callable[[], object]],
    *,
    rounds: int = 9,
    warm_up: int = 1,
    cpu: bool = False,
    before: Callable[[], object] | None = None,
) -> dict[str, Timing]:
    """Run the contestants in turn, starting each round with the next one.

    `before` runs untimed ahead of every run. `cpu` counts this process's CPU time, over all its
    threads, in place of the wall clock.
    """
    clock = time.process_time if cpu else time.perf_counter
    names = list(contestants)
    samples: dict[str, list[float]] = {name: [] for name in names}
    for number in range(warm_up + rounds):
        first = number % len(names)
        for name in names[first:] + names[:first]:
            if before:
                before()
            began = clock()
            result = contestants[name]()
            elapsed = clock() - began
            if number >= warm_up:
                samples[name].append(result if isinstance(result, Seconds) else elapsed)
    return {name: Timing(taken) for name, taken in samples.items()}


def report(
    title: str,
    timings: Mapping[str, Timing],
    *,
    ours: str | None = None,
    faster_by: float | None = None,
    at_most: float | None = None,
) -> None:
    """Print the timings, and how `ours` compares with the fastest of the others.

    The target is either `faster_by` that many times, or `at_most` that many times their time.
    """
    print(f"\n{title}")
    for name, timing in timings.items():
        print(f"  {name:<34}{timing}")
    if ours is not None:
        peer = min((name for name in timings if name != ours), key=lambda n: timings[n].median)
        share = timings[ours].median / timings[peer].median
        if at_most is not None:
            verdict = f"{share:.2f}x the time of {peer}" + _target(at_most, share <= at_most)
        else:
            verdict = f"{1 / share:.1f}x as fast as {peer}"
            verdict += _target(faster_by, share * faster_by <= 1) if faster_by else ""
        print(f"  => {verdict}")
    sys.stdout.flush()


def _target(ratio: float, met: bool) -> str:
    return f"; target {ratio:g}x {'met' if met else 'MISSED'}"


def floor(processes: Sequence[psutil.Process], work: Callable[[], object], runs: int = 10) -> None:
    """Print the processor time that other processes spend on `work`, which no client can save."""

    def spent() -> float:
        tasks = (task for each in processes for task in Path(f"/proc/{each.pid}/task").iterdir())
        return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9

    theirs, ours = spent(), time.process_time()
    for _ in range(runs):
        work()
    theirs, ours = (spent() - theirs) / runs, (time.process_time() - ours) / runs
    figure("CPU time: the app's, and ours", f"{_ms(theirs):>8} ms, {_ms(ours)} ms")


def limit(what: str, timing: Timing, allowed: float) -> None:
    """Print the time of a part that Polysight cannot shorten, and the `allowed` seconds for all."""
    figure(f"floor: {what}", f"{_ms(timing.median):>8} ms; the target allows {_ms(allowed)} ms")


def figure(name: str, value: str) -> None:
    """Print something that is not a time, under the last report."""
    print(f"  {name:<34}{value}", flush=True)


class Peer:
    """A contestant in another process, such as one that needs the system's Python.

    It is sent one line per run, and answers with a line that starts with the seconds it took.
    The rest of that line is kept in `said`.
    """

    def __init__(self, argv: Sequence[str | Path], env: Mapping[str, str] | None = None) -> None:
        self._process = subprocess.Popen(
            argv, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.said = ""

    def __call__(self, request: str = "") -> Seconds:
        print(request, file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        if not answer:
            raise RuntimeError(f"{self._process.args} ended with status {self._process.wait()}")
        seconds, _, self.said = answer.strip().partition(" ")
        return Seconds(seconds)

    def __enter__(self) -> "Peer":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.communicate()


def with_first_release() -> dict[str, str]:
    """The variables under which a Python process imports that release."""
    folder = ROOT / ".cache" / "first-release"
    archive = subprocess.check_output(["git", "archive", "2ef0e77", "src"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return {**os.environ, "PYTHONPATH": str(folder / "src")}


def hardware() -> str:
    processor = platform.processor() or platform.machine()
    if (info := Path("/proc/cpuinfo")).exists():
        models = [line for line in info.read_text().splitlines() if line.startswith("model name")]
        processor = models[0].partition(":")[2].strip() if models else processor
    memory = psutil.virtual_memory().total / 2**30
    return (
        f"{processor}, {os.cpu_count()} cores, {memory:.0f} GB, {platform.system()}, "
        f"Python {platform.python_version()}, load {psutil.getloadavg()[0]:.1f}"
    )


if __name__ == "__main__":
    print(hardware())
