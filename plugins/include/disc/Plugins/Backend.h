// What a plugin implements to add a device to the compiler.

#ifndef DISC_PLUGINS_BACKEND_H
#define DISC_PLUGINS_BACKEND_H

#include "disc-ral/Target/NativeCode.h"
#include "disc/Plugins/Options.h"
#include "disc/Plugins/Version.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

namespace mlir::hlo {
struct TargetDescription;
} // namespace mlir::hlo

namespace mlir::disc {

/// One architecture of a backend's device.
class Target {
public:
  virtual ~Target() = default;

  /// The name that the artifact records, with any default resolved.
  virtual std::string getArchitecture() const = 0;

  virtual hlo::TargetDescription getDescription() const = 0;

  /// Whether host code can read device memory where it is.
  virtual bool sharesHostMemory() const = 0;

  /// The CPU that host code is compiled for.
  virtual disc_ral::Machine getHostMachine() const = 0;

  /// What host code and kernels need of that CPU, such as `avx2`.
  virtual std::vector<std::string> getRequiredCpuFeatures() const = 0;

  /// Adds the passes on the module that replace each `lmhlo.fusion` by
  /// `disc_ral.launch` ops. They may add `mhlo.extent` and `memref.alloc` ops.
  /// They leave the kernels in a nested symbol table `@kernels`.
  ///
  /// Passes outlive this target and `options`, and must refer to neither.
  virtual void buildKernelPipeline(OpPassManager &pm) const = 0;

  /// Adds the passes on the module that put the code of `@kernels` in its
  /// attribute `disc_ral.binary`.
  virtual void buildBinaryPipeline(OpPassManager &pm,
                                   const CompileOptions &options) const = 0;
};

class Backend {
public:
  virtual ~Backend() = default;

  /// The NAME in `--disc-NAME-pipeline`.
  virtual StringRef getName() const = 0;

  /// What `--target` calls it, and the driver that runs its kernels.
  virtual StringRef getDevice() const = 0;

  /// `architecture` is what follows the colon in `--target`. If it is empty,
  /// the backend picks its default. An error should list the valid names.
  virtual llvm::Expected<std::unique_ptr<Target>>
  createTarget(StringRef architecture) const = 0;

  /// Adds the dialects that only this backend's kernels hold, so that the IR of
  /// a late stage can be read back.
  virtual void registerDialects(DialectRegistry &registry) const {}
};

/// Makes `backend` available to `--target`, and as `--disc-NAME-pipeline`.
void registerBackend(std::unique_ptr<Backend> backend);

ArrayRef<std::unique_ptr<Backend>> getBackends();

/// Gives the backend for `device`, or an error that lists those loaded.
llvm::Expected<const Backend &> findBackend(StringRef device);

/// Gives the device of the only backend, else of the first whose kernels work
/// on the host's own memory, else an error that lists those loaded.
llvm::Expected<StringRef> findDefaultDevice();

} // namespace mlir::disc

/// Makes a shared library a plugin. `initialize` is called once, on loading,
/// and registers the plugin's backend and passes:
///
///     static void initialize() {
///       registerBackend(std::make_unique<ToyBackend>());
///       registerToyPasses();
///     }
///     DISC_DEFINE_PLUGIN("toy", initialize)
#define DISC_DEFINE_PLUGIN(name, initialize)                                   \
  extern "C" ::mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {           \
    return {MLIR_PLUGIN_API_VERSION, name, DISC_PLUGIN_VERSION, initialize};   \
  }

#endif // DISC_PLUGINS_BACKEND_H
