#include "lib/Sites.h"

#include "support/Error.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

using nlohmann::json;

namespace disc {

static Error invalidSites(std::string_view problem) {
  return Error(DISC_BAD_FORMAT, "the model's sites are invalid: ", problem);
}

static int64_t readNumber(std::string_view word) {
  int64_t value = 0;
  const char *end = word.data() + word.size();
  auto [next, problem] = std::from_chars(word.data(), end, value);
  if (problem != std::errc() || next != end)
    throw invalidSites(concat("'", word, "' is no number"));
  return value;
}

Formula::Formula(const std::string &postfix) {
  std::istringstream words(postfix);
  int64_t depth = 0;
  for (std::string word; words >> word;) {
    bool isOperator = word.size() == 1 && word.find_first_of("+*/<>") == 0;
    if (isOperator)
      steps.push_back({word[0], 0});
    else if (word[0] == 's')
      steps.push_back({'s', readNumber(word.substr(1))});
    else
      steps.push_back({'n', readNumber(word)});
    depth += isOperator ? -1 : 1;
    if (depth < 1)
      throw invalidSites("an operator lacks an operand");
  }
}

static double apply(char kind, double lhs, double rhs) {
  switch (kind) {
  case '+':
    return lhs + rhs;
  case '*':
    return lhs * rhs;
  case '/':
    return rhs == 0 ? 0 : std::floor(lhs / rhs);
  case '<':
    return std::min(lhs, rhs);
  default:
    return std::max(lhs, rhs);
  }
}

double Formula::evaluate(std::span<const int64_t> scalars) const {
  std::vector<double> stack;
  for (auto [kind, value] : steps) {
    if (kind == 's' && static_cast<size_t>(value) >= scalars.size())
      throw invalidSites(concat("a launch has no scalar ", value));
    if (kind == 's' || kind == 'n') {
      stack.push_back(
          static_cast<double>(kind == 's' ? scalars[value] : value));
      continue;
    }
    double rhs = stack.back();
    stack.pop_back();
    stack.back() = apply(kind, stack.back(), rhs);
  }
  return stack.empty() ? 0 : stack.back();
}

std::vector<Site> readSites(std::string_view text) try {
  std::vector<Site> sites;
  if (!text.empty())
    for (const json &site : json::parse(text))
      sites.push_back({site.value("source", ""),
                       Formula(site.value("flops", "")),
                       Formula(site.value("bytes", "")),
                       site.contains("continues"), site.contains("repeats")});
  return sites;
} catch (const json::exception &error) {
  throw invalidSites(error.what());
}

} // namespace disc
