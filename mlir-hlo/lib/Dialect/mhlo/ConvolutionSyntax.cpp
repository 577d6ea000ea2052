// The dimension numbers and the window of a convolution, as text.

#include "Syntax.h"

#include "mlir-hlo/Dialect/mhlo/ShapeContext.h"

namespace mlir::mhlo {

//===----------------------------------------------------------------------===//
// Dimension numbers
//===----------------------------------------------------------------------===//

namespace {
/// The dimensions of one tensor: the two that have letters, and the others.
struct Roles {
  std::array<int64_t, 2> lettered = {-1, -1};
  SmallVector<int64_t> spatial;
};
} // namespace

/// The input, the kernel and the result.
using AllRoles = std::array<Roles, 3>;
constexpr std::array<StringLiteral, 3> kLetters = {"bf", "io", "bf"};

static AllRoles getRoles(ConvDimensionNumbersAttr dims) {
  return {
      Roles{{dims.getInputBatchDimension(), dims.getInputFeatureDimension()},
            llvm::to_vector(dims.getInputSpatialDimensions())},
      Roles{{dims.getKernelInputFeatureDimension(),
             dims.getKernelOutputFeatureDimension()},
            llvm::to_vector(dims.getKernelSpatialDimensions())},
      Roles{{dims.getOutputBatchDimension(), dims.getOutputFeatureDimension()},
            llvm::to_vector(dims.getOutputSpatialDimensions())}};
}

static ConvDimensionNumbersAttr getDims(MLIRContext *context,
                                        const AllRoles &roles) {
  const auto &[input, kernel, output] = roles;
  return ConvDimensionNumbersAttr::get(
      context, input.lettered[0], input.lettered[1], input.spatial,
      kernel.lettered[0], kernel.lettered[1], kernel.spatial,
      output.lettered[0], output.lettered[1], output.spatial);
}

static bool isPermutation(const Roles &roles) {
  return areDistinctDims(std::ssize(roles.spatial) + 2, roles.spatial,
                         roles.lettered);
}

/// `[b, 0, 1, f]`
static ParseResult parseRoles(AsmParser &parser, StringRef letters,
                              Roles &roles) {
  SMLoc loc = parser.getCurrentLocation();
  std::map<unsigned, int64_t> numbered;
  int64_t rank = 0;
  auto parseRole = [&]() -> ParseResult {
    for (size_t position : {0, 1})
      if (succeeded(parser.parseOptionalKeyword(letters.substr(position, 1)))) {
        roles.lettered[position] = rank++;
        return success();
      }
    unsigned number = 0;
    ParseResult parsed = parser.parseInteger(number);
    numbered[number] = rank++;
    return parsed;
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, parseRole))
    return failure();
  llvm::append_range(roles.spatial, llvm::make_second_range(numbered));
  if (std::ssize(numbered) + 2 == rank && isPermutation(roles) &&
      (numbered.empty() || numbered.rbegin()->first + 1 == numbered.size()))
    return success();
  return parser.emitError(loc)
         << "expected each of '" << letters.take_front() << "', '"
         << letters.take_back() << "' and the numbers from 0 up once";
}

static void printRoles(AsmPrinter &printer, StringRef letters,
                       const Roles &roles) {
  SmallVector<std::string> names(roles.spatial.size() + 2);
  for (auto [letter, dim] : llvm::zip_equal(letters, roles.lettered))
    names[dim] = letter;
  for (auto [number, dim] : llvm::enumerate(roles.spatial))
    names[dim] = std::to_string(number);
  printer << '[' << llvm::join(names, ", ") << ']';
}

/// The fields of the `raw` form, which can also state what is not valid.
constexpr std::array<std::array<StringLiteral, 3>, 3> kFields = {
    {{"input_batch_dimension", "input_feature_dimension",
      "input_spatial_dimensions"},
     {"kernel_input_feature_dimension", "kernel_output_feature_dimension",
      "kernel_spatial_dimensions"},
     {"output_batch_dimension", "output_feature_dimension",
      "output_spatial_dimensions"}}};

static ParseResult parseField(AsmParser &parser, AllRoles &all) {
  for (auto [names, roles] : llvm::zip_equal(kFields, all)) {
    for (auto [name, dim] : llvm::zip(names, roles.lettered))
      if (succeeded(parser.parseOptionalKeyword(name)))
        return failure(parser.parseEqual() || parser.parseInteger(dim));
    if (failed(parser.parseOptionalKeyword(names.back())))
      continue;
    FailureOr<SmallVector<int64_t>> spatial;
    if (parser.parseEqual() || failed(spatial = parseDims(parser)))
      return failure();
    roles.spatial = *spatial;
    return success();
  }
  return parser.emitError(parser.getCurrentLocation(),
                          "expected a field such as 'input_batch_dimension'");
}

static void printFields(AsmPrinter &printer, const AllRoles &all) {
  llvm::interleaveComma(llvm::seq(all.size()), printer, [&](size_t tensor) {
    for (auto [name, dim] : llvm::zip(kFields[tensor], all[tensor].lettered))
      printer << name << " = " << dim << ", ";
    printer << kFields[tensor].back() << " = ";
    printDims(printer, all[tensor].spatial);
  });
}

