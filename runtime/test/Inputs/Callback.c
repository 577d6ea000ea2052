// A CPU kernel that lets a test watch how it is called.

#include <stdint.h>

typedef struct Callback {
  void (*function)(struct Callback *, int64_t begin, int64_t end,
                   void *scratch);
} Callback;

void callback(void *const *buffers, const int64_t *scalars, int64_t begin,
              int64_t end, void *scratch) {
  Callback *self = buffers[0];
  self->function(self, begin, end, scratch);
}
