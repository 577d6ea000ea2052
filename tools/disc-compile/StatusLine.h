#ifndef DISC_TOOLS_DISC_COMPILE_STATUSLINE_H
#define DISC_TOOLS_DISC_COMPILE_STATUSLINE_H

#include "llvm/ADT/Twine.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace mlir::disc {

/// One line of a terminal that says what a long compilation is doing, and for
/// how long it has run. A short compilation shows nothing.
class StatusLine {
public:
  /// Does nothing unless `descriptor` is a terminal.
  explicit StatusLine(int descriptor);
  ~StatusLine() { close(); }

  /// The line stays away until this is called.
  void show(const llvm::Twine &newStep);
  /// Erases the line for good. Call it before printing anything else.
  void close();

private:
  void tick();
  void draw();
  void overwrite(std::string text);

  int descriptor;
  std::chrono::steady_clock::time_point start;
  /// Guards all below, but for the thread.
  std::mutex mutex;
  std::condition_variable closing;
  std::string step;
  /// How many columns are in use. There are none before the first tick.
  size_t width = 0;
  bool isClosed = false;
  std::jthread ticker;
};

} // namespace mlir::disc

#endif // DISC_TOOLS_DISC_COMPILE_STATUSLINE_H
