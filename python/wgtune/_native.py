"""wgtune.h, spelt in ctypes."""

import ctypes
import os
from ctypes import POINTER, Structure, c_char_p, c_int, c_int32, c_size_t, c_uint32, c_void_p

BIND_OPTIONS_VERSION = 1
Sides = c_size_t * 3


class Launch(Structure):
    _fields_ = [
        ("local", Sides),
        ("global_size", Sides),
        ("dims", c_uint32),
        ("match", c_int),
        ("reason", c_int),
        ("stale", c_uint32),
        ("reserved", c_size_t * 8),
    ]


class BindOptions(Structure):
    _fields_ = [
        ("version", c_uint32),
        ("allow_padding", c_uint32),
        ("fallback", Sides),
        ("identity", c_char_p),
        ("workload", c_char_p),
        ("constants", c_char_p),
        ("forbid_split", c_uint32),
    ]


class Build(Structure):
    _fields_ = [
        ("launch", Launch),
        ("options", c_char_p),
        ("params", c_char_p),
        ("identity", c_char_p),
    ]


HANDLE = c_void_p
HANDLES = POINTER(c_void_p)
SIZES = POINTER(c_size_t)
OPTIONS = POINTER(BindOptions)
BUILD = POINTER(Build)

# The result's type, then those of the parameters.
SIGNATURES = {
    "open": (c_int, [HANDLES, c_char_p]),
    "add_database": (c_int, [HANDLE, c_char_p]),
    "close": (None, [HANDLE]),
    "bind": (c_int, [HANDLES, HANDLE, HANDLE, HANDLE, OPTIONS]),
    "unbind": (None, [HANDLE]),
    "lookup": (c_int, [POINTER(Launch), HANDLE, c_uint32, SIZES]),
    "enqueue": (c_int32, [HANDLE, HANDLE, c_uint32, SIZES, SIZES, c_uint32, HANDLES, HANDLES]),
    "best_build": (c_int, [POINTER(BUILD), HANDLE, c_char_p, HANDLE, c_uint32, SIZES, OPTIONS]),
    "free_build": (None, [BUILD]),
    "strerror": (c_char_p, [c_int]),
    "strreason": (c_char_p, [c_int]),
}


def load() -> ctypes.CDLL:
    try:
        loaded = ctypes.CDLL(os.environ.get("WGTUNE_LIBRARY") or "libwgtune.so.0")
    except OSError as error:
        raise ImportError(f"{error}; install wgtune, or name the file in WGTUNE_LIBRARY") from None

    for name, (result, parameters) in SIGNATURES.items():
        function = getattr(loaded, f"wgtune_{name}")
        function.restype = result
        function.argtypes = parameters
    return loaded


library = load()
