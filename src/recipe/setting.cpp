#include "throng/detail/setting.hpp"

#include <utf8.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/names.hpp"
#include "edit/patterns.hpp"

namespace throng::detail {
namespace {

constexpr size_t max_depth = 16;
constexpr size_t max_values = 500'000;  // Each takes a hundred times the memory of its text.
constexpr size_t max_path_length = 200;

/// The parser skips comments, but takes no comma before a closing bracket. Blanking those moves nothing else.
std::string without_trailing_commas(std::string text) {
  const auto skip_past = [&](std::string_view end, size_t from) {
    return std::min(text.find(end, from), text.size()) + end.size() - 1;
  };
  size_t last = std::string::npos;  // The latest character that means something.
  bool trailing = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (text.compare(i, 2, "//") == 0) {
      i = skip_past("\n", i);
    } else if (text.compare(i, 2, "/*") == 0) {
      i = skip_past("*/", i + 2);
    } else if (std::string_view(" \t\r\n").find(letter) == std::string_view::npos) {
      if (trailing && (letter == ']' || letter == '}')) text[last] = ' ';
      trailing = letter == ',' && last < text.size() && text[last] != '[' && text[last] != '{';
      last = i;
      if (letter != '"') continue;
      for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
    }
  }
  return text;
}

}  // namespace

/// Receives the parser's events, and tells the line from how much of the stream it has read.
class Setting::Builder : public nlohmann::json::json_sax_t {
 public:
  explicit Builder(const std::string& text) : text_(text), stream_(text) {}

  Setting run() && {
    nlohmann::json::sax_parse(stream_, this, nlohmann::json::input_format_t::json, /*strict=*/true,
                              /*ignore_comments=*/true);
    return std::move(root_);
  }

  // clang-format off
  bool null() override { return add(Kind::null), true; }
  bool boolean(bool value) override { return add(Kind::flag).number_ = value ? 1 : 0, true; }
  bool number_integer(int64_t value) override { return number_float(static_cast<double>(value), {}); }
  bool number_unsigned(uint64_t value) override { return number_float(static_cast<double>(value), {}); }
  bool number_float(double value, const std::string& /*text*/) override { return add(Kind::number).number_ = value, true; }
  bool string(std::string& value) override { return add(Kind::text).text_ = value, true; }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return open(Kind::object); }
  bool start_array(size_t /*size*/) override { return open(Kind::list); }
  bool end_object() override { return open_.pop_back(), true; }
  bool end_array() override { return open_.pop_back(), true; }
  // clang-format on

  bool key(std::string& key) override {
    key_ = key;
    key_line_ = line();
    if (!open_.back().keys.insert(key).second) fail(ErrorCode::bad_file, "line {}: \"{}\" is given twice", line(), key);
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/, const nlohmann::json::exception& error) override {
    // What comes before the cause is the library's own code and position.
    std::string_view cause = error.what();
    for (const std::string_view lead : {"] ", " - "}) {
      if (const size_t at = cause.find(lead); at != std::string_view::npos) cause.remove_prefix(at + lead.size());
    }
    fail(ErrorCode::bad_file, "line {}: this is not JSON: {}", line(), cause.substr(0, max_path_length));
  }

 private:
  struct Open {
    Setting* setting;
    std::set<std::string> keys;
  };

  /// The last character read is left out: after a number it is the one beyond, which may be a line's end.
  size_t line() {
    const auto read = static_cast<size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    for (; counted_ + 1 < read; ++counted_) line_ += text_[counted_] == '\n' ? 1 : 0;
    return line_;
  }

  Setting& add(Kind kind) {
    if (++values_ > max_values) fail(ErrorCode::over_limit, "line {}: it has more than {} values", line(), max_values);
    Setting* parent = open_.empty() ? nullptr : open_.back().setting;
    Setting& setting = parent != nullptr ? parent->children_.emplace_back() : root_;
    setting.kind_ = kind;
    setting.line_ = line();
    if (parent != nullptr && parent->is(Kind::list)) {
      setting.path_ = fmt::format("{}[{}]", parent->path_, parent->children_.size() - 1);
    } else if (parent != nullptr) {
      setting.key_ = key_;
      setting.line_ = key_line_;
      setting.path_ = (parent->path_.empty() ? key_ : parent->path_ + "." + key_).substr(0, max_path_length);
    }
    return setting;
  }

  bool open(Kind kind) {
    if (open_.size() == max_depth) fail(ErrorCode::over_limit, "line {}: it nests deeper than {}", line(), max_depth);
    open_.push_back({&add(kind)});
    return true;
  }

  std::string_view text_;
  std::istringstream stream_;
  Setting root_;
  std::vector<Open> open_;
  std::string key_;
  size_t key_line_ = 1;
  size_t values_ = 0;
  size_t counted_ = 0;
  size_t line_ = 1;
};

