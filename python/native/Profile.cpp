#include "Profile.h"

#include "support/Handles.h"

#include <span>

namespace disc::python {
namespace {
/// Runs from its construction until it is first asked for something.
struct Profile {
  Handle<disc_profile> handle = startProfile();
};
} // namespace

/// Names from a program need not be UTF-8.
static nb::object decode(const char *text) {
  return nb::bytes(text).attr("decode")("utf-8", "backslashreplace");
}

static nb::list listRows(const Profile &profile) {
  const disc_profile_report &report = stopProfile(*profile.handle);
  nb::list list;
  for (const disc_profile_row &row : std::span(report.rows, report.row_count))
    list.append(nb::make_tuple(row.model, decode(row.name), decode(row.source),
                               row.runs, row.seconds, row.flops, row.bytes));
  return list;
}

void bindProfile(nb::module_ &module) {
  nb::class_<Profile>(module, "Profile")
      .def(nb::init<>())
      .def("stop", [](const Profile &self) { stopProfile(*self.handle); })
      .def("rows", listRows)
      .def("table",
           [](const Profile &self) {
             return decode(stopProfile(*self.handle).table);
           })
      .def("trace", [](const Profile &self) { return getTrace(*self.handle); });
}

} // namespace disc::python
