// Links two models, and feeds the result of one to the other.
//
//   disc-compile project.mlir --emit=object --weight=0=matrix -o project.o
//   disc-compile closest.mlir --emit=object -o closest.o
//   cc nearest.c project.o closest.o -ldisc_runtime -o nearest
//   ./nearest [DEVICE]

#include "closest.h"
#include "project.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_POINTS = 1000 };

// Small integers, so that any order of summing gives the same result.
static float matrix[3][2] = {{1, 0}, {0, 1}, {2, -1}};
static const float goal[2] = {40, -9};
static float points[MOST_POINTS][3];

static void check(disc_status status) {
  if (status == DISC_OK)
    return;
  fprintf(stderr, "error: %s\n", disc_last_error());
  // A test takes 77 to mean that this machine has no such device.
  exit(status == DISC_UNAVAILABLE ? 77 : 1);
}

static float findByModels(disc_context *project, disc_context *closest,
                          int64_t count) {
  disc_tensor projected, least;
  check(project_call(project, points[0], count, &projected));
  check(closest_call(closest, projected.data, projected.dims[0], goal, &least));
  float distance = *(float *)least.data;
  disc_output_release(projected.owner);
  disc_output_release(least.owner);
  return distance;
}

static float findByHand(int64_t count) {
  float least = INFINITY;
  for (int64_t i = 0; i < count; ++i) {
    float distance = 0;
    for (int column = 0; column < 2; ++column) {
      float offset = -goal[column];
      for (int row = 0; row < 3; ++row)
        offset += points[i][row] * matrix[row][column];
      distance += offset * offset;
    }
    least = distance < least ? distance : least;
  }
  return least;
}

int main(int argc, char **argv) {
  disc_weight weight = {
      "matrix",
      {.type = DISC_F32, .rank = 2, .dims = (int64_t[]){3, 2}, .data = matrix}};
  disc_context_options options = {.device = argc > 1 ? argv[1] : "auto",
                                  .weight_count = 1,
                                  .weights = &weight};
  disc_context *project = NULL, *closest = NULL;
  check(project_create_context(&options, &project));
  check(closest_create_context(&options, &closest));

  for (int i = 0; i < MOST_POINTS; ++i)
    for (int axis = 0; axis < 3; ++axis)
      points[i][axis] = (float)(i % (11 + 2 * axis));

  const int64_t counts[] = {0, 1, 7, MOST_POINTS};
  bool isRight = true;
  for (size_t i = 0; i < sizeof counts / sizeof *counts; ++i) {
    float distance = findByModels(project, closest, counts[i]);
    bool agrees = distance == findByHand(counts[i]);
    printf("%" PRId64 " points on %s: %g, %s\n", counts[i],
           disc_context_get_info(project)->device, distance,
           agrees ? "right" : "WRONG");
    isRight &= agrees;
  }

  disc_context_release(project);
  disc_context_release(closest);
  return isRight ? 0 : 1;
}
