"""Constants that sink into control flow."""

import numpy as np

PROGRAM = """
!v = tensor<?xi32>
!i = tensor<i32>
func.func @main(%x: !v, %n: !i) -> (!v, !i, !i) {
  %one = mhlo.constant dense<1> : !i
  %three = mhlo.constant dense<3> : !i
  %sorted = "mhlo.sort"(%x) <{dimension = 0, is_stable = true}> ({
  ^bb0(%a: !i, %b: !i):
    %p = mhlo.remainder %a, %three : !i
    %q = mhlo.remainder %b, %three : !i
    %less = mhlo.compare LT, %p, %q : (!i, !i) -> tensor<i1>
    mhlo.return %less : tensor<i1>
  }) : (!v) -> !v
  %loop:2 = mhlo.while(%i = %one, %total = %one) : !i, !i
  cond {
    %more = mhlo.compare LT, %i, %n : (!i, !i) -> tensor<i1>
    mhlo.return %more : tensor<i1>
  } do {
    %late = mhlo.compare GT, %i, %three : (!i, !i) -> tensor<i1>
    %step = "mhlo.if"(%late) ({ mhlo.return %three : !i }, { mhlo.return %i : !i })
        : (tensor<i1>) -> !i
    %next = mhlo.add %i, %one : !i
    %sum = mhlo.add %total, %step : !i
    mhlo.return %next, %sum : !i, !i
  }
  %chosen = "mhlo.case"(%n) ({ mhlo.return %one : !i }, { mhlo.return %three : !i }) : (!i) -> !i
  return %sorted, %loop#1, %chosen : !v, !i, !i
}"""


def test_all_four_ops(same_after):
    calls = [(np.arange(n, dtype=np.int32), np.array(n, np.int32)) for n in (0, 1, 8)]
    same_after(PROGRAM, ["--mhlo-sink-constants-to-control-flow"], calls)
