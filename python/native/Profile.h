// The native part of `disc.profile`.

#ifndef DISC_PYTHON_NATIVE_PROFILE_H
#define DISC_PYTHON_NATIVE_PROFILE_H

#include <nanobind/nanobind.h>

namespace disc::python {

namespace nb = nanobind;

void bindProfile(nb::module_ &module);

} // namespace disc::python

#endif // DISC_PYTHON_NATIVE_PROFILE_H
