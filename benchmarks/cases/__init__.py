"""The workloads. To add one, subclass `Case` and list it here."""

from benchmarks.cases import fusions, minilm

CASES = {
    case.name: case
    for case in (
        minilm.MiniLM(),
        fusions.Softmax(),
        fusions.ResidualLayerNorm(),
        fusions.DenseGelu(),
        fusions.ColumnMoments(),
        fusions.BatchedMatmul(),
    )
}
