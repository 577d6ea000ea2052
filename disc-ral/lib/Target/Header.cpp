#include "Header.h"

#include "disc-ral/Dialect/RalOps.h"
#include "disc/abi/linked.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::disc_ral {

/// {0} is the model's name, and {1} its symbol.
constexpr const char *kHeader =
    R"(// The model {0}, from disc-compile. Link its object file and disc_runtime.
//
{2}
#ifndef DISC_MODEL_{0}_H
#define DISC_MODEL_{0}_H

#include <disc/runtime.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {{
#endif

/// For `disc_artifact_load_linked`.
extern const disc_linked_model {1};

/// Is `disc_context_create` for this model. `options` may be NULL if it has no
/// weights. Release the result with `disc_context_release`.
static inline disc_status {0}_create_context(
    const disc_context_options *options, disc_context **context) {{
  disc_artifact *artifact = NULL;
  disc_status status = disc_artifact_load_linked(&{1}, &artifact);
  if (status == DISC_OK)
    status = disc_context_create(artifact, options, context);
  disc_artifact_release(artifact);
  return status;
}

/// Is `disc_context_call` for row-major inputs in host memory, each followed by
/// its dynamic extents. Release the `owner` of each output.
{3}
#ifdef __cplusplus
}
#endif

#endif // DISC_MODEL_{0}_H
)";

/// Gives a C string literal. It is also safe in a comment: it is one line of
/// ASCII, with no trigraph, and neither opens nor closes one.
static std::string quote(StringRef text) {
  std::string literal = "\"";
  for (unsigned char c : text)
    if (llvm::isPrint(c) && !StringRef("\"\\?*").contains(c))
      literal += c;
    else
      literal += llvm::formatv("\\{0}{1}{2}", c >> 6, (c >> 3) & 7, c & 7);
  return literal + '"';
}

/// Gives such as DISC_F32 or DISC_COMPLEX_F64.
static std::string getEnumerator(Type element) {
  if (auto complex = dyn_cast<ComplexType>(element))
    return "DISC_COMPLEX_F" +
           std::to_string(complex.getElementType().getIntOrFloatBitWidth());
  return "DISC_" + StringRef(llvm::formatv("{0}", element).str()).upper();
}

/// A float that C lacks is given as its bits, and a complex number as a pair.
static std::string getCType(Type element) {
  if (auto complex = dyn_cast<ComplexType>(element))
    return getCType(complex.getElementType());
  if (element.isF32())
    return "float";
  if (element.isF64())
    return "double";
  if (element.isInteger(1))
    return "bool";
  return llvm::formatv("{0}int{1}_t", element.isSignlessInteger() ? "" : "u",
                       8 * getElementBytes(element));
}

/// Gives such as `DISC_F32 [?, 384]`.
static std::string describe(ShapedType type) {
  std::string element = getEnumerator(type.getElementType());
  if (!type.hasRank())
    return element + " of any rank";
  auto extents = llvm::map_to_vector(type.getShape(), [](int64_t extent) {
    return ShapedType::isDynamic(extent) ? "?" : std::to_string(extent);
  });
  return element + " [" + llvm::join(extents, ", ") + "]";
}

static std::string describe(const Artifact &artifact) {
  std::string text;
  auto list = [&](StringRef kind, ArrayRef<Signature::Tensor> tensors) {
    for (auto [index, tensor] : llvm::enumerate(tensors))
      text += llvm::formatv("//   {0} {1}{2}: {3}\n", kind, index,
                            tensor.name.empty() ? "" : " " + quote(tensor.name),
                            describe(tensor.type));
  };
  list("input", artifact.signature.inputs);
  list("weight", artifact.signature.weights);
  list("output", artifact.signature.outputs);
  for (const CompiledTarget &target : artifact.targets)
    text += "//   target " + quote(target.device + ":" + target.architecture) +
            "\n";
  return text;
}

namespace {

/// The text of NAME_call, as it grows. Its parameters are named by position,
/// since a name from the program could be a keyword or a macro.
class CallFunction {
public:
  void addInput(ShapedType type);
  std::string finish(StringRef model, size_t outputCount);

private:
  /// Gives the `rank` and `dims` of the input's `disc_tensor`.
  std::string addShape(ShapedType type, const std::string &input);

  /// Each is one line.
  std::vector<std::string> parameters = {"disc_context *context"};
  std::string locals;
  /// Each initializes a `disc_tensor`.
  std::vector<std::string> inputs;
};

} // namespace

void CallFunction::addInput(ShapedType type) {
  std::string input = "input" + std::to_string(inputs.size());
  Type element = type.getElementType();
  bool isByValue =
      type.hasRank() && type.getRank() == 0 && !isa<ComplexType>(element);
  parameters.push_back(llvm::formatv(isByValue ? "{0} {1}" : "const {0} *{1}",
                                     getCType(element), input));
  // A cast that only dropped `const` would draw a warning.
  std::string data = (isByValue ? "&" : "(void *)(uintptr_t)") + input;
  inputs.push_back(llvm::formatv("{{{0}, {1}, {2}, NULL, NULL}",
                                 getEnumerator(element), addShape(type, input),
                                 data));
}

std::string CallFunction::addShape(ShapedType type, const std::string &input) {
  if (!type.hasRank()) {
    parameters.back() +=
        llvm::formatv(", size_t {0}_rank, const int64_t *{0}_dims", input);
    return llvm::formatv("{0}_rank, {0}_dims", input);
  }
  if (type.getRank() == 0)
    return "0, NULL";
  SmallVector<std::string> extents;
  for (auto [axis, extent] : llvm::enumerate(type.getShape())) {
    if (ShapedType::isStatic(extent)) {
      extents.push_back(std::to_string(extent));
      continue;
    }
    extents.push_back(llvm::formatv("{0}_dim{1}", input, axis));
    parameters.back() += ", int64_t " + extents.back();
  }
  locals += llvm::formatv("  const int64_t {0}_dims[] = {{{1}};\n", input,
                          llvm::join(extents, ", "));
  return llvm::formatv("{0}, {1}_dims", type.getRank(), input);
}

std::string CallFunction::finish(StringRef model, size_t outputCount) {
  // C has no empty arrays.
  if (!inputs.empty())
    locals += llvm::formatv("  const disc_tensor inputs[] = {{\n      {0}};\n",
                            llvm::join(inputs, ",\n      "));
  if (outputCount != 0)
    parameters.push_back(
        llvm::formatv("disc_tensor outputs[{0}]", outputCount));
  return llvm::formatv(
      "static inline disc_status {0}_call(\n    {1}) {{\n{2}"
      "  return disc_context_call(context, {3}, {4}, {5}, {6});\n}\n",
      model, llvm::join(parameters, ",\n    "), locals,
      inputs.empty() ? "NULL" : "inputs", inputs.size(),
      outputCount == 0 ? "NULL" : "outputs", outputCount);
}

void printHeader(raw_ostream &os, const Artifact &artifact, StringRef model) {
  CallFunction call;
  for (const Signature::Tensor &input : artifact.signature.inputs)
    call.addInput(input.type);
  os << llvm::formatv(kHeader, model, model.str() + DISC_LINKED_SYMBOL_SUFFIX,
                      describe(artifact),
                      call.finish(model, artifact.signature.outputs.size()));
}

} // namespace mlir::disc_ral
