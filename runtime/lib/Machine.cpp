#include "lib/Machine.h"

#include "support/Error.h"

#include <cstdint>
#include <map>

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#endif

namespace disc {

/// Says for each known feature whether it can be used.
using Features = std::map<std::string_view, bool>;

#if defined(__x86_64__)

static constexpr std::string_view kMachine = "x86_64";

namespace {
struct CpuidLeaf {
  explicit CpuidLeaf(unsigned leaf) {
    __get_cpuid_count(leaf, 0, &eax, &ebx, &ecx, &edx);
  }
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
};
} // namespace

/// Gives the register sets that the operating system preserves.
static uint32_t getSavedRegisters(const CpuidLeaf &basic) {
  uint32_t low = 0, high = 0;
  if (basic.ecx & bit_OSXSAVE)
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
}

static Features detectFeatures() {
  constexpr uint32_t kYmmState = 0x06, kZmmState = 0xe6;
  CpuidLeaf basic(1), more(7), extended(0x80000001);
  uint32_t saved = getSavedRegisters(basic);
  bool hasYmm = (saved & kYmmState) == kYmmState;
  bool hasZmm = (saved & kZmmState) == kZmmState;
  return {{"sse4.2", basic.ecx & bit_SSE4_2},
          {"movbe", basic.ecx & bit_MOVBE},
          {"popcnt", basic.ecx & bit_POPCNT},
          {"lzcnt", extended.ecx & bit_LZCNT},
          {"bmi", more.ebx & bit_BMI},
          {"bmi2", more.ebx & bit_BMI2},
          {"avx", hasYmm && (basic.ecx & bit_AVX)},
          {"fma", hasYmm && (basic.ecx & bit_FMA)},
          {"f16c", hasYmm && (basic.ecx & bit_F16C)},
          {"avx2", hasYmm && (more.ebx & bit_AVX2)},
          {"avx512f", hasZmm && (more.ebx & bit_AVX512F)},
          {"avx512vl", hasZmm && (more.ebx & bit_AVX512VL)},
          {"avx512bw", hasZmm && (more.ebx & bit_AVX512BW)},
          {"avx512dq", hasZmm && (more.ebx & bit_AVX512DQ)},
          {"avx512cd", hasZmm && (more.ebx & bit_AVX512CD)}};
}

#elif defined(__aarch64__)

static constexpr std::string_view kMachine = "aarch64";

static Features detectFeatures() {
  return {{"neon", getauxval(AT_HWCAP) & HWCAP_ASIMD}};
}

#else
#error "The runtime supports x86-64 and AArch64."
#endif

void checkMachine(const std::string &machine,
                  std::span<const std::string> features) {
  if (machine != kMachine)
    throw Error(DISC_UNAVAILABLE, "the model is compiled for ", machine,
                ", but this machine is ", kMachine);
  Features detected = detectFeatures();
  std::string missing;
  for (const std::string &feature : features) {
    auto found = detected.find(feature);
    if (found == detected.end())
      throw Error(DISC_UNAVAILABLE, "the model needs the CPU feature '",
                  feature, "', which this runtime does not know");
    if (!found->second)
      missing += concat(missing.empty() ? "" : ", ", feature);
  }
  if (!missing.empty())
    throw Error(DISC_UNAVAILABLE, "the model needs ", missing,
                ", which this CPU lacks");
}

} // namespace disc
