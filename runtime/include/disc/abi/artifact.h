// The layout of a `.disc` file: a header, blobs, and a JSON manifest.
//
// A blob is written as [offset, size], from the start of the file, and starts
// at a multiple of DISC_ARTIFACT_ALIGNMENT. Readers ignore unknown keys.
//
//   {
//     "inputs":  [{"name": "ids", "type": "i32", "shape": [-1, -1]}],
//     "weights": [{"name": "table", "type": "f32", "shape": [100, 48]}],
//     "outputs": [{"name": "", "type": "f32", "shape": [-1, 48]}],
//     "constants": [blob],
//     "targets": [{
//       "device": "cpu",            the driver that runs the kernels
//       "architecture": "znver3",
//       "host": {"machine": "x86_64", "features": ["avx2"], "code": blob},
//       "kernels": {"names": ["row_0"], "binary": blob},
//       "sites": blob,              it may be absent
//       "calls": [{                 what `call` of RAL indexes; it may be
//       absent
//         "library": "lapack", "function": "cholesky", "options": {"uplo": 85},
//         "inputs":  [{"name": "", "type": "f32", "shape": [-1, -1]}],
//         "outputs": [{"name": "", "type": "f32", "shape": [-1, -1]}]
//       }]
//     }]
//   }
//
// -1 is a dynamic extent, and the shape of an unranked tensor is null.
// Types are spelled as in MLIR: i1, i8, ui8, bf16, f32.
// Tensors are row-major, with an i1 in a byte. "machine" is spelled as by
// `uname -m`. "features" are those that host code or kernels need of the CPU,
// spelled as in LLVM. A target with no kernel has an empty binary.
//
// "sites" is a JSON list that only a profile reads, of objects with any of:
//
//   "source": "model.py:12"
//   "flops": "2 s0 * s1 *"    The work of a fusion, on one of its launches. In
//   "bytes": "4 s0 *"         postfix, where sN is scalar N of that launch, `/`
//                             rounds down, `<` is the minimum and `>` the
//                             maximum.
//   "continues": true         The launch before is of the same fusion.
//   "repeats": true           It is made in rounds; its last scalar counts
//   them.

#ifndef DISC_ABI_ARTIFACT_H
#define DISC_ABI_ARTIFACT_H

#include <stdint.h>

#define DISC_ARTIFACT_MAGIC "\211DISC\r\n\032"

enum { DISC_ARTIFACT_VERSION = 1, DISC_ARTIFACT_ALIGNMENT = 64 };

/// Little-endian, at the start of the file.
typedef struct disc_artifact_header {
  char magic[8];
  /// XXH3-64 of every byte after this field.
  uint64_t checksum;
  uint64_t version;
  uint64_t file_size;
  uint64_t manifest_offset;
  uint64_t manifest_size;
} disc_artifact_header;

#endif // DISC_ABI_ARTIFACT_H
