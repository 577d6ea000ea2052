// RUN: mlir-hlo-opt %s --split-input-file --verify-diagnostics --lhlo-legalize-to-hlo

func.func @unwritten(%out: memref<4xf32>) {
  %t = memref.alloc() : memref<4xf32>
  // expected-error @+1 {{reads a buffer that nothing has written}}
  lmhlo.tanh ins(%t : memref<4xf32>) outs(%out : memref<4xf32>)
  return
}

// -----

func.func @freed(%x: memref<4xf32>) -> memref<4xf32> {
  %t = bufferization.clone %x : memref<4xf32> to memref<4xf32>
  // expected-note @+1 {{here}}
  memref.dealloc %t : memref<4xf32>
  // expected-error @+1 {{uses a buffer that was freed}}
  return %t : memref<4xf32>
}

// -----

!v = memref<4xf32>
func.func @either(%a: !v, %b: !v, %flag: i1) {
  %one = scf.if %flag -> !v {
    scf.yield %a : !v
  } else {
    scf.yield %b : !v
  }
  // expected-note @+1 {{by this write}}
  lmhlo.tanh ins(%one : !v) outs(%one : !v)
  // expected-error @+1 {{may have been written under another name}}
  return
}

// -----

// From the second iteration on, the two are one buffer.
!v = memref<4xf32>
func.func @aliased_later(%x: !v, %n: index) -> !v {
  %c1 = arith.constant 1 : index
  %a = bufferization.clone %x : !v to !v
  %b = bufferization.clone %x : !v to !v
  %r:2 = scf.for %i = %c1 to %n step %c1 iter_args(%p = %a, %q = %b) -> (!v, !v) {
    // expected-note @+1 {{by this write}}
    lmhlo.tanh ins(%x : !v) outs(%p : !v)
    %next = memref.alloc() : !v
    // expected-error @+1 {{may have been written under another name}}
    lmhlo.negate ins(%q : !v) outs(%next : !v)
    scf.yield %next, %next : !v, !v
  }
  return %r#0 : !v
}

// -----

!repeated = memref<4xf32, strided<[0]>>
func.func @overlap(%x: memref<4xf32>, %out: memref<f32>) {
  %view = memref.reinterpret_cast %out to offset: [0], sizes: [4], strides: [0]
      : memref<f32> to !repeated
  // expected-error @+1 {{writes to a view whose elements may overlap}}
  memref.copy %x, %view : memref<4xf32> to !repeated
  return
}

// -----

memref.global @state : memref<4xf32> = dense<0.0>
func.func @global(%x: memref<4xf32>) {
  %state = memref.get_global @state : memref<4xf32>
  // expected-error @+1 {{a model keeps no state between calls}}
  memref.copy %x, %state : memref<4xf32> to memref<4xf32>
  return
}

// -----

func.func @address(%x: memref<4xf32>) -> index {
  // expected-error @+1 {{may not depend on the address of a buffer}}
  %p = memref.extract_aligned_pointer_as_index %x : memref<4xf32> -> index
  return %p : index
}

// -----

func.func @strides(%x: memref<4xf32, strided<[?]>>) -> memref<2x2xf32> {
  // expected-error @+1 {{depends on the strides of a buffer whose layout is not row-major}}
  %y = memref.reinterpret_cast %x to offset: [0], sizes: [2, 2], strides: [2, 1]
      : memref<4xf32, strided<[?]>> to memref<2x2xf32>
  return %y : memref<2x2xf32>
}

// -----

// expected-error @+1 {{has a buffer of the type 'memref<*xf32>'}}
func.func @unranked(%x: memref<*xf32>) {
  return
}

// -----

func.func @foreign(%x: memref<4xf32>, %y: memref<4xf32>) {
  // expected-error @+1 {{is not supported on buffers}}
  linalg.copy ins(%x : memref<4xf32>) outs(%y : memref<4xf32>)
  return
}

// -----

func.func @parallel(%x: memref<f32>, %value: f32, %n: index) {
  // expected-error @+1 {{has a region that writes to a buffer}}
  scf.forall (%i) in (%n) {
    memref.store %value, %x[] : memref<f32>
  }
  return
}

// -----

func.func @recursive(%x: memref<f32>) {
  // expected-error @+1 {{the function 'recursive' is recursive}}
  call @recursive(%x) : (memref<f32>) -> ()
  return
}

// -----

// expected-error @+1 {{has buffers and several blocks}}
func.func @blocks(%x: memref<f32>) {
  cf.br ^next
^next:
  return
}

// -----

!any = memref<2xf32, strided<[?]>>
func.func @overlap_on_one_path(%x: memref<2xf32>, %y: !any, %which: i1) {
  %c0 = arith.constant 0 : index
  %repeated = memref.reinterpret_cast %x to offset: [0], sizes: [2], strides: [%c0]
      : memref<2xf32> to !any
  %either = arith.select %which, %repeated, %y : !any
  // expected-error @+1 {{writes to a view whose elements may overlap}}
  lmhlo.negate ins(%either : !any) outs(%either : !any)
  return
}

// -----

!windows = memref<3x2xf32, strided<[1, 1]>>
func.func @overlapping_windows(%x: memref<3x2xf32>, %out: memref<4xf32>) {
  %view = memref.reinterpret_cast %out to offset: [0], sizes: [3, 2], strides: [1, 1]
      : memref<4xf32> to !windows
  // expected-error @+1 {{writes to a view whose elements may overlap}}
  memref.copy %x, %view : memref<3x2xf32> to !windows
  return
}

// -----

memref.global @state : memref<f32> = dense<0.0>
func.func @global_on_one_path(%x: memref<f32>, %which: i1) {
  %either = scf.if %which -> memref<f32> {
    %state = memref.get_global @state : memref<f32>
    scf.yield %state : memref<f32>
  } else {
    %new = memref.alloc() : memref<f32>
    scf.yield %new : memref<f32>
  }
  // expected-error @+1 {{a model keeps no state between calls}}
  memref.copy %x, %either : memref<f32> to memref<f32>
  return
}
