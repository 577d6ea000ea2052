// Runs one compilation of distance.mlir at several shapes, and checks each.
//
//   disc-compile distance.mlir --target=cpu -o distance.disc
//   distance distance.disc

#include <disc/runtime.h>

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static void check(disc_status status) {
  if (status == DISC_OK)
    return;
  fprintf(stderr, "error: %s\n", disc_last_error());
  exit(1);
}

/// Small integers, so that any order of summing gives the same result.
static float *makeValues(int64_t count, int period) {
  float *values = calloc(count + 1, sizeof(float));
  if (!values)
    exit(1);
  for (int64_t i = 0; i < count; ++i)
    values[i] = (float)(i % period);
  return values;
}

static float getDistance(const float *a, const float *b, int64_t count) {
  float sum = 0;
  for (int64_t i = 0; i < count; ++i)
    sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

static bool runAtShape(disc_context *context, int64_t rows, int64_t columns) {
  float *a = makeValues(rows * columns, 7), *b = makeValues(rows * columns, 5);
  int64_t dims[] = {rows, columns};
  disc_tensor inputs[] = {
      {.type = DISC_F32, .rank = 2, .dims = dims, .data = a},
      {.type = DISC_F32, .rank = 2, .dims = dims, .data = b}};
  disc_tensor output;
  check(disc_context_call(context, inputs, 2, &output, 1));

  const float *distances = output.data;
  bool isRight = output.dims[0] == rows;
  for (int64_t row = 0; isRight && row < rows; ++row)
    isRight = distances[row] ==
              getDistance(a + row * columns, b + row * columns, columns);
  printf("%" PRId64 " x %" PRId64 ": %s\n", rows, columns,
         isRight ? "right" : "WRONG");

  disc_output_release(output.owner);
  free(a);
  free(b);
  return isRight;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: distance distance.disc\n");
    return 1;
  }
  disc_artifact *artifact = NULL;
  check(disc_artifact_load_file(argv[1], &artifact));
  disc_context *context = NULL;
  check(disc_context_create(artifact, /*options=*/NULL, &context));
  disc_artifact_release(artifact);

  const int64_t shapes[][2] = {{1, 1}, {3, 17}, {0, 4}, {5, 0}, {1000, 999}};
  bool isRight = true;
  for (size_t i = 0; i < sizeof shapes / sizeof *shapes; ++i)
    isRight &= runAtShape(context, shapes[i][0], shapes[i][1]);

  disc_context_release(context);
  return isRight ? 0 : 1;
}
