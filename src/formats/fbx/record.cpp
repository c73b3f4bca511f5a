#include "formats/fbx/record.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

#include "base/failure.hpp"

namespace throng::formats::fbx {
namespace {

/// No deflated stream unpacks to more than this many times its size.
constexpr uint64_t greatest_deflation = 1032;

Value from_real(double number) {
  return {.whole = std::abs(number) < 9e18 ? static_cast<int64_t>(number) : 0, .number = number};
}

template <typename Number>
Value load(const char* bytes, bool big_endian) {
  std::array<char, sizeof(Number)> copy{};
  std::memcpy(copy.data(), bytes, copy.size());
  if (big_endian) std::ranges::reverse(copy);
  const auto number = std::bit_cast<Number>(copy);
  if constexpr (std::is_floating_point_v<Number>) {
    return from_real(number);
  } else {
    return {.whole = number, .number = static_cast<double>(number)};
  }
}

[[noreturn]] void fail_length(const Record& record) {
  fail(ErrorCode::bad_file, "its array {} is damaged: it does not hold the {} numbers that it claims", record.name,
       record.value().whole);
}

template <typename Number>
std::vector<Number> unpack(Import& import, const Record& record) {
  const auto convert = [](const Value& value) {
    return std::is_floating_point_v<Number> ? static_cast<Number>(value.number) : static_cast<Number>(value.whole);
  };
  const Value& array = record.value();
  std::vector<Number> numbers;
  if (array.kind < Value::Kind::text_array) {
    for (const Value& value : record.values) numbers.push_back(convert(value));
    return numbers;
  }
  const auto count = static_cast<uint64_t>(array.whole);
  const size_t size = array.kind == Value::Kind::text_array ? 1 : size_of(array.element);
  if (count > array.bytes.size() * (array.kind == Value::Kind::deflated_array ? greatest_deflation : 1) / size)
    fail_length(record);
  import.reserve(count, sizeof(Number));
  numbers.reserve(count);

  std::string_view bytes = array.bytes;
  if (array.kind == Value::Kind::text_array) {
    for (size_t at = 0; at < bytes.size(); ++at) {
      if (bytes[at] == ',' || bytes[at] <= ' ') continue;
      Value value;
      const size_t length = read_number(bytes.substr(at), value);
      if (length == 0 || numbers.size() == count) fail_length(record);
      numbers.push_back(convert(value));
      at += length - 1;
    }
    if (numbers.size() != count) fail_length(record);
    return numbers;
  }
  std::string inflated(array.kind == Value::Kind::deflated_array ? count * size : 0, 0);
  if (!inflated.empty()) {
    uLongf length = inflated.size();
    const int status = uncompress(reinterpret_cast<Bytef*>(inflated.data()), &length,
                                  reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    if (status != Z_OK || length != inflated.size()) fail_length(record);
    bytes = inflated;
  }
  for (size_t i = 0; i < count; ++i)
    numbers.push_back(convert(read_number(array.element, &bytes[i * size], array.big_endian)));
  return numbers;
}

}  // namespace

size_t size_of(char letter) {
  // clang-format off
  switch (letter) {
    case 'B': case 'C': case 'Z': return 1;
    case 'Y': return 2;
    case 'I': case 'F': return 4;
    case 'L': case 'D': return 8;
    default: return 0;
  }
}

Value read_number(char letter, const char* bytes, bool big_endian) {
  switch (letter) {
    case 'Y': return load<int16_t>(bytes, big_endian);
    case 'I': return load<int32_t>(bytes, big_endian);
    case 'L': return load<int64_t>(bytes, big_endian);
    case 'F': return load<float>(bytes, big_endian);
    case 'D': return load<double>(bytes, big_endian);
    default: return load<uint8_t>(bytes, big_endian);
  }
  // clang-format on
}

size_t read_number(std::string_view text, Value& value) {
  const char* const start = text.data() + (text.starts_with('+') ? 1 : 0);
  const char* const end = text.data() + text.size();
  const auto ends_word = [&](const char* at) {
    return at == end || *at <= ' ' || *at == ',' || *at == '}' || *at == '{';
  };
  // A double would round times and identifiers.
  int64_t whole = 0;
  if (const auto [next, error] = std::from_chars(start, end, whole); error == std::errc() && ends_word(next)) {
    value = {.whole = whole, .number = static_cast<double>(whole)};
    return next - text.data();
  }
  double number = 0;
  const char* next = std::from_chars(start, end, number).ptr;
  if (next == start) return 0;
  if (next != end && *next == '#') {  // As in 1.#QNAN, from Windows.
    number = NAN;
    while (!ends_word(next)) ++next;
  }
  value = from_real(number);
  return ends_word(next) ? next - text.data() : 0;
}

std::string Value::text() const {
  if (kind != Kind::quoted) return std::string(kind == Kind::bytes ? bytes : "");
  std::string text;
  for (std::string_view rest = bytes; !rest.empty();) {
    const bool quote = rest.starts_with("&quot;");
    text += quote ? '"' : rest.front();
    rest.remove_prefix(quote ? 6 : 1);
  }
  return text;
}

const Record& Record::operator[](std::string_view child) const {
  static const Record none;
  const auto found = std::ranges::find(children, child, &Record::name);
  return found != children.end() ? *found : none;
}

const Value& Record::value(size_t index) const {
  static const Value none;
  return index < values.size() ? values[index] : none;
}

template <typename Number>
std::vector<Number> Record::numbers(Import& import) const {
  return unpack<Number>(import, *this);
}

template std::vector<double> Record::numbers(Import&) const;
template std::vector<float> Record::numbers(Import&) const;
template std::vector<int64_t> Record::numbers(Import&) const;
template std::vector<int32_t> Record::numbers(Import&) const;

void check_version(int64_t version) {
  if (version >= 7000) return;
  fail(ErrorCode::unsupported,
       "it is FBX version {}.{}, which is too old. Export it as FBX 2011 (7.1) or later, or convert it with "
       "Autodesk's FBX Converter",
       version / 1000, version / 100 % 10);
}

}  // namespace throng::formats::fbx