std::string read_text_file(const std::filesystem::path& path, uint64_t max_bytes) {
  const std::vector<uint8_t> bytes = read_file(path, max_bytes);
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (const auto* bad = utf8::find_invalid(text.begin(), text.end()); bad != text.end())
    fail(ErrorCode::bad_file, "line {}: this is not UTF-8 text, but perhaps UTF-16 or Latin-1. Save it as UTF-8",
         1 + std::count(text.begin(), bad, '\n'));
  return std::string(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
}

Result<void> write_text_file(std::string_view text, const std::filesystem::path& path) {
  return guarded(path.string(), [&] {
    write_file_atomically(path, std::span(reinterpret_cast<const uint8_t*>(text.data()), text.size()));
  });
}

Setting Setting::parse(std::string_view text) {
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) fail(ErrorCode::bad_file, "the file is empty");
  const std::string strict = without_trailing_commas(std::string(text));
  return Builder(strict).run();
}

std::string Setting::place() const {
  return path_.empty() ? fmt::format("line {}", line_) : fmt::format("line {}, {}", line_, path_);
}

void Setting::reject(std::string_view cause) const {
  fail(ErrorCode::bad_file, "{}: {}", place(), cause);
}

void Setting::reject_name(std::string_view kind, std::string_view wanted, std::span<const std::string> names) const {
  throw Exception(guarded(place(), [&] { fail_unknown_name(kind, wanted, names); }).error());
}

void Setting::require(Kind kind) const {
  constexpr std::array names{"null",           "true or false", "a number",
                             "text in quotes", "a list in [ ]", "an object in { }"};
  if (is(kind)) return;
  reject(fmt::format("it should be {}, not {}", names.at(static_cast<size_t>(kind)),
                     names.at(static_cast<size_t>(kind_))));
}

bool Setting::flag() const {
  require(Kind::flag);
  return number_ != 0;
}

float Setting::number() const {
  return static_cast<float>(precise_number());
}

double Setting::precise_number() const {
  require(Kind::number);
  if (std::abs(number_) > std::numeric_limits<float>::max()) reject("it is too large");
  return number_;
}

float Setting::positive_number() const {
  if (!(number() > 0)) reject(fmt::format("it should be above zero, not {}", number()));
  return number();
}

std::vector<float> Setting::numbers(size_t count) const {
  require(Kind::list);
  if (children_.size() != count) reject(fmt::format("it should have {} numbers, not {}", count, children_.size()));
  std::vector<float> values;
  for (const Setting& child : children_) values.push_back(child.number());
  return values;
}

Vec3 Setting::vector() const {
  const std::vector<float> xyz = numbers(3);
  return {xyz[0], xyz[1], xyz[2]};
}

Vec3 Setting::degrees() const {
  return is(Kind::list) ? vector() : Vec3{0, number(), 0};
}

const std::string& Setting::text() const {
  require(Kind::text);
  return text_;
}

std::string Setting::name() const {
  return is(Kind::number) ? fmt::format("{}", number_) : text();
}

std::filesystem::path Setting::file(const std::filesystem::path& folder) const {
  std::u8string path(text().begin(), text().end());
  if (path.empty() || path.find(u8'\0') != std::u8string::npos) reject("this is no file's name");
  std::ranges::replace(path, u8'\\', u8'/');
  return folder / path;
}

std::vector<bool> Setting::matches(std::string_view kind, std::span<const std::string> names) const {
  std::vector<bool> fits(names.size());
  for (const Setting& item : items()) {
    const std::string pattern = item.name();
    bool found = false;
    for (size_t i = 0; i < names.size(); ++i) {
      if (matches_wildcards(pattern, names[i])) fits[i] = found = true;
    }
    if (!found) item.reject_name(kind, pattern, names);
  }
  return fits;
}

std::vector<uint32_t> Setting::positions(std::string_view kind, const std::string& pattern,
                                         std::span<const std::string> names) const {
  const auto exact = std::ranges::find(names, pattern);
  if (exact != names.end()) return {static_cast<uint32_t>(exact - names.begin())};
  return blamed([&] { return find_matches(kind, {&pattern, 1}, names); });
}

size_t Setting::choice(const std::vector<std::string>& choices) const {
  const auto found = std::ranges::find(choices, text());
  if (found == choices.end()) reject_name("choice", text_, choices);
  return found - choices.begin();
}

std::span<const Setting> Setting::items() const {
  return is(Kind::list) ? std::span(children_) : std::span(this, 1);
}

std::span<const Setting> Setting::members() const {
  require(Kind::object);
  return children_;
}

void Setting::allow_keys(const std::vector<std::string>& keys) const {
  for (const Setting& member : members()) {
    if (std::ranges::find(keys, member.key_) != keys.end()) continue;
    member.reject_name("key", member.key_, keys);
  }
}

const Setting* Setting::find(std::string_view key) const {
  const auto found = std::ranges::find(members(), key, &Setting::key_);
  return found == members().end() || found->is(Kind::null) ? nullptr : &*found;
}

const Setting& Setting::need(std::string_view key) const {
  if (find(key) == nullptr) reject(fmt::format("it needs a \"{}\"", key));
  return *find(key);
}

std::span<const Setting> Setting::items(std::string_view key) const {
  return find(key) != nullptr ? find(key)->items() : std::span<const Setting>();
}

std::span<const Setting> Setting::members(std::string_view key) const {
  return find(key) != nullptr ? find(key)->members() : std::span<const Setting>();
}

}  // namespace throng::detail
