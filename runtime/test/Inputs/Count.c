// Host code whose sizes depend on data, and which sends one buffer twice:
//
//   (n: i64) -> (iota(n) % 251, the same but for its first element)

#include "disc/abi/ral.h"

enum { kIota = 1 };

void disc_main(disc_ral_context *context) {
  const disc_ral_api *ral = context->api;
  disc_ral_buffer input = {ral->recv_input(context, 0, 0), 0};
  disc_ral_buffer host = {ral->alloc(context, 8, DISC_RAL_HOST_MEMORY, -1), 0};
  ral->copy(context, &host, DISC_RAL_HOST_MEMORY, &input,
            DISC_RAL_DEVICE_MEMORY, 8);
  if (context->failed)
    return;
  int64_t count = *(int64_t *)host.handle, rest = count - 1;

  disc_ral_buffer temporary = {
      ral->alloc(context, count, DISC_RAL_DEVICE_MEMORY, -1), 0};
  disc_ral_buffer result = {
      ral->alloc(context, count, DISC_RAL_DEVICE_MEMORY, 0), 0};
  disc_ral_launch launch = {.kernel = kIota,
                            .grid = {count, 1, 1},
                            .block = {4096, 1, 1},
                            .scratch_bytes = 1,
                            .buffer_count = 1,
                            .buffers = &temporary};
  ral->launch(context, &launch);
  ral->copy(context, &result, DISC_RAL_DEVICE_MEMORY, &temporary,
            DISC_RAL_DEVICE_MEMORY, count);
  ral->send_output(context, 0, result.handle, 0, count, &count);
  ral->send_output(context, 1, result.handle, 1, rest, &rest);
}
