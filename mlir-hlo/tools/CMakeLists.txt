add_executable(mlir-hlo-opt mlir-hlo-opt.cpp)
disc_use_mlir(mlir-hlo-opt)
target_link_libraries(mlir-hlo-opt PRIVATE MlirHlo)
