"""Prints an artifact's manifest, one item a line, with its constants in hex."""

import json
import struct
import sys
from pathlib import Path

data = Path(sys.argv[1]).read_bytes()
_, _, version, size, start, length = struct.unpack_from("<8s5Q", data)
assert size == len(data)
manifest = json.loads(data[start : start + length])

print("version", version)
for kind in ("inputs", "weights", "outputs", "targets"):
    for item in manifest[kind]:
        print(kind[:-1], json.dumps(item, sort_keys=True))
for offset, count in manifest["constants"]:
    assert offset % 64 == 0
    print("constant at", offset, data[offset : offset + count].hex())
