#include "lib/ProfileText.h"

#include "support/Error.h"

#include <iomanip>
#include <nlohmann/json.hpp>
#include <unistd.h>

using nlohmann::json;

namespace disc {

using Cells = std::vector<std::string>;

static std::string formatFixed(double value, int decimals) {
  return concat(std::fixed, std::setprecision(decimals), value);
}

/// Gives a dash for an amount that is nothing, or not known.
static std::string formatAmount(double amount, double unit) {
  return amount > 0 && unit > 0 ? formatFixed(amount / unit, 2) : "-";
}

/// Names come from a program, and must not move a terminal's cursor.
static std::string makePrintable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, '?');
  return text;
}

static Cells formatRow(const disc_profile_row &row, double totalSeconds,
                       bool showsModels) {
  auto runs = static_cast<double>(row.runs);
  return {
      concat(showsModels ? concat(row.model, "/") : "",
             makePrintable(row.name)),
      concat(row.runs),
      formatFixed(row.seconds * 1e6 / runs, 2),
      formatFixed(totalSeconds > 0 ? 100 * row.seconds / totalSeconds : 0, 1),
      formatAmount(row.bytes, runs * 1e3),
      formatAmount(row.bytes, row.seconds * 1e9),
      formatAmount(row.flops, row.seconds * 1e9),
      *row.source ? makePrintable(row.source) : "-"};
}

/// The first and last columns are text, and the others are numbers.
static std::string alignColumns(const std::vector<Cells> &lines) {
  std::vector<int> widths(lines.front().size() - 1);
  for (const Cells &cells : lines)
    for (size_t i = 0; i < widths.size(); ++i)
      widths[i] = std::max(widths[i], static_cast<int>(cells[i].size()));
  std::string text;
  for (const Cells &cells : lines) {
    for (size_t i = 0; i < widths.size(); ++i)
      text += concat(i == 0 ? std::left : std::right, std::setw(widths[i]),
                     cells[i], "  ");
    text += cells.back() + "\n";
  }
  return text;
}

std::string formatTable(const disc_profile_report &report, bool showsModels) {
  std::span rows(report.rows, report.row_count);
  double seconds = 0;
  for (const disc_profile_row &row : rows)
    seconds += row.seconds;
  std::vector<Cells> lines = {{showsModels ? "model/kernel" : "kernel", "runs",
                               "us/run", "%", "kB/run", "GB/s", "GFLOP/s",
                               "source"}};
  for (const disc_profile_row &row : rows)
    lines.push_back(formatRow(row, seconds, showsModels));
  return concat(alignColumns(lines), pluralize(report.call_count, "call"),
                " took ", formatFixed(report.call_seconds * 1e3, 3),
                " ms, and ", "these rows ", formatFixed(seconds * 1e3, 3),
                " ms\n");
}

static json describe(const Profile::Slice &slice) {
  json event = {{"name", concat("model ", slice.model)},
                {"cat", "call"},
                {"ph", "X"},
                {"pid", getpid()},
                {"tid", slice.thread},
                {"ts", slice.start * 1e6},
                {"dur", slice.duration * 1e6}};
  if (slice.row)
    event.update({{"name", slice.row->name},
                  {"cat", "kernel"},
                  {"args",
                   {{"source", slice.row->source},
                    {"flops", slice.flops},
                    {"bytes", slice.bytes}}}});
  return event;
}

std::string formatTrace(std::span<const Profile::Slice> slices,
                        size_t droppedCount) {
  // One event at a time, since a tree of them all would be ten times the text.
  std::string text = concat(R"({"displayTimeUnit":"ns","droppedEvents":)",
                            droppedCount, R"(,"traceEvents":[)");
  for (const Profile::Slice &slice : slices) {
    text += &slice == slices.data() ? "\n" : ",\n";
    text += describe(slice).dump(/*indent=*/-1, ' ', /*ensure_ascii=*/true,
                                 json::error_handler_t::replace);
  }
  return text + "\n]}\n";
}

} // namespace disc
