// The kinds of flag, and how their text is read. Only main.cpp includes this, since CLI11 is slow to compile.
#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>
#include <limits>
#include <ranges>

namespace throng::cli {

template <typename T>
using Choices = std::vector<std::pair<std::string, T>>;

/// `parse` is given the option's text, and returns whether it understood it.
inline CLI::Option* add_parsed(CLI::App* app, const std::string& flag, const std::string& form, const std::string& help,
                               const std::function<bool(std::string_view)>& parse) {
  const auto take = [=](const std::string& text) {
    if (!parse(text)) throw CLI::ValidationError(fmt::format("{} takes {}, not \"{}\"", flag, form, text));
  };
  return app->add_option_function<std::string>(flag, take, help)->type_name(form);
}

inline void add_repeated(CLI::App* app, const std::string& flag, const std::string& form, const std::string& help,
                         const std::function<bool(std::string_view)>& parse) {
  add_parsed(app, flag, form, help, parse)->trigger_on_parse();
}

template <typename T, typename Target>
void add_choice(CLI::App* app, const std::string& flag, Target& target, const Choices<T>& choices,
                const std::string& help) {
  std::string form;
  for (const auto& choice : choices) form += (form.empty() ? "" : "|") + choice.first;
  add_parsed(app, flag, form, help, [&target, choices](std::string_view text) {
    const auto found = std::ranges::find(choices, text, &std::pair<std::string, T>::first);
    if (found != choices.end()) target = found->second;
    return found != choices.end();
  });
}

/// Stricter than CLI11, which reads 010 as eight and takes "nan". A whole number too large for its type becomes the
/// largest, so that the limit which it passes is what gets reported.
template <typename T>
bool parse_number(std::string_view text, T& value) {
  const char* end = text.data() + text.size();
  const auto [stop, status] = std::from_chars(text.data(), end, value);
  if (std::is_integral_v<T> && status == std::errc::result_out_of_range) {
    value = std::numeric_limits<T>::max();
    return stop == end;
  }
  return status == std::errc{} && stop == end && std::isfinite(static_cast<double>(value));
}

template <typename T>
bool parse_number(std::string_view text, std::optional<T>& value) {
  return parse_number(text, value.emplace());
}

template <typename T>
CLI::Option* add_number(CLI::App* app, const std::string& flag, T& target, const std::string& unit,
                        const std::string& help) {
  return add_parsed(app, flag, unit, help, [&target](std::string_view text) { return parse_number(text, target); });
}

inline void add_text(CLI::App* app, const std::string& flag, std::optional<std::string>& target,
                     const std::string& form, const std::string& help) {
  add_parsed(app, flag, form, help, [&target](std::string_view text) { return target = text, true; });
}

inline void add_patterns(CLI::App* app, const std::string& flag, std::vector<std::string>& patterns,
                         const std::string& help) {
  add_repeated(app, flag, "A,B", help, [&patterns](std::string_view text) {
    for (const auto part : std::views::split(text, ',')) {
      std::string pattern(part.begin(), part.end());
      pattern.erase(0, pattern.find_first_not_of(' '));
      if (!pattern.empty()) patterns.push_back(pattern);
    }
    return !patterns.empty();
  });
}

}  // namespace throng::cli
