// Compiles only if the drivers' declarations agree with the vendor's header. It
// checks CUDA's if DISC_CHECK_CUDA is defined, and otherwise HIP's.

#include "drivers/cuda/Constants.h"
#include "drivers/rocm/Constants.h"

#include <string_view>
#include <type_traits>

using namespace disc;
using namespace disc::cudahip;
using rocm::Properties;

/// Whether a value of one type can be passed as the other.
template <typename Ours, typename Theirs>
constexpr bool isSame() {
  using OurTarget = std::remove_pointer_t<Ours>;
  using TheirTarget = std::remove_pointer_t<Theirs>;
  if constexpr (!std::is_pointer_v<Ours> || std::is_void_v<OurTarget>)
    return sizeof(Ours) == sizeof(Theirs) && std::is_scalar_v<Theirs> &&
           !std::is_floating_point_v<Theirs>;
  else if constexpr (std::is_class_v<OurTarget>)
    return sizeof(OurTarget) == sizeof(TheirTarget);
  else
    return std::is_pointer_v<Theirs> && isSame<OurTarget, TheirTarget>();
}

template <typename Ours>
struct Signature;

template <typename OurResult, typename... Ours>
struct Signature<OurResult(Ours...)> {
  template <typename TheirResult, typename... Theirs>
  static constexpr bool matches(TheirResult (*)(Theirs...)) {
    return isSame<OurResult, TheirResult>() && (isSame<Ours, Theirs>() && ...);
  }
};

// A header renames a function by a macro when it gets a new version, so the
// symbol must be a name that expands to itself.
#define DISC_SPELL(name) std::string_view(#name)
#define DISC_CHECK(symbol, text, type)                                         \
  static_assert(DISC_SPELL(symbol) == (text));                                 \
  static_assert(Signature<type>::matches(symbol));

#ifdef DISC_CHECK_CUDA
#include <cuda.h>

#define DISC_FUNCTION(name, cuda, hip, ...)                                    \
  DISC_CHECK(cuda, #cuda, Result(__VA_ARGS__))
#include "drivers/cudahip/Functions.def"
#define DISC_FUNCTION(name, symbol, type) DISC_CHECK(symbol, #symbol, type)
#include "drivers/cuda/Functions.def"

static_assert(kSuccess == CUDA_SUCCESS);
static_assert(kOutOfMemory == CUDA_ERROR_OUT_OF_MEMORY);
static_assert(kNoBinaryForGpu == CUDA_ERROR_NO_BINARY_FOR_GPU);
static_assert(kNoPtxCompiler == CUDA_ERROR_JIT_COMPILER_NOT_FOUND);
static_assert(kPtxTooNew == CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
static_assert(kPtxCompilerDisabled == CUDA_ERROR_JIT_COMPILATION_DISABLED);
static_assert(kNotFound == CUDA_ERROR_NOT_FOUND);
static_assert(kNonBlockingStream == CU_STREAM_NON_BLOCKING);
static_assert(kUntimedEvent == CU_EVENT_DISABLE_TIMING);
static_assert(cuda::kStubLibrary == CUDA_ERROR_STUB_LIBRARY);
static_assert(cuda::kIsIntegrated == CU_DEVICE_ATTRIBUTE_INTEGRATED);
static_assert(cuda::kMajorCapability ==
              CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
static_assert(cuda::kMinorCapability ==
              CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
static_assert(kArgumentsKey == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT);
static_assert(kArgumentBytesKey == CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT);
static_assert(cuda::kEndKey == CU_LAUNCH_PARAM_END_AS_INT);

#else
#define __HIP_PLATFORM_AMD__
// This leaves out the templates that overload hipMalloc and its like.
#define __HIP_DISABLE_CPP_FUNCTIONS__
#include <hip/hip_runtime_api.h>

#if HIP_VERSION_MAJOR >= 6
#include <hip/hip_deprecated.h>
#undef hipGetDeviceProperties
using TheirProperties = hipDeviceProp_tR0000;
decltype(hipGetDevicePropertiesR0000) hipGetDeviceProperties;
#else
using TheirProperties = hipDeviceProp_t;
#endif

#define DISC_FUNCTION(name, cuda, hip, ...)                                    \
  DISC_CHECK(hip, #hip, Result(__VA_ARGS__))
#include "drivers/cudahip/Functions.def"
#define DISC_FUNCTION(name, symbol, type) DISC_CHECK(symbol, #symbol, type)
#include "drivers/rocm/Functions.def"

static_assert(kSuccess == hipSuccess);
static_assert(kOutOfMemory == hipErrorOutOfMemory);
static_assert(kNoBinaryForGpu == hipErrorNoBinaryForGpu);
static_assert(kNotFound == hipErrorNotFound);
static_assert(kNonBlockingStream == hipStreamNonBlocking);
static_assert(kUntimedEvent == hipEventDisableTiming);
static_assert(offsetof(Properties, architecture) ==
              offsetof(TheirProperties, gcnArchName));
static_assert(offsetof(Properties, isIntegrated) ==
              offsetof(TheirProperties, integrated));

/// HIP's keys are spelled like `((void*)0x01)`, which is no constant
/// expression.
constexpr uintptr_t parseKey(std::string_view text) {
  uintptr_t key = 0;
  for (size_t next = text.find("0x") + 2; text[next] != ')'; ++next)
    key = key * 16 + std::string_view("0123456789abcdef").find(text[next]);
  return key;
}

#define DISC_KEY(macro) parseKey(DISC_SPELL(macro))
static_assert(kArgumentsKey == DISC_KEY(HIP_LAUNCH_PARAM_BUFFER_POINTER));
static_assert(kArgumentBytesKey == DISC_KEY(HIP_LAUNCH_PARAM_BUFFER_SIZE));
static_assert(rocm::kEndKey == DISC_KEY(HIP_LAUNCH_PARAM_END));
#endif
