// Keeps one core's FMA units full, to measure their rate.

#if defined(__AVX512F__)
enum { VectorBytes = 64, Chains = 24 };
#elif defined(__AVX__)
enum { VectorBytes = 32, Chains = 12 };
#else
enum { VectorBytes = 16, Chains = 24 };
#endif

typedef float Vector __attribute__((vector_size(VectorBytes)));

// Returns the number of floating-point operations that it did.
double runFmas(long steps) {
  // Volatile, so that the compiler can neither fold the loop nor drop it.
  volatile Vector opaque = {0};
  Vector factor = opaque;
  // Independent chains hide the latency, and all of them fit in registers.
  Vector sums[Chains];
  for (int chain = 0; chain < Chains; ++chain)
    sums[chain] = opaque;
  for (long step = 0; step < steps; ++step)
#pragma clang loop unroll(full)
    for (int chain = 0; chain < Chains; ++chain)
      sums[chain] += factor * factor;
  for (int chain = 0; chain < Chains; ++chain)
    opaque = sums[chain];
  return 2.0 * (double)steps * Chains * VectorBytes / sizeof(float);
}
