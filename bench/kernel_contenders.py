"""What bench/kernels.py times: the tuned bundled kernels, the driver's copy, CLBlast and OpenCV.

Each contender is a function that runs once and returns its kernel time in nanoseconds. It is
handed out only after its output has been compared with the expected one.
"""

import ctypes
import json
import os
from pathlib import Path

import numpy as np
import pyopencl as cl

PROFILES = Path(__file__).resolve().parent.parent / "profiles"
CLBLAST_ROW_MAJOR = 101
CLBLAST_TRANSPOSED = 112


class Unavailable(Exception):
    """A peer cannot run on this machine."""


def duration_ns(event):
    event.wait()
    return event.profile.end - event.profile.start


def check(name, got, expected):
    exact = np.array_equal(got, expected)
    if not exact and not (got.dtype.kind == "f" and np.allclose(got, expected, rtol=1e-4)):
        raise SystemExit(f"{name} gave a wrong result")


class Device:
    """The first GPU, or else the first device, as wgtune chooses."""

    def __init__(self, clock_path):
        devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
        gpus = [device for device in devices if device.type & cl.device_type.GPU]
        self.device = (gpus or devices)[0]
        self.context = cl.Context([self.device])
        self.queue = cl.CommandQueue(
            self.context, properties=cl.command_queue_properties.PROFILING_ENABLE
        )

        self.clock = ctypes.CDLL(str(clock_path))
        self.clock.kernel_clock_take_ns.restype = ctypes.c_uint64
        os.environ["OPENCV_OPENCL_RUNTIME"] = str(clock_path)
        os.environ["OPENCV_OPENCL_DEVICE"] = ":GPU:0" if gpus else ":CPU:0"

    def buffer(self, array):
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        return cl.Buffer(self.context, flags, hostbuf=array)

    def image(self, pixels):
        flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
        layout = cl.ImageFormat(cl.channel_order.R, cl.channel_type.UNSIGNED_INT8)
        return cl.create_image(self.context, flags, layout, pixels.shape[::-1], hostbuf=pixels)

    def checked(self, name, launch, output, expected):
        cl.enqueue_fill_buffer(self.queue, output, np.uint8(0), 0, expected.nbytes)
        launch()
        got = np.empty_like(expected)
        cl.enqueue_copy(self.queue, got, output)
        check(name, got, expected)
        return launch

    def bundled(self, name, answer, args, expected):
        """A profile's kernel, launched as `wgtune query` says. It writes its second argument."""
        profile = json.loads((PROFILES / f"{name}.json").read_text())
        source = (PROFILES / profile["source"]).read_text()
        program = cl.Program(self.context, source).build(answer["options"])
        kernel = cl.Kernel(program, profile["kernel"])

        def launch():
            return duration_ns(kernel(self.queue, answer["global"], answer["local"], *args))

        return self.checked(name, launch, args[1], expected)

    def driver_copy(self, source, target, expected):
        def launch():
            return duration_ns(cl.enqueue_copy(self.queue, target, source))

        return self.checked("the driver's copy", launch, target, expected)

    def clblast_transpose(self, source, target, expected):
        try:
            somatcopy = ctypes.CDLL("libclblast.so.1").CLBlastSomatcopy
        except OSError as error:
            raise Unavailable(error) from error

        size, handle = ctypes.c_size_t, ctypes.c_void_p
        width, height = map(size, expected.shape)
        matrix = (CLBLAST_ROW_MAJOR, CLBLAST_TRANSPOSED, height, width, ctypes.c_float(1))

        def launch():
            event = handle()
            status = somatcopy(
                *matrix,
                *(handle(source.int_ptr), size(0), width),
                *(handle(target.int_ptr), size(0), height),
                *(ctypes.byref(handle(self.queue.int_ptr)), ctypes.byref(event)),
            )
            if status != 0:
                raise Unavailable(f"CLBlast's status is {status}")
            return duration_ns(cl.Event.from_int_ptr(event.value, retain=False))

        return self.checked("CLBlast", launch, target, expected)

    def opencv(self, call, pixels, expected):
        """`call` is given the module, the input and the output."""
        try:
            import cv2
        except ImportError as error:
            raise Unavailable(error) from error

        source, target = cv2.UMat(pixels), cv2.UMat(np.zeros_like(expected))

        def launch():
            call(cv2, source, target)
            cv2.ocl.finish()
            return self.clock.kernel_clock_take_ns()

        if launch() == 0:
            raise Unavailable("OpenCV did not use OpenCL")
        check("OpenCV", target.get(), expected)
        return launch
