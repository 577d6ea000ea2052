#include "Kernel.h"

#include "disc/abi/gpu.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::disc_gpu {

static Block &createFunction(FusionCode &code, StringRef suffix) {
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(code.fusion.getLoc(), code.kernels);
  SmallVector<Type> types = code.getBufferTypes();
  types.append(code.fusion.getSymbols().size(), builder.getIndexType());
  auto function = gpu::GPUFuncOp::create(builder, code.name + suffix.str(),
                                         builder.getFunctionType(types, {}));
  function->setAttr(gpu::GPUDialect::getKernelFuncAttrName(),
                    builder.getUnitAttr());
  function.setKnownBlockSizeAttr(
      builder.getDenseI32ArrayAttr({kThreads, 1, 1}));
  return function.front();
}

Kernel::Kernel(FusionCode &code, StringRef suffix)
    : KernelBuilder(code, createFunction(code, suffix)), code(code),
      thread(indices.bindIndex(
          gpu::ThreadIdOp::create(builder, gpu::Dimension::x), kThreads)),
      freeSharedBytes(code.device.sharedBytes) {}

Kernel::~Kernel() {
  if (!isLaunched)
    entry.getParentOp()->erase();
}

void Kernel::launch(ArrayRef<Expr> space,
                    function_ref<void(ArrayRef<Expr>)> body) {
  Expr items = indices.simplify(hlo::product(space));
  if (items == 0)
    return;
  Expr first = indices.bindNonNegative(
      gpu::BlockIdOp::create(builder, gpu::Dimension::x));
  auto run = [&](const Expr &item) { body(nameCoordinates(item, space)); };
  if (indices.getFacts().isAtMost(items, code.device.maxWorkgroups))
    run(nameIndex(first, items));
  else
    forEach(first, items, run, code.device.maxWorkgroups);
  gpu::ReturnOp::create(builder);

  // A schedule may have given a buffer another element type.
  auto function = cast<gpu::GPUFuncOp>(entry.getParentOp());
  function.setFunctionType(builder.getFunctionType(
      TypeRange(entry.getArguments())
          .drop_back(function.getNumWorkgroupAttributions()),
      {}));
  code.addLaunch(function.getNameAttr(), items, rounds);
  isLaunched = true;
}

void Kernel::launchThreads(const Expr &count, Body body) {
  launch(ceilDiv(count, kThreads), [&](ArrayRef<Expr> item) {
    Expr number = item[0] * kThreads + thread;
    ifLess(number, count, [&] { body(nameIndex(number, count)); });
  });
}

int64_t getSharedBytes(Type element) {
  return getFlatBufferType(getExactType({}, element)).getElementTypeBitWidth() /
         8;
}

Array Kernel::allocateShared(ArrayRef<Expr> shape, Type element) {
  RankedTensorType type = getExactType(shape, element);
  auto memory = MemRefType::get(
      type.getNumElements(), getFlatBufferType(type).getElementType(),
      MemRefLayoutAttrInterface(),
      builder.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup));
  freeSharedBytes -=
      llvm::alignToPowerOf2(type.getNumElements() * getSharedBytes(element),
                            DISC_GPU_BUFFER_ALIGNMENT);
  return {cast<gpu::GPUFuncOp>(entry.getParentOp())
              .addWorkgroupAttribution(memory, builder.getLoc()),
          type};
}

void Kernel::barrier() { gpu::BarrierOp::create(builder); }

Values Kernel::ifInside(ArrayRef<std::pair<Expr, Expr>> pairs,
                        ValueRange otherwise, function_ref<Values()> then) {
  Value all = arith::ConstantOp::create(builder, builder.getBoolAttr(true));
  for (const auto &[index, extent] : pairs)
    all = builder.createOrFold<arith::AndIOp>(indices.emitLess(index, extent),
                                              all);
  return ifElse(all, otherwise.getTypes(), then,
                [&] { return Values(otherwise); });
}

Value Kernel::getMask(const Expr &first, const Expr &end) {
  if (isMultiple(end, indices.getLaneCount()))
    return {};
  return indices.splat(indices.emitLess(first + indices.getLane(), end));
}

} // namespace mlir::disc_gpu
