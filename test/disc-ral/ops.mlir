// RUN: disc-opt %s --split-input-file --verify-diagnostics --verify-roundtrip | FileCheck %s

// CHECK-LABEL: func @all
// CHECK-SAME: (%[[CONTEXT:.*]]: !disc_ral.context, %[[N:.*]]: index, %[[OK:.*]]: i1)
func.func @all(%context: !disc_ral.context, %n: index, %ok: i1) {
  // CHECK: %[[X:.*]] = disc_ral.recv_input %[[CONTEXT]][0] : memref<?xf32>
  %x = disc_ral.recv_input %context[0] : memref<?xf32>
  // CHECK: disc_ral.recv_weight %[[CONTEXT]][1] : memref<4xf32>
  %w = disc_ral.recv_weight %context[1] : memref<4xf32>
  // CHECK: disc_ral.recv_constant %[[CONTEXT]][2] : memref<4xf32>
  %c = disc_ral.recv_constant %context[2] : memref<4xf32>
  // CHECK: disc_ral.check %[[CONTEXT]], %[[OK]], "has {0}" [%[[N]]]
  disc_ral.check %context, %ok, "has {0}" [%n]
  // CHECK: %[[Y:.*]] = disc_ral.alloc %[[CONTEXT]](%[[N]]) output 0 : memref<?xf32>
  %y = disc_ral.alloc %context(%n) output 0 : memref<?xf32>
  // CHECK: %[[H:.*]] = disc_ral.alloc %[[CONTEXT]](%[[N]]) : memref<?xf32, #disc_ral.host>
  %h = disc_ral.alloc %context(%n) : memref<?xf32, #disc_ral.host>
  // CHECK: disc_ral.copy %[[CONTEXT]], %[[X]], %[[H]]
  disc_ral.copy %context, %x, %h : memref<?xf32> to memref<?xf32, #disc_ral.host>
  // CHECK: disc_ral.launch %[[CONTEXT]], @kernels::@k grid(%[[N]], %[[N]]) block(%[[N]]) scratch(%[[N]]) buffers(%[[Y]] : memref<?xf32>) scalars(%[[N]]) inputs(1)
  disc_ral.launch %context, @kernels::@k grid(%n, %n) block(%n) scratch(%n) buffers(%y : memref<?xf32>) scalars(%n) inputs(1)
  // CHECK: disc_ral.dealloc %[[CONTEXT]], %[[H]]
  disc_ral.dealloc %context, %h : memref<?xf32, #disc_ral.host>
  // CHECK: disc_ral.send_output %[[CONTEXT]][0], %[[Y]] : memref<?xf32>
  disc_ral.send_output %context[0], %y : memref<?xf32>
  return
}

// -----

func.func @sizes(%context: !disc_ral.context) {
  // expected-error @+1 {{has 0 sizes, but its type has 1 dynamic extents}}
  %y = disc_ral.alloc %context() : memref<?xf32>
  return
}

// -----

func.func @host_output(%context: !disc_ral.context) {
  // expected-error @+1 {{of an output must be in device memory}}
  %y = disc_ral.alloc %context() output 0 : memref<f32, #disc_ral.host>
  return
}

// -----

func.func @grid(%context: !disc_ral.context, %n: index) {
  // expected-error @+1 {{needs 1 to 3 extents in its grid and its block, but has 4}}
  disc_ral.launch %context, @kernels::@k grid(%n, %n, %n, %n) block(%n) scratch(%n)
  return
}

// -----

func.func @kernel(%context: !disc_ral.context, %n: index) {
  // expected-error @+1 {{must name a kernel in @kernels}}
  disc_ral.launch %context, @k grid(%n) block(%n) scratch(%n)
  return
}

// -----

func.func @host_buffer(%context: !disc_ral.context, %n: index, %h: memref<f32, #disc_ral.host>) {
  // expected-error @+1 {{cannot take a buffer in host memory}}
  disc_ral.launch %context, @kernels::@k grid(%n) block(%n) scratch(%n) buffers(%h : memref<f32, #disc_ral.host>)
  return
}

// -----

func.func @too_many_inputs(%context: !disc_ral.context, %n: index, %x: memref<f32>) {
  // expected-error @+1 {{has more inputs than buffers}}
  disc_ral.launch %context, @kernels::@k grid(%n) block(%n) scratch(%n) buffers(%x : memref<f32>) inputs(2)
  return
}

// -----

func.func @call_on_the_device(%context: !disc_ral.context, %y: memref<3xf32>) {
  // expected-error @+1 {{can only take buffers in host memory}}
  disc_ral.call %context, <"some", "call", {}> ins() outs(%y : memref<3xf32>)
  return
}
