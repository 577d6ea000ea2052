#include "mlir-hlo/Registration.h"

#include "mlir-hlo/Analysis/Reify.h"
#include "mlir-hlo/Bufferize/Passes.h"
#include "mlir-hlo/Decompose/Passes.h"
#include "mlir-hlo/Dialect/chlo/ChloOps.h"
#include "mlir-hlo/Dialect/lmhlo/LhloOps.h"
#include "mlir-hlo/Dialect/mhlo/HloAttrs.h"
#include "mlir-hlo/Dialect/stablehlo/Spellings.h"
#include "mlir-hlo/Emitter/Passes.h"
#include "mlir-hlo/Import/Passes.h"
#include "mlir-hlo/Linalg/Passes.h"
#include "mlir-hlo/Raise/Passes.h"
#include "mlir-hlo/Transforms/Passes.h"
#include "mlir-hlo/Unranked/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace mlir::hlo {

void registerDialects(DialectRegistry &registry) {
  registry.insert<arith::ArithDialect, func::FuncDialect, math::MathDialect,
                  memref::MemRefDialect, scf::SCFDialect, tensor::TensorDialect,
                  vector::VectorDialect>();
  registry.insert<cf::ControlFlowDialect, shape::ShapeDialect>();
  registry.insert<affine::AffineDialect, linalg::LinalgDialect>();
  registry.insert<bufferization::BufferizationDialect>();
  func::registerInlinerExtension(registry);
  registry.insert<chlo::ChloDialect>();
  registry.insert<lmhlo::LmhloDialect>();
  registry.insert<mhlo::MhloDialect>();
  // A quantized type must parse, for the op that has it to refuse it by name.
  registry.insert<quant::QuantDialect>();
  stablehlo::registerSpellings(registry);
  registerReifyInterface(registry);
}

void registerPasses() {
  registerBufferizePasses();
  registerDecomposePasses();
  registerEmitterPasses();
  registerImportPasses();
  registerHloLinalgPasses();
  registerRaisePasses();
  registerHloTransformsPasses();
  registerUnrankedPasses();
  PassPipelineRegistration<>("mhlo-import",
                             "Inlines a program and infers its symbolic shapes",
                             buildImportPipeline);
}

} // namespace mlir::hlo
