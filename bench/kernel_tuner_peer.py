"""The other side of bench/tuning_time.py: Kernel Tuner's brute force over powers of two, and a
timing of the picks that uses neither tuner.

    kernel_tuner_peer.py tune KERNEL SIZE DEVICE_NAME defaults|best-case
    kernel_tuner_peer.py time KERNEL SIZE DEVICE_NAME SHAPE...
"""

import json
import statistics
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

KERNELS = Path(__file__).resolve().parent.parent / "kernels"
RADIUS = 2
ROUNDS = 31


def arguments(kernel: str, width: int, height: int) -> list[Any]:
    random = np.random.default_rng(0)
    images = [random.random(width * height, np.float32), np.zeros(width * height, np.float32)]
    sides = [np.int32(width), np.int32(height)]
    if kernel == "transpose":
        return [*images, *sides]
    return [*images, random.random((2 * RADIUS + 1) ** 2, np.float32), *sides, np.int32(RADIUS)]


def find_device(name: str) -> tuple[int, int, cl.Device]:
    return next(
        (platform_index, index, device)
        for platform_index, platform in enumerate(cl.get_platforms())
        for index, device in enumerate(platform.get_devices())
        if device.name.strip() == name
    )


def tune(kernel: str, size: tuple[int, int], device_name: str, variant: str) -> list[int]:
    from kernel_tuner import tune_kernel

    platform, index, device = find_device(device_name)
    limit = device.max_work_group_size
    sides = [1 << power for power in range(limit.bit_length())]
    results, _ = tune_kernel(
        kernel,
        (KERNELS / f"{kernel}.cl").read_text(),
        size,
        arguments(kernel, *size),
        {"block_size_x": sides, "block_size_y": sides},
        restrictions=[f"block_size_x * block_size_y <= {limit}"],
        lang="OpenCL",
        platform=platform,
        device=index,
        quiet=True,
        defines={} if variant == "best-case" else None,
    )
    best = min((row for row in results if isinstance(row["time"], float)), key=lambda r: r["time"])
    return [best["block_size_x"], best["block_size_y"]]


def time_shapes(
    name: str, size: tuple[int, int], device_name: str, shapes: list[str]
) -> list[float]:
    """The median time of each shape in nanoseconds, from interleaved launches."""
    context = cl.Context([find_device(device_name)[2]])
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    kernel = cl.Kernel(cl.Program(context, (KERNELS / f"{name}.cl").read_text()).build(), name)
    values = [
        cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=value) if value.ndim else value
        for value in arguments(name, *size)
    ]

    def launch(shape: str) -> int:
        local = None if shape == "auto" else tuple(map(int, shape.split("x")))
        padded = tuple(
            -(-side // step) * step for side, step in zip(size, local or (1, 1), strict=True)
        )
        event = kernel(queue, padded, local, *values)
        event.wait()
        return int(event.profile.end - event.profile.start)

    rounds = [[launch(shape) for shape in shapes] for _ in range(ROUNDS + 1)][1:]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    action, kernel, size_text, device_name, *rest = sys.argv[1:]
    width, height = map(int, size_text.split("x"))
    if action == "tune":
        print(json.dumps(tune(kernel, (width, height), device_name, rest[0])))
    else:
        print(json.dumps(time_shapes(kernel, (width, height), device_name, rest)))


if __name__ == "__main__":
    main()
