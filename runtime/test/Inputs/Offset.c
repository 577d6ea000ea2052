// Host code with a weight w, a constant c and an initializer:
//
//   (x: f32[n, 4], y: f32[n, 4]) -> (x + y + (w + c) + w, x)

#include "disc/abi/ral.h"

enum { kAdd = 0, kColumns = 4, kRowBytes = kColumns * sizeof(float) };

static void add(disc_ral_context *context, void *lhs, void *rhs, void *out,
                int64_t count, int64_t period) {
  disc_ral_buffer buffers[] = {{lhs, 0}, {rhs, 0}, {out, 0}};
  disc_ral_launch launch = {.kernel = kAdd,
                            .grid = {count, 1, 1},
                            .block = {64, 1, 1},
                            .buffer_count = 3,
                            .buffers = buffers,
                            .scalar_count = 1,
                            .scalars = &period};
  context->api->launch(context, &launch);
}

void disc_init(disc_ral_context *context) {
  const disc_ral_api *ral = context->api;
  int64_t dims[1] = {0};
  void *weight = ral->recv_input(context, 0, dims);
  void *sum = ral->alloc(context, kRowBytes, DISC_RAL_DEVICE_MEMORY, 0);
  add(context, weight, ral->recv_constant(context, 0), sum, kColumns, kColumns);
  ral->send_output(context, 1, weight, 0, kRowBytes, dims);
  ral->send_output(context, 0, sum, 0, kRowBytes, dims);
}

void disc_main(disc_ral_context *context) {
  const disc_ral_api *ral = context->api;
  int64_t xDims[2] = {0}, yDims[2] = {0};
  void *x = ral->recv_input(context, 0, xDims);
  void *y = ral->recv_input(context, 1, yDims);
  int64_t count = xDims[0] * kColumns, bytes = xDims[0] * kRowBytes;
  void *temporary = ral->alloc(context, bytes, DISC_RAL_DEVICE_MEMORY, -1);
  void *result = ral->alloc(context, bytes, DISC_RAL_DEVICE_MEMORY, 0);
  // This comes late and does not return, so that a failure has work to undo.
  if (xDims[0] != yDims[0])
    ral->fail(context, "y has {1} rows, x has {0} {2} {x} %s {", 2,
              (int64_t[]){xDims[0], yDims[0]});
  add(context, x, y, result, count, count);
  add(context, result, ral->recv_weight(context, 0), temporary, count,
      kColumns);
  add(context, temporary, ral->recv_weight(context, 1), result, count,
      kColumns);
  ral->dealloc(context, temporary);
  ral->send_output(context, 0, result, 0, bytes, xDims);
  ral->send_output(context, 1, x, 0, bytes, xDims);
}
