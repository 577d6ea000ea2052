#include "disc-ral/Dialect/Sites.h"

#include "mlir/IR/Builders.h"
#include "llvm/Support/Path.h"

namespace mlir::disc_ral {

using hlo::Atom;

static void writePostfix(raw_ostream &os, const hlo::Expr &expr);

static void writePostfix(raw_ostream &os, const Atom &atom) {
  if (atom.isSymbol()) {
    os << " s" << atom.getSymbol();
    return;
  }
  writePostfix(os, atom.getLhs());
  writePostfix(os, atom.getRhs());
  if (atom.getKind() == Atom::Kind::FloorDiv)
    os << " /";
  else
    os << (atom.getKind() == Atom::Kind::Min ? " <" : " >");
}

static void writePostfix(raw_ostream &os, const hlo::Expr &expr) {
  if (expr.getTerms().empty())
    os << " 0";
  for (auto [number, term] : llvm::enumerate(expr.getTerms())) {
    os << " " << term.coefficient;
    for (const Atom &factor : term.factors) {
      writePostfix(os, factor);
      os << " *";
    }
    os << (number == 0 ? "" : " +");
  }
}

static std::string getFormula(const hlo::Expr &expr) {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (expr != 0)
    writePostfix(os, expr);
  return StringRef(text).ltrim().str();
}

/// Gives the innermost line. Its folder is left out, so that an artifact does
/// not depend on where it was compiled.
static std::string describe(Location location) {
  if (auto place = location->findInstanceOf<FileLineColRange>())
    return (llvm::sys::path::filename(place.getFilename()) + ":" +
            Twine(place.getStartLine()))
        .str();
  auto named = location->findInstanceOf<NameLoc>();
  return named ? named.getName().str() : "";
}

DictionaryAttr Site::getAttribute() const {
  Builder builder(source.getContext());
  NamedAttrList fields;
  for (const auto &[key, text] : {std::pair("source", describe(source)),
                                  {"flops", getFormula(flops)},
                                  {"bytes", getFormula(bytes)}})
    if (!text.empty())
      fields.append(key, builder.getStringAttr(text));
  if (continues)
    fields.append("continues", builder.getUnitAttr());
  if (repeats)
    fields.append("repeats", builder.getUnitAttr());
  return fields.getDictionary(builder.getContext());
}

} // namespace mlir::disc_ral
