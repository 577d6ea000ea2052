// RUN: disc-opt %s --split-input-file --verify-diagnostics --disc-ral-inject-execution-context=entry-func-name=model | FileCheck %s

// Every return sends the results.
// CHECK-LABEL: func @model
// CHECK-SAME: (%[[CONTEXT:.*]]: !disc_ral.context) attributes {disc_ral.entry}
// CHECK-NEXT: %[[X:.*]] = disc_ral.recv_input %[[CONTEXT]][0] : memref<?xf32>
// CHECK-NEXT: %[[Y:.*]] = disc_ral.recv_input %[[CONTEXT]][1] : memref<?xf32>
// CHECK-NEXT: disc_ral.recv_input %[[CONTEXT]][2] : memref<i1>
// CHECK:      disc_ral.send_output %[[CONTEXT]][0], %[[X]]
// CHECK-NEXT: disc_ral.send_output %[[CONTEXT]][1], %[[Y]]
// CHECK-NEXT: return{{$}}
// CHECK:      disc_ral.send_output %[[CONTEXT]][0], %[[Y]]
// CHECK-NEXT: disc_ral.send_output %[[CONTEXT]][1], %[[X]]
// CHECK-NEXT: return{{$}}
func.func @model(%x: memref<?xf32>, %y: memref<?xf32>, %flag: memref<i1>) -> (memref<?xf32>, memref<?xf32>) {
  %keep = memref.load %flag[] : memref<i1>
  cf.cond_br %keep, ^kept, ^swapped
^kept:
  return %x, %y : memref<?xf32>, memref<?xf32>
^swapped:
  return %y, %x : memref<?xf32>, memref<?xf32>
}

// -----

// CHECK-LABEL: func @model
// CHECK-SAME: (%[[CONTEXT:.*]]: !disc_ral.context)
// CHECK: call @outer(%[[CONTEXT]], %{{.*}})
func.func @model(%x: memref<f32>) {
  call @outer(%x) : (memref<f32>) -> ()
  return
}
// CHECK: func private @outer(%[[CONTEXT:.*]]: !disc_ral.context, %{{.*}}: memref<f32>)
// CHECK-NEXT: call @recursive(%[[CONTEXT]])
// CHECK-NEXT: call @external()
func.func private @outer(%x: memref<f32>) {
  call @recursive() : () -> ()
  call @external() : () -> ()
  return
}
// CHECK: func private @recursive(%[[CONTEXT:.*]]: !disc_ral.context)
// CHECK-NEXT: call @recursive(%[[CONTEXT]])
func.func private @recursive() {
  call @recursive() : () -> ()
  return
}
// CHECK: func @other_caller(%[[CONTEXT:.*]]: !disc_ral.context)
// CHECK-NEXT: call @recursive(%[[CONTEXT]])
func.func @other_caller() {
  call @recursive() : () -> ()
  return
}
// CHECK: func @unrelated()
func.func @unrelated() {
  return
}
// CHECK: func private @external()
func.func private @external()

// -----

// CHECK-LABEL: func @model
// CHECK-NEXT: disc_ral.recv_weight %{{.*}}[3] : memref<4xf32>
// CHECK-NEXT: disc_ral.recv_input %{{.*}}[0] : memref<?xf32>
func.func @model(%w: memref<4xf32> {mhlo.prepared = 3}, %x: memref<?xf32>) {
  return
}
// CHECK: func @prepare(%[[CONTEXT:.*]]: !disc_ral.context) attributes {disc_ral.initializer}
// CHECK-NEXT: %[[W:.*]] = disc_ral.recv_input %[[CONTEXT]][0]
// CHECK-NEXT: disc_ral.send_output %[[CONTEXT]][0], %[[W]]
func.func @prepare(%w: memref<4xf32>) -> memref<4xf32> attributes {mhlo.initializer} {
  return %w : memref<4xf32>
}

// -----

// expected-error @+1 {{there is no entry function named 'model'}}
module {
  func.func @main() {
    return
  }
}

// -----

// expected-error @+1 {{the entry function has no body}}
func.func private @model()

// -----

// expected-error @+1 {{the entry function already has a context}}
func.func @model(%context: !disc_ral.context) {
  return
}

// -----

func.func @model() {
  // expected-error @+1 {{an entry function cannot be called}}
  call @model() : () -> ()
  return
}

// -----

// expected-error @+1 {{argument 0 is still a weight}}
func.func @model(%w: memref<4xf32> {mhlo.weight = "w"}) {
  return
}
