#include "Diagnostics.h"

#include "llvm/Support/FormatVariadic.h"

namespace mlir::disc {

using llvm::SourceMgr;

constexpr size_t kLongestMessage = 1000;
constexpr size_t kLongestLine = 200;

static SourceMgr::DiagKind getKind(DiagnosticSeverity severity) {
  switch (severity) {
  case DiagnosticSeverity::Error:
    return SourceMgr::DK_Error;
  case DiagnosticSeverity::Warning:
    return SourceMgr::DK_Warning;
  case DiagnosticSeverity::Note:
    return SourceMgr::DK_Note;
  case DiagnosticSeverity::Remark:
    return SourceMgr::DK_Remark;
  }
  llvm_unreachable("there is no other severity");
}

static std::string shorten(StringRef text, size_t limit) {
  return text.size() <= limit ? text.str()
                              : text.take_front(limit).str() + "...";
}

/// Gives the line, if it is in the program itself. Locations may also name the
/// files that the program was exported from.
static StringRef findLine(FileLineColLoc loc, SourceMgr &sources) {
  unsigned id = sources.getMainFileID();
  const llvm::MemoryBuffer &buffer = *sources.getMemoryBuffer(id);
  if (buffer.getBufferIdentifier() != loc.getFilename().getValue())
    return "";
  SMLoc start = sources.FindLocForLineAndColumn(id, loc.getLine(), 1);
  if (!start.isValid())
    return "";
  return buffer.getBuffer()
      .drop_front(start.getPointer() - buffer.getBufferStart())
      .take_until([](char c) { return c == '\n' || c == '\r'; });
}

static llvm::SMDiagnostic convert(const Diagnostic &diagnostic,
                                  SourceMgr &sources) {
  SourceMgr::DiagKind kind = getKind(diagnostic.getSeverity());
  std::string message = shorten(diagnostic.str(), kLongestMessage);
  auto loc = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>();
  if (!loc)
    return {"disc-compile", kind, message};
  if (loc.getLine() == 0)
    return {loc.getFilename(), kind, message};

  auto line = static_cast<int>(loc.getLine());
  int column = static_cast<int>(loc.getColumn()) - 1;
  std::string text = shorten(findLine(loc, sources), kLongestLine);
  if (column < 0 || std::cmp_greater_equal(column, text.size()))
    return {llvm::formatv("{0}:{1}:{2}", loc.getFilename().getValue(), line,
                          loc.getColumn())
                .str(),
            kind, message};
  return {sources, SMLoc(), loc.getFilename(), line, column, kind, message,
          text,    {}};
}

void printDiagnostic(const Diagnostic &diagnostic, SourceMgr &sources) {
  convert(diagnostic, sources).print(/*ProgName=*/nullptr, llvm::errs());
  for (const Diagnostic &note : diagnostic.getNotes())
    printDiagnostic(note, sources);
}

} // namespace mlir::disc
