// Times the start-up and the calls of lookup.disc and of lookup.o, in turns.

#include "lookup.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 15, CALLS = 100000 };

typedef struct Times {
  double start, call;
} Times;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void check(disc_status status) {
  if (status == DISC_OK)
    return;
  fprintf(stderr, "error: %s\n", disc_last_error());
  exit(1);
}

static void keepFastest(double *fastest, double seconds) {
  if (*fastest == 0 || seconds < *fastest)
    *fastest = seconds;
}

static void measure(bool isLinked, Times *times) {
  disc_artifact *artifact = NULL;
  disc_context *context = NULL;
  double begin = now();
  check(isLinked ? disc_artifact_load_linked(&lookup_model, &artifact)
                 : disc_artifact_load_file("lookup.disc", &artifact));
  check(disc_context_create(artifact, NULL, &context));
  double created = now();
  for (int i = 0; i < CALLS; ++i) {
    disc_tensor row;
    check(lookup_call(context, (int32_t[]){7}, 1, &row));
    disc_output_release(row.owner);
  }
  keepFastest(&times->call, (now() - created) / CALLS);
  keepFastest(&times->start, created - begin);
  disc_context_release(context);
  disc_artifact_release(artifact);
}

int main(void) {
  Times loaded = {0, 0}, linked = {0, 0};
  for (int round = 0; round < ROUNDS; ++round) {
    measure(false, &loaded);
    measure(true, &linked);
  }
  printf("| Artifact and context | %.3f ms | %.3f ms |\n", loaded.start * 1e3,
         linked.start * 1e3);
  printf("| One call | %.0f ns | %.0f ns |\n", loaded.call * 1e9,
         linked.call * 1e9);
}
