#ifndef DISC_DRIVERS_CUDAHIP_DEVICE_H
#define DISC_DRIVERS_CUDAHIP_DEVICE_H

#include "drivers/cudahip/Vendor.h"

namespace disc::cudahip {

/// Throws DISC_UNAVAILABLE if there is none.
int64_t countGpus();

/// A GPU as it can be known without a context, which takes long to create.
class Gpu {
public:
  explicit Gpu(int64_t ordinal);

  /// Such as "NVIDIA H100 (sm_90)".
  std::string getName() const;
  int64_t getMemoryBytes() const;

  const std::unique_ptr<const Vendor> vendor = Vendor::open();
  /// The vendor's handle.
  int id = 0;
};

/// A GPU and its primary context, which frameworks in the process use too.
class Device : public Gpu {
public:
  explicit Device(int64_t ordinal);
  ~Device();

  void *allocate(int64_t bytes) const;
  void deallocate(void *memory) const noexcept;
  void wait() const {
    use([&] { vendor->call(vendor->waitForDevice); });
  }

  /// Runs `body` with this device current.
  template <typename Body>
  void use(Body &&body) const {
    checkNotForked();
    Scope scope(*this);
    vendor->check(scope.outcome.result, scope.outcome.symbol);
    body();
  }

  /// Like `use`, for giving something back. It goes on whatever fails, since
  /// there is no one to tell. A forked child leaves all to its parent.
  template <typename Body>
  void release(Body &&body) const noexcept {
    if (isForked())
      return;
    Scope scope(*this);
    body();
  }

private:
  /// Makes the device current, and then restores what the thread had.
  class Scope {
  public:
    explicit Scope(const Device &device) noexcept;
    Scope(const Scope &) = delete;
    ~Scope();

    Vendor::Outcome outcome;

  private:
    const Device &device;
    Context previous;
  };

  Context context;
};

} // namespace disc::cudahip

#endif // DISC_DRIVERS_CUDAHIP_DEVICE_H