ParseResult parseConvDims(AsmParser &parser, ConvDimensionNumbersAttr &dims) {
  AllRoles all;
  if (succeeded(parser.parseOptionalKeyword("raw"))) {
    if (parser.parseCommaSeparatedList([&] { return parseField(parser, all); }))
      return failure();
  } else if (parseRoles(parser, kLetters[0], all[0]) ||
             parser.parseKeyword("x") ||
             parseRoles(parser, kLetters[1], all[1]) || parser.parseArrow() ||
             parseRoles(parser, kLetters[2], all[2])) {
    return failure();
  }
  dims = getDims(parser.getContext(), all);
  return success();
}

void printConvDims(AsmPrinter &printer, Operation *,
                   ConvDimensionNumbersAttr dims) {
  AllRoles all = getRoles(dims);
  if (!llvm::all_of(all, isPermutation))
    return printFields(printer << "raw ", all);
  printRoles(printer, kLetters[0], all[0]);
  printRoles(printer << 'x', kLetters[1], all[1]);
  printRoles(printer << "->", kLetters[2], all[2]);
}

Attribute ConvDimensionNumbersAttr::parse(AsmParser &parser, Type) {
  ConvDimensionNumbersAttr dims;
  if (parser.parseLess() || parseConvDims(parser, dims) ||
      parser.parseGreater())
    return {};
  return dims;
}

void ConvDimensionNumbersAttr::print(AsmPrinter &printer) const {
  printConvDims(printer << '<', nullptr, *this);
  printer << '>';
}

//===----------------------------------------------------------------------===//
// The window
//===----------------------------------------------------------------------===//

static ParseResult parseValue(AsmParser &parser, DenseI64ArrayAttr &list) {
  FailureOr<SmallVector<int64_t>> values = parseDims(parser);
  if (succeeded(values))
    list = parser.getBuilder().getDenseI64ArrayAttr(*values);
  return success(succeeded(values));
}

static ParseResult parseValue(AsmParser &parser, DenseBoolArrayAttr &list) {
  SmallVector<bool> values;
  auto parseBoolean = [&] {
    return parser.parseInteger(values.emplace_back());
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square,
                                     parseBoolean))
    return failure();
  list = parser.getBuilder().getDenseBoolArrayAttr(values);
  return success();
}

static ParseResult parseValue(AsmParser &parser, DenseIntElementsAttr &pairs) {
  SmallVector<int64_t> values;
  auto parsePair = [&] {
    return failure(
        parser.parseLSquare() || parser.parseInteger(values.emplace_back()) ||
        parser.parseComma() || parser.parseInteger(values.emplace_back()) ||
        parser.parseRSquare());
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, parsePair))
    return failure();
  pairs = DenseIntElementsAttr::get(
      RankedTensorType::get({std::ssize(values) / 2, 2},
                            parser.getBuilder().getI64Type()),
      values);
  return success();
}

ParseResult parseConvWindow(AsmParser &parser, DenseI64ArrayAttr &strides,
                            DenseIntElementsAttr &padding,
                            DenseI64ArrayAttr &lhsDilation,
                            DenseI64ArrayAttr &rhsDilation,
                            DenseBoolArrayAttr &reversal) {
  auto parseEntry = [&]() -> ParseResult {
    SMLoc loc = parser.getCurrentLocation();
    StringRef key;
    if (parser.parseKeyword(&key) || parser.parseEqual())
      return failure();
    auto parseOnce = [&](auto &value) -> ParseResult {
      if (value)
        return parser.emitError(loc) << "'" << key << "' is given twice";
      return parseValue(parser, value);
    };
    if (key == "stride")
      return parseOnce(strides);
    if (key == "pad")
      return parseOnce(padding);
    if (key == "lhs_dilate" || key == "rhs_dilate")
      return parseOnce(key == "lhs_dilate" ? lhsDilation : rhsDilation);
    if (key == "reverse")
      return parseOnce(reversal);
    return parser.emitError(loc, "expected 'stride', 'pad', 'lhs_dilate', "
                                 "'rhs_dilate' or 'reverse'");
  };
  return parser.parseCommaSeparatedList(AsmParser::Delimiter::Braces,
                                        parseEntry);
}

void printConvWindow(AsmPrinter &printer, Operation *,
                     DenseI64ArrayAttr strides, DenseIntElementsAttr padding,
                     DenseI64ArrayAttr lhsDilation,
                     DenseI64ArrayAttr rhsDilation,
                     DenseBoolArrayAttr reversal) {
  llvm::ListSeparator comma;
  auto printList = [&](StringRef key, auto list) {
    if (list)
      list.print(printer << StringRef(comma) << key << " = ");
  };
  printer << '{';
  printList("stride", strides);
  if (padding) {
    auto amounts = llvm::to_vector(padding.getValues<int64_t>());
    printer << StringRef(comma) << "pad = [";
    llvm::interleaveComma(
        llvm::seq(amounts.size() / 2), printer, [&](size_t dim) {
          printDims(printer, ArrayRef(amounts).slice(2 * dim, 2));
        });
    printer << ']';
  }
  printList("lhs_dilate", lhsDilation);
  printList("rhs_dilate", rhsDilation);
  printList("reverse", reversal);
  printer << '}';
}

} // namespace mlir::mhlo
