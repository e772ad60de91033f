"""A PyOpenCL program that doubles a matrix through the wgtune module, and prints what it got.

Usage: pyopencl_user.py KERNEL.cl WIDTH HEIGHT
"""

import dataclasses
import json
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl
import wgtune

source = Path(sys.argv[1]).read_text()
size = width, height = int(sys.argv[2]), int(sys.argv[3])
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
database = wgtune.Database()
build = database.best_build("mine", queue.device, size)

matrix = np.arange(width * height, dtype=np.float32)
flags = cl.mem_flags.COPY_HOST_PTR
buffers = [cl.Buffer(context, flags, hostbuf=data) for data in (matrix, np.zeros_like(matrix))]
kernel = cl.Program(context, source).build(build.options).run
kernel.set_args(*buffers, np.int32(width), np.int32(height))

tuned = database.bind(kernel, queue.device, fallback=(2, 1), forbid_split=True)
del database

gate = cl.UserEvent(context)
event = tuned.enqueue(queue, size, wait_for=[gate])
queue.flush()
assert event.command_execution_status > cl.command_execution_status.RUNNING
gate.set_status(cl.command_execution_status.COMPLETE)
event.wait()

doubled = np.empty_like(matrix)
cl.enqueue_copy(queue, doubled, buffers[1])
assert (doubled == 2 * matrix).all()


def failure(call, *args, **options):
    try:
        call(*args, **options)
    except (wgtune.Error, ValueError, OverflowError) as error:
        return f"{type(error).__name__}: {error}"
    return None


unset = wgtune.Database().bind(cl.Program(context, source).build(build.options).run, queue.device)
failures = [
    failure(tuned.lookup, (1, 1, 1, 1)),
    failure(tuned.lookup, (-1, 1)),
    failure(tuned.enqueue, queue, size, offset=(0,)),
    failure(unset.enqueue, queue, size),
]
launch = dataclasses.asdict(tuned.lookup(size))
print(json.dumps({"launch": launch, "build": dataclasses.asdict(build), "failures": failures}))
