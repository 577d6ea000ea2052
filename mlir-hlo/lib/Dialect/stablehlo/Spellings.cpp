#include "mlir-hlo/Dialect/stablehlo/Spellings.h"

#include "mlir-hlo/Dialect/chlo/ChloOps.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::stablehlo {

/// The op that is called `name` in another spelling.
static std::optional<RegisteredOperationName> findOp(StringRef name,
                                                     MLIRContext *context) {
  if (name == "mhlo.ragged_dot" || name == "mhlo.scan") {
    context->getOrLoadDialect<chlo::ChloDialect>();
    return RegisteredOperationName::lookup(("c" + name.drop_front()).str(),
                                           context);
  }
  if (!name.consume_front("stablehlo."))
    return std::nullopt;
  return RegisteredOperationName::lookup(("mhlo." + name).str(), context);
}

static InFlightDiagnostic refuse(Location loc, StringRef name) {
  return emitError(loc)
         << "the op '" << name << "' is not supported"
         << StringSwitch<StringRef>(name.split('.').second)
                .Cases({"all_gather", "all_reduce", "all_to_all",
                        "collective_broadcast", "collective_permute",
                        "cross-replica-sum", "reduce_scatter", "partition_id",
                        "replica_id", "send", "recv", "infeed", "outfeed",
                        "async_start", "async_update", "async_done",
                        "manual_computation"},
                       ": a program runs in one process, on one device")
                .Cases({"uniform_quantize", "uniform_dequantize"},
                       ": there are no quantized types")
                .Default("");
}

static Type parseToken(DialectAsmParser &parser, const Dialect &dialect) {
  if (succeeded(parser.parseOptionalKeyword("token")))
    return mhlo::getTokenType(parser.getContext());
  parser.emitError(parser.getNameLoc())
      << "the type '!" << dialect.getNamespace() << "."
      << parser.getFullSymbolSpec() << "' is not supported";
  return {};
}

/// Hands the syntax of an op to the `mhlo` op of the same name.
static ParseResult parseAsHlo(OpAsmParser &parser, OperationState &state) {
  std::optional<RegisteredOperationName> name =
      findOp(state.name.getStringRef(), parser.getContext());
  if (!name)
    return refuse(state.location, state.name.getStringRef());
  state.name = *name;
  return name->getParseAssemblyFn()(parser, state);
}

/// MLIR also asks for a hook where a known op has no pretty syntax.
static std::optional<Dialect::ParseOpHook>
getHookIfUnknown(StringRef name, MLIRContext *context) {
  if (RegisteredOperationName::lookup(name, context))
    return std::nullopt;
  return Dialect::ParseOpHook(parseAsHlo);
}

/// `@mesh = <["x"=1, "y"=2], device_ids=[1, 0]>`
static ParseResult skipMesh(AsmParser &parser) {
  StringAttr mesh;
  std::string axis;
  int64_t number = 0;
  auto skipNumber = [&] { return parser.parseInteger(number); };
  auto skipAxis = [&] {
    return failure(parser.parseString(&axis) || parser.parseEqual() ||
                   skipNumber());
  };
  if (parser.parseSymbolName(mesh) || parser.parseEqual() ||
      parser.parseLess() ||
      parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, skipAxis))
    return failure();
  if (succeeded(parser.parseOptionalComma()) &&
      (parser.parseKeyword("device_ids") || parser.parseEqual() ||
       parser.parseCommaSeparatedList(AsmParser::Delimiter::Square,
                                      skipNumber)))
    return failure();
  return parser.parseGreater();
}

/// `{"x", "y":(1)2, ?}p0`, with a part of an axis and a priority.
static ParseResult skipAxes(AsmParser &parser) {
  auto skipAxis = [&]() -> ParseResult {
    std::string axis;
    int64_t size = 0;
    if (succeeded(parser.parseOptionalQuestion()))
      return success();
    return failure(parser.parseString(&axis) ||
                   (succeeded(parser.parseOptionalColon()) &&
                    (parser.parseLParen() || parser.parseInteger(size) ||
                     parser.parseRParen() || parser.parseInteger(size))));
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Braces, skipAxis))
    return failure();
  StringRef priority;
  (void)parser.parseOptionalKeyword(&priority);
  return success();
}

/// `<@mesh, [{"x"}, {?}], replicated={"y"}>`
static ParseResult skipSharding(AsmParser &parser) {
  StringAttr mesh;
  if (parser.parseLess() || parser.parseSymbolName(mesh) ||
      parser.parseComma() ||
      parser.parseCommaSeparatedList(AsmParser::Delimiter::Square,
                                     [&] { return skipAxes(parser); }))
    return failure();
  for (StringRef role; succeeded(parser.parseOptionalComma());)
    if (parser.parseKeyword(&role) || parser.parseEqual() || skipAxes(parser))
      return failure();
  return parser.parseGreater();
}

/// Whether the op only says on which devices its operand should lie.
static bool isShardingHint(OperationName name) {
  return llvm::is_contained<StringRef>({"reshard", "sharding_constraint"},
                                       name.stripDialect());
}

