#include "StatusLine.h"

#include "llvm/Support/FormatVariadic.h"

#include <sys/ioctl.h>
#include <unistd.h>

namespace mlir::disc {

using std::chrono::seconds;
using std::chrono::steady_clock;

StatusLine::StatusLine(int descriptor)
    : descriptor(descriptor), start(steady_clock::now()) {
  if (isatty(descriptor))
    ticker = std::jthread([this] { tick(); });
}

void StatusLine::show(const llvm::Twine &newStep) {
  std::scoped_lock lock(mutex);
  step = newStep.str();
  if (width > 0)
    draw();
}

void StatusLine::close() {
  std::scoped_lock lock(mutex);
  if (width > 0)
    overwrite("");
  isClosed = true;
  closing.notify_one();
}

void StatusLine::tick() {
  std::unique_lock lock(mutex);
  while (!closing.wait_for(lock, seconds(1), [&] { return isClosed; }))
    if (!step.empty())
      draw();
}

void StatusLine::draw() {
  auto elapsed = duration_cast<seconds>(steady_clock::now() - start);
  std::string text =
      llvm::formatv("disc-compile: {0} s, {1}", elapsed.count(), step);
  // A line that wraps cannot be overwritten.
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 1)
    text = text.substr(0, size.ws_col - 1);
  overwrite(std::move(text));
}

void StatusLine::overwrite(std::string text) {
  // Spaces erase on any terminal, unlike an escape sequence.
  size_t oldWidth = std::exchange(width, text.size());
  if (width < oldWidth)
    text = std::string(oldWidth, ' ') + "\r" + text;
  text.insert(0, "\r");
  // A terminal that has gone is no reason to fail.
  std::ignore = write(descriptor, text.data(), text.size());
}

} // namespace mlir::disc
