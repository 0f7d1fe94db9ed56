"""Reads a profile with libflashover, prints its three heaviest stacks, and draws it.

    python3 heaviest.py PROFILE GRAPH.svg
"""
import ctypes
import sys
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_double, c_int, c_size_t, c_void_p

Words = POINTER(c_char_p)
Visitor = CFUNCTYPE(c_int, c_void_p, Words, c_size_t, c_double, c_double)
Writer = CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t)

fo = ctypes.CDLL("libflashover.so.0")
fo.fo_new.restype = c_void_p
fo.fo_free.argtypes = fo.fo_error.argtypes = [c_void_p]
fo.fo_error.restype = c_char_p
fo.fo_read_file.argtypes = [c_void_p, c_char_p, Words]
fo.fo_walk.argtypes = [c_void_p, Words, Visitor, c_void_p]
fo.fo_draw.argtypes = [c_void_p, Words, Writer, c_void_p]

profile = fo.fo_new()
stacks = []
pieces = []


def options(*words):
    return (c_char_p * (len(words) + 1))(*(word.encode() for word in words), None)


def check(status):
    if status != 0:
        sys.exit(fo.fo_error(profile).decode())


@Visitor
def keep_stack(context, frames, depth, weight, weight_before):
    stacks.append((weight, [frame.decode(errors="replace") for frame in frames[:depth]]))
    return 0


@Writer
def keep_piece(context, data, size):
    pieces.append(ctypes.string_at(data, size))
    return 0


check(fo.fo_read_file(profile, sys.argv[1].encode(), None))
check(fo.fo_walk(profile, options("--merge-recursion"), keep_stack, None))
for weight, frames in sorted(stacks, reverse=True)[:3]:
    print(f"{weight:.0f}", " > ".join(frames))

check(fo.fo_draw(profile, options("--title", "Drawn from Python"), keep_piece, None))
with open(sys.argv[2], "wb") as graph:
    graph.write(b"".join(pieces))
fo.fo_free(profile)
