!f = tensor<?x?xf32>
!i = tensor<?x?xi32>
!u = tensor<?x?xui32>
!b = tensor<?x?xi1>

func.func @main(%x: !f, %y: !f, %i: !i, %u: !u, %low: tensor<f32>)
    -> (!f, !f, !f, !i, !u, !b, !f) {
  %tanh = mhlo.tanh %x : !f
  %erf = mhlo.erf %y : !f
  %smooth = mhlo.atan2 %tanh, %erf : !f
  %less = mhlo.compare LT, %x, %y : (!f, !f) -> !b
  %root = mhlo.sqrt %x : !f
  %asinh = mhlo.asinh %y : !f
  %chosen = mhlo.select %less, %root, %asinh : !b, !f
  %clamped = mhlo.clamp %low, %x, %y : (tensor<f32>, !f, !f) -> !f

  // Some divisors are 0, and some exponents negative.
  %j = mhlo.convert %y : (!f) -> !i
  %power = mhlo.power %i, %j : !i
  %quotient = mhlo.divide %power, %j : !i
  %v = mhlo.bitcast_convert %i : (!i) -> !u
  %zeros = mhlo.count_leading_zeros %v : !u
  %rest = mhlo.remainder %u, %zeros : !u
  %above = mhlo.compare GT, %u, %v : (!u, !u) -> !b
  %either = mhlo.add %above, %less : !b
  %large = mhlo.convert %u : (!u) -> !f
  return %smooth, %chosen, %clamped, %quotient, %rest, %either, %large
      : !f, !f, !f, !i, !u, !b, !f
}
