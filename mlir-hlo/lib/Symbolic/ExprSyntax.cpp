// Prints and parses expressions.

#include "mlir-hlo/Symbolic/Expr.h"

#include "mlir/IR/OpImplementation.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::hlo {

static StringRef getFunctionName(Atom::Kind kind) {
  if (kind == Atom::Kind::FloorDiv)
    return "floordiv";
  return kind == Atom::Kind::Min ? "min" : "max";
}

static void printAtom(raw_ostream &os, const Atom &atom) {
  if (atom.isSymbol())
    os << 's' << atom.getSymbol();
  else
    os << getFunctionName(atom.getKind()) << '(' << atom.getLhs() << ", "
       << atom.getRhs() << ')';
}

static void printMagnitude(raw_ostream &os, const Term &term) {
  uint64_t magnitude = llvm::AbsoluteValue(term.coefficient);
  llvm::ListSeparator times("*");
  if (magnitude != 1 || term.factors.empty())
    os << times << magnitude;
  for (const Atom &atom : term.factors)
    printAtom(os << times, atom);
}

raw_ostream &operator<<(raw_ostream &os, const Expr &expr) {
  if (std::optional<int64_t> constant = expr.getConstant())
    return os << *constant;
  std::vector<Term> terms = expr.getTerms();
  if (terms.front().factors.empty())
    std::ranges::rotate(terms, terms.begin() + 1);
  for (auto [position, term] : llvm::enumerate(terms)) {
    if (term.coefficient < 0)
      os << (position == 0 ? "-" : " - ");
    else if (position != 0)
      os << " + ";
    printMagnitude(os, term);
  }
  return os;
}

std::string Expr::str() const {
  std::string text;
  llvm::raw_string_ostream(text) << *this;
  return text;
}

static FailureOr<Expr> parseCall(AsmParser &parser, Atom::Kind kind) {
  FailureOr<Expr> lhs;
  FailureOr<Expr> rhs;
  if (parser.parseLParen() || failed(lhs = Expr::parse(parser)) ||
      parser.parseComma() || failed(rhs = Expr::parse(parser)) ||
      parser.parseRParen())
    return failure();
  return apply(kind, *lhs, *rhs);
}

static FailureOr<Expr> parseFactor(AsmParser &parser) {
  SMLoc location = parser.getCurrentLocation();
  StringRef name;
  if (failed(parser.parseOptionalKeyword(&name))) {
    // The sign is apart, and the magnitude of the least int64_t is no int64_t.
    uint64_t magnitude = 0;
    if (parser.parseInteger(magnitude))
      return failure();
    return Expr(static_cast<int64_t>(magnitude));
  }
  for (auto kind : {Atom::Kind::FloorDiv, Atom::Kind::Min, Atom::Kind::Max})
    if (name == getFunctionName(kind))
      return parseCall(parser, kind);
  unsigned symbol = 0;
  if (name.consume_front("s") && llvm::to_integer(name, symbol, 10))
    return Expr::symbol(symbol);
  return parser.emitError(location, "expected an integer, a symbol such as s0, "
                                    "floordiv, min or max");
}

FailureOr<Expr> Expr::parse(AsmParser &parser) {
  Expr sum;
  bool isNegative = succeeded(parser.parseOptionalMinus());
  do {
    Expr term = isNegative ? -1 : 1;
    do {
      FailureOr<Expr> factor = parseFactor(parser);
      if (failed(factor))
        return failure();
      term *= *factor;
    } while (succeeded(parser.parseOptionalStar()));
    sum += term;
    isNegative = succeeded(parser.parseOptionalMinus());
  } while (isNegative || succeeded(parser.parseOptionalPlus()));
  return sum;
}

} // namespace mlir::hlo
