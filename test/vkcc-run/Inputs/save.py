"""Writes a .npy file without NumPy.

save.py FILE DTYPE SHAPE PACKING [VALUE...] [--fortran] [--version N]

DTYPE is a code such as <f4, or a list in Python. PACKING is a format of the struct module, which
repeats until the values run out. The values are in the order that the file has them.
"""
import argparse
import ast
import struct

parser = argparse.ArgumentParser()
for name in "file", "dtype", "shape", "packing":
    parser.add_argument(name)
parser.add_argument("values", nargs="*", type=ast.literal_eval)
parser.add_argument("--fortran", action="store_true")
parser.add_argument("--version", type=int, default=1)
args = parser.parse_args()

dtype = args.dtype if args.dtype.startswith("[") else repr(args.dtype)
text = f"{{'descr': {dtype}, 'fortran_order': {args.fortran}, 'shape': ({args.shape}), }}\n"
header = text.encode("utf-8" if args.version == 3 else "latin-1")
item = struct.Struct(args.packing)
count = len(item.unpack(bytes(item.size)))
with open(args.file, "wb") as file:
    file.write(b"\x93NUMPY" + bytes([args.version, 0]))
    file.write(struct.pack("<H" if args.version == 1 else "<I", len(header)) + header)
    for start in range(0, len(args.values), count):
        file.write(item.pack(*args.values[start : start + count]))
