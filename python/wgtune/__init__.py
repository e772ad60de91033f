"""Launch PyOpenCL kernels with the work-group size that wgtune measured as fastest.

    tuned = wgtune.Database().bind(kernel, queue.device)
    kernel.set_args(...)
    tuned.enqueue(queue, (width, height))

libwgtune makes every decision; wgtune.h states the rules.
"""

import json
import os
import weakref
from array import array
from collections.abc import Sequence
from ctypes import Array, byref, c_size_t, c_void_p
from dataclasses import dataclass
from typing import Literal

import pyopencl as cl

from . import _native
from ._native import library as _library

__all__ = ["Build", "Database", "Error", "Launch", "TunedKernel"]

Match = Literal["none", "exact", "estimated"]
_MATCHES: tuple[Match, ...] = ("none", "exact", "estimated")


class Error(Exception):
    """`code` is OpenCL's if it comes from `enqueue`, and libwgtune's otherwise."""

    def __init__(self, message: str, code: int) -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class Launch:
    """One launch that is valid on its own: `kernel(queue, global_size, local_size, ...)`."""

    global_size: tuple[int, ...]
    local_size: tuple[int, ...] | None
    match: Match
    stale: bool
    reason: str | None
    """Why the answer is the fallback, if it is."""


@dataclass(frozen=True)
class Build:
    """How to build and launch a kernel that has tuned parameters."""

    launch: Launch
    options: str
    params: dict[str, int]
    identity: str


def _check(code: int) -> None:
    if code:
        raise Error(_library.wgtune_strerror(code).decode(), code)


def _sizes(values: Sequence[int]) -> "Array[c_size_t]":
    # ctypes alone would turn a negative side into a huge one.
    return (c_size_t * len(values))(*array("Q", values))


def _encode(text: str | os.PathLike[str] | None) -> bytes | None:
    return None if text is None else os.fsencode(text)


def _options(
    allow_padding: bool, fallback: Sequence[int] | None, *texts: str | None
) -> _native.BindOptions:
    sides = _native.Sides(*_sizes(fallback or ()))
    version = _native.BIND_OPTIONS_VERSION
    return _native.BindOptions(version, allow_padding, sides, *map(_encode, texts))


def _launch(native: _native.Launch) -> Launch:
    return Launch(
        global_size=tuple(native.global_size[: native.dims]),
        local_size=tuple(native.local[: native.dims]) if native.local[0] else None,
        match=_MATCHES[native.match],
        stale=bool(native.stale),
        reason=_library.wgtune_strreason(native.reason).decode() if native.reason else None,
    )


class TunedKernel:
    """A kernel with a snapshot of its results, from `Database.bind`. Threads may share it."""

    def __init__(self, handle: c_void_p, kernel: cl.Kernel) -> None:
        self._handle = handle
        self.kernel = kernel
        # At exit another thread may still use the handle, and the driver may be gone.
        weakref.finalize(self, _library.wgtune_unbind, handle).atexit = False

    def lookup(self, size: Sequence[int]) -> Launch:
        """The best single launch for `size`, the unpadded range."""
        launch = _native.Launch()
        _check(_library.wgtune_lookup(byref(launch), self._handle, len(size), _sizes(size)))
        return _launch(launch)

    def enqueue(
        self,
        queue: cl.CommandQueue,
        size: Sequence[int],
        *,
        offset: Sequence[int] | None = None,
        wait_for: Sequence[cl.Event] | None = None,
    ) -> cl.Event:
        """Replaces `enqueue_nd_range_kernel`. Set the arguments on `kernel` first."""
        if offset is not None and len(offset) != len(size):
            raise ValueError("offset and size must have as many sides")

        waits = [event.int_ptr for event in wait_for or ()]
        event = c_void_p()
        status = _library.wgtune_enqueue(
            self._handle,
            queue.int_ptr,
            len(size),
            None if offset is None else _sizes(offset),
            _sizes(size),
            len(waits),
            (c_void_p * len(waits))(*waits) if waits else None,
            byref(event),
        )
        if status:
            names = {code: name for name, code in vars(cl.status_code).items() if name.isupper()}
            raise Error(f"the launch failed: {names.get(status, status)}", status)
        return cl.Event.from_int_ptr(event.value or 0, retain=False)


class Database:
    """The results in `path`, by default the user's and the system's, and then those in `behind`.

    A missing or damaged file is no error: answers are then the fallback, with a reason.
    """

    def __init__(
        self, path: str | os.PathLike[str] | None = None, *behind: str | os.PathLike[str]
    ) -> None:
        self._handle = c_void_p()
        _check(_library.wgtune_open(byref(self._handle), _encode(path)))
        weakref.finalize(self, _library.wgtune_close, self._handle).atexit = False

        for other in behind:
            _check(_library.wgtune_add_database(self._handle, _encode(other)))

    def bind(
        self,
        kernel: cl.Kernel,
        device: cl.Device,
        *,
        allow_padding: bool = False,
        fallback: Sequence[int] | None = None,
        identity: str | None = None,
        workload: str | None = None,
        constants: str | None = None,
        forbid_split: bool = False,
    ) -> TunedKernel:
        """Reads the kernel's results for the device. The options are `wgtune_bind_options`."""
        handle = c_void_p()
        options = _options(allow_padding, fallback, identity, workload, constants)
        options.forbid_split = forbid_split
        _check(
            _library.wgtune_bind(
                byref(handle), self._handle, kernel.int_ptr, device.int_ptr, byref(options)
            )
        )
        return TunedKernel(handle, kernel)

    def best_build(
        self,
        name: str,
        device: cl.Device,
        size: Sequence[int],
        *,
        allow_padding: bool = False,
        fallback: Sequence[int] | None = None,
        identity: str | None = None,
        constants: str | None = None,
    ) -> Build:
        """The best build of the profile `name` at the problem size `size`."""
        found = _native.BUILD()
        options = _options(allow_padding, fallback, identity, None, constants)
        where = (_encode(name), device.int_ptr, len(size), _sizes(size))
        _check(_library.wgtune_best_build(byref(found), self._handle, *where, byref(options)))

        try:
            build = found.contents
            return Build(
                launch=_launch(build.launch),
                options=build.options.decode(),
                params=json.loads(build.params),
                identity=build.identity.decode(),
            )
        finally:
            _library.wgtune_free_build(found)
