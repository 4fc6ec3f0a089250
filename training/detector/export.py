"""Write the last checkpoint as the ONNX file that the package carries: calibrated, in 8 bits."""

import json
import os
import random
import sys
from itertools import islice
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx
import torch
from onnxruntime import quantization

from detector.calibration import calibrate
from detector.network import Network
from detector.samples import batches
from detector.train import CHECKPOINT
from polysight.sources.pixels.detector.inputs import PLANES

_INPUT = "picture"
_AS_BYTES = {"scale": np.array(1 / 128, np.float32), "zero_point": np.array(128, np.uint8)}


class _Crops(quantization.CalibrationDataReader):
    """From these, the range of each layer is measured."""

    def __init__(self, count: int) -> None:
        random.seed(0)
        self._left = islice(batches(1), count)

    def get_next(self) -> dict | None:
        batch = next(self._left, None)
        return batch and {_INPUT: batch[0].transpose(0, 3, 1, 2) / np.float32(128) - 1}


def _in_eight_bits(path: Path) -> onnx.ModelProto:
    """It then takes its planes as bytes. The last layer stays exact, as it measures distances."""
    last = [node.name for node in onnx.load(path).graph.node if node.op_type == "Conv"][-1]
    quantization.quantize_static(
        path,
        path,
        _Crops(128),
        nodes_to_exclude=[last],
        activation_type=quantization.QuantType.QUInt8,
        per_channel=True,
        # Without VNNI, a processor's sums overflow on weights of a full 8 bits.
        reduce_range=True,
        calibrate_method=quantization.CalibrationMethod.Percentile,
        extra_options={"TensorQuantOverrides": {_INPUT: [_AS_BYTES]}, "CalibPercentile": 99.9995},
    )
    model = onnx.load(path)
    (first,) = (node for node in model.graph.node if _INPUT in node.input)
    model.graph.node.remove(first)
    _take_runs_of_pixels(model.graph, first.output[0])
    return model


def _take_runs_of_pixels(graph: onnx.GraphProto, planes: str) -> None:
    """The first layer gets each four pixels of a row as one, and gives the same as before.

    onnxruntime gathers a convolution's input pixel by pixel, which is slow for so few planes.
    """
    layer = next(node for node in graph.node if node.op_type == "Conv")
    scaling = next(node for node in graph.node if node.output[0] == layer.input[1])
    stored = next(one for one in graph.initializer if one.name == scaling.input[0])
    kernels = onnx.numpy_helper.to_array(stored).transpose(0, 3, 1, 2).reshape(-1, 4 * PLANES, 4, 1)
    stored.CopyFrom(onnx.numpy_helper.from_array(kernels, stored.name))
    for setting in layer.attribute:
        if setting.name in ("kernel_shape", "strides"):
            setting.ints[1] = 1
    graph.initializer.append(onnx.numpy_helper.from_array(np.array([0, 0, -1, 4 * PLANES]), "runs"))
    graph.node.insert(0, onnx.helper.make_node("Reshape", [_INPUT, "runs"], ["joined"]))
    graph.node.insert(
        1, onnx.helper.make_node("Transpose", ["joined"], [planes], perm=[0, 3, 1, 2])
    )
    shape = [1, "height", "width", PLANES]
    graph.input[0].CopyFrom(
        onnx.helper.make_tensor_value_info(_INPUT, onnx.TensorProto.UINT8, shape)
    )
    del graph.value_info[:]


def main(path: Path, screens: int = 160) -> None:
    torch.set_num_threads(1)
    network = Network().eval()
    saved = torch.load(CHECKPOINT)["average"]
    network.load_state_dict({name: saved[f"module.{name}"] for name in network.state_dict()})
    calibration = json.dumps(calibrate(network, screens))
    draft = CHECKPOINT.with_suffix(".onnx")
    torch.onnx.export(
        network.to(memory_format=torch.contiguous_format),
        (torch.zeros(1, PLANES, 64, 64),),
        draft,
        input_names=[_INPUT],
        output_names=["cells"],
        dynamic_axes={_INPUT: {2: "height", 3: "width"}, "cells": {2: "rows", 3: "columns"}},
        opset_version=17,
        dynamo=False,
    )
    model = _in_eight_bits(draft)
    onnx.helper.set_model_props(model, {"calibration": calibration})
    onnx.save(model, path)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
