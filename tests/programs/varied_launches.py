"""A PyOpenCL script with every kind of argument, which prints a checksum of each output."""

import hashlib
import warnings
from pathlib import Path

import numpy as np
import pyopencl as cl

warnings.simplefilter("ignore")
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
source = Path(__file__).with_suffix(".cl").read_text()
program = cl.Program(context, source).build()
COPY = cl.mem_flags.COPY_HOST_PTR
RANGE = (512,)


def counting(count=4096):
    return cl.Buffer(context, COPY, hostbuf=np.arange(count, dtype=np.int32))


def show(buffer):
    data = np.empty(buffer.size, np.uint8)
    cl.enqueue_copy(queue, data, buffer)
    print(hashlib.md5(data).hexdigest())


def image(shape, channel_type, pixels):
    layout = cl.ImageFormat(cl.channel_order.R, channel_type)
    return cl.Image(context, COPY, layout, shape, hostbuf=pixels)


def launch_buffers():
    out = counting()
    triple = np.array((7, 0.5, b"x"), np.dtype("i4,f4,S1", align=True)).tobytes()
    vector = np.array([1, 2, 3, 4], np.float32)
    program.values(queue, RANGE, None, out, None, np.int64(0), triple, vector, np.uint8(200))
    show(out)

    both = counting()
    program.aliased(queue, RANGE, None, both, both)
    show(both)

    arena = counting()
    program.overlapping(queue, RANGE, None, arena[2048:4096], arena[1024:3072], arena[8192:10240])
    show(arena)

    whole = counting()
    program.within_parent(queue, RANGE, None, whole, whole[1024:3072])
    show(whole)

    out = counting()
    program.shifted(queue, RANGE, None, out, global_offset=(100,))
    show(out)


def launch_images():
    numbers = np.arange(3 * 16 * 32, dtype=np.uint16)
    flat = image((32, 16), cl.channel_type.UNSIGNED_INT16, numbers)
    deep = image((32, 16, 3), cl.channel_type.UNSIGNED_INT16, numbers)
    pixels = np.zeros((16, 32), np.float32)
    out = image((32, 16), cl.channel_type.FLOAT, pixels)
    sampler = cl.Sampler(context, True, cl.addressing_mode.REPEAT, cl.filter_mode.NEAREST)

    program.sampled(queue, (32, 16), None, flat, deep, sampler, out)
    cl.enqueue_copy(queue, pixels, out, origin=(0, 0), region=(32, 16))
    print(hashlib.md5(pixels).hexdigest())


def launch_hard_cases():
    data = counting()
    program.staged(queue, (256,), None, data, cl.LocalMemory(8))
    program.staged(queue, (1024,), (512,), data, cl.LocalMemory(2048))
    program.fixed(queue, RANGE, (8,), data)

    gate = cl.UserEvent(context)
    program.gated(queue, RANGE, None, data, wait_for=[gate])
    gate.set_status(cl.command_execution_status.COMPLETE)

    for step in (0, 1):
        program.late_effect(
            queue, RANGE, None, data, cl.Buffer(context, COPY, hostbuf=np.int32([step]))
        )

    pointer = cl.csvm_empty(context, 512, np.int32)
    program.shared_memory(queue, RANGE, None, cl.SVM(pointer))
    queue.finish()

    unit = cl.Program(context, "kernel void linked(global int *a) { a[get_global_id(0)] *= 3; }")
    cl.link_program(context, [unit.compile()]).linked(queue, RANGE, None, data)
    show(data)


launch_buffers()
launch_images()
launch_hard_cases()
