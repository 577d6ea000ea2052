#include "AdaptedInput.h"

#include "mlir-hlo/Import/Parser.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/LSP/Transport.h"

#include <stdio_ext.h>
#include <thread>
#include <unistd.h>

namespace mlir::disc {

namespace json = llvm::json;

/// The server asks for whole documents, so a change has all the text too.
static void adaptDocuments(json::Value &value) {
  if (json::Array *array = value.getAsArray())
    llvm::for_each(*array, adaptDocuments);
  json::Object *object = value.getAsObject();
  if (!object)
    return;
  if (std::optional<StringRef> text = object->getString("text"))
    (*object)["text"] = hlo::adaptText(*text);
  for (auto &[key, member] : *object)
    adaptDocuments(member);
}

/// What is not JSON goes on as it is, for the server to complain of.
static void adaptMessage(std::string &message) {
  if (auto value = llvm::expectedToOptional(json::parse(message))) {
    adaptDocuments(*value);
    message = llvm::formatv("{0}", *value);
  }
}

static void forwardMessages(std::FILE *source, int sink) {
  llvm::lsp::JSONTransportInputOverFile input(source);
  llvm::raw_fd_ostream output(sink, /*shouldClose=*/true);
  while (!input.isEndOfInput() && !input.hasError()) {
    std::string message;
    if (failed(input.readMessage(message)))
      continue;
    adaptMessage(message);
    output << "Content-Length: " << message.size() << "\r\n\r\n" << message;
    output.flush();
  }
}

llvm::Error adaptStandardInput() {
  std::FILE *source = fdopen(dup(STDIN_FILENO), "rb");
  std::array<int, 2> ends{};
  if (!source || pipe(ends.data()) != 0 || dup2(ends[0], STDIN_FILENO) < 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  // Exit must not wait for the lock of a stream that the thread still reads.
  __fsetlocking(source, FSETLOCKING_BYCALLER);
  std::thread(forwardMessages, source, ends[1]).detach();
  return llvm::Error::success();
}

} // namespace mlir::disc