/// Shardings do not change what a program computes, so none is kept.
static ParseResult parseSdy(OpAsmParser &parser, OperationState &state) {
  if (state.name.stripDialect() == "mesh")
    return failure(skipMesh(parser) ||
                   parser.parseOptionalAttrDict(state.attributes));
  if (!isShardingHint(state.name))
    return refuse(state.location, state.name.getStringRef());
  OpAsmParser::UnresolvedOperand operand;
  return failure(
      parser.parseOperand(operand) || skipSharding(parser) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseColonType(state.types.emplace_back()) ||
      parser.resolveOperand(operand, state.types.back(), state.operands));
}

namespace {
class Spelling : public Dialect {
public:
  using OpParser = ParseResult (*)(OpAsmParser &, OperationState &);

  Spelling(StringRef name, MLIRContext *context, TypeID id, OpParser parseOp)
      : Dialect(name, context, id), parseOp(parseOp) {
    context->loadDialect<mhlo::MhloDialect>();
    allowUnknownOperations();
  }

  std::optional<ParseOpHook> getParseOperationHook(StringRef) const override {
    return ParseOpHook(parseOp);
  }

  Attribute parseAttribute(DialectAsmParser &parser, Type type) const override {
    return getContext()->getLoadedDialect<mhlo::MhloDialect>()->parseAttribute(
        parser, type);
  }

  Type parseType(DialectAsmParser &parser) const override {
    return parseToken(parser, *this);
  }

private:
  OpParser parseOp;
};

struct StablehloDialect : Spelling {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StablehloDialect)
  static StringRef getDialectNamespace() { return "stablehlo"; }
  explicit StablehloDialect(MLIRContext *context)
      : Spelling(getDialectNamespace(), context, resolveTypeID(), parseAsHlo) {}
};

struct SdyDialect : Spelling {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SdyDialect)
  static StringRef getDialectNamespace() { return "sdy"; }
  explicit SdyDialect(MLIRContext *context)
      : Spelling(getDialectNamespace(), context, resolveTypeID(), parseSdy) {}

  Attribute parseAttribute(DialectAsmParser &parser, Type) const override {
    return OpaqueAttr::get(StringAttr::get(getContext(), getNamespace()),
                           parser.getFullSymbolSpec(),
                           NoneType::get(getContext()));
  }
};
} // namespace

void registerSpellings(DialectRegistry &registry) {
  registry.insert<StablehloDialect, SdyDialect>();
}

/// Replaces `op` by the op called `name` that has all the same parts.
static LogicalResult rename(Operation *op, RegisteredOperationName name) {
  auto complain = [&] { return op->emitOpError("has an invalid attribute: "); };
  NamedAttrList attributes(op->getAttrDictionary());
  if (auto properties =
          dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute()))
    for (NamedAttribute property : properties)
      attributes.set(property.getName(), property.getValue());
  if (failed(name.verifyInherentAttrs(attributes, complain)))
    return failure();

  OperationState state(op->getLoc(), name, op->getOperands(),
                       op->getResultTypes(), attributes);
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  op->replaceAllUsesWith(OpBuilder(op).create(state));
  op->erase();
  return success();
}

static LogicalResult dropSharding(Operation *op) {
  if (isShardingHint(op->getName()) &&
      llvm::equal(op->getOperandTypes(), op->getResultTypes()))
    op->replaceAllUsesWith(op->getOperands());
  else if (op->getName().stripDialect() != "mesh" || !op->use_empty())
    return refuse(op->getLoc(), op->getName().getStringRef());
  op->erase();
  return success();
}

static LogicalResult convert(Operation *op) {
  if (isa_and_nonnull<SdyDialect>(op->getDialect()))
    return dropSharding(op);
  if (op->isRegistered() ||
      !isa_and_nonnull<StablehloDialect, chlo::ChloDialect, mhlo::MhloDialect>(
          op->getDialect()))
    return success();
  StringRef name = op->getName().getStringRef();
  if (std::optional<RegisteredOperationName> found =
          findOp(name, op->getContext()))
    return rename(op, *found);
  return refuse(op->getLoc(), name);
}

LogicalResult convertSpellings(Operation *root) {
  return failure(
      root->walk([](Operation *op) { return WalkResult(convert(op)); })
          .wasInterrupted());
}

} // namespace mlir::stablehlo

namespace mlir {

Type mhlo::MhloDialect::parseType(DialectAsmParser &parser) const {
  return stablehlo::parseToken(parser, *this);
}

std::optional<Dialect::ParseOpHook>
mhlo::MhloDialect::getParseOperationHook(StringRef name) const {
  return stablehlo::getHookIfUnknown(name, getContext());
}

std::optional<Dialect::ParseOpHook>
chlo::ChloDialect::getParseOperationHook(StringRef name) const {
  return stablehlo::getHookIfUnknown(name, getContext());
}

} // namespace mlir
