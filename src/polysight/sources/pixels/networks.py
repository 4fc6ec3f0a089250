"""ONNX networks on onnxruntime, each loaded on first use, once per process."""

from __future__ import annotations

import ctypes
import os
import sys
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from polysight.model.errors import SourceUnavailableError

_REMEDY = "reinstall Polysight and onnxruntime with pip's --force-reinstall"
_lock = threading.Lock()
_loaded: dict[Path, Network] = {}


class Network:
    """Safe across threads."""

    def __init__(self, path: Path) -> None:
        # onnxruntime reports usage unless it finds this as it loads. `putenv` leaves
        # `os.environ`, from which launched apps get their variables, as it was.
        os.putenv("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Inputs are small and differ in shape: threads and memory plans cost more than they save.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # An arena is no quicker here, and would keep its peak of memory for good.
        options.enable_mem_pattern = options.enable_cpu_mem_arena = False
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._input = self._session.get_inputs()[0].name
        self.metadata: Mapping[str, str] = self._session.get_modelmeta().custom_metadata_map

    def run(self, batch: Any) -> Any:
        """The first output."""
        return self.outputs(batch)[0]

    def outputs(self, batch: Any) -> list[Any]:
        return list(self._session.run(None, {self._input: batch}))


def load(path: Path) -> Network:
    with _lock:
        if path not in _loaded:
            try:
                _loaded[path] = Network(path)
                return_freed_memory()
            except Exception as error:  # onnxruntime's errors share no narrower base.
                raise SourceUnavailableError(
                    f"the model {path.name} could not be loaded: {error}", _REMEDY
                ) from error
        return _loaded[path]


def return_freed_memory() -> None:
    """glibc keeps what each thread has freed, so the peaks of several threads would add up."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
