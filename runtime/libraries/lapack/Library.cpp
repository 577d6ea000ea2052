#include "libraries/lapack/Functions.h"

using namespace disc::library;

const disc_library *disc_get_library() {
  static constexpr disc_library_function kFunctions[] = {
      {"cholesky", run<cholesky>},
      {"gees", run<gees>},
      {"geev", run<geev>},
      {"gehrd", run<gehrd>},
      {"geqrf", run<geqrf>},
      {"gesdd", run<gesdd>},
      {"gesvdj", run<gesvdj>},
      {"getrf", run<getrf>},
      {"gtsv", run<gtsv>},
      {"gtsv2", run<gtsv2>},
      {"orgqr", run<orgqr>},
      {"pivots_to_permutation", run<pivotsToPermutation>},
      {"potrf", run<potrf>},
      {"syevd", run<syevd>},
      {"sytrd", run<sytrd>},
      {"trsm", run<trsm>}};
  static constexpr disc_library kLibrary = makeLibrary(kFunctions);
  return &kLibrary;
}
