// A record is its end, the count and the size of its values, its name, the values, and its children.
#include "base/failure.hpp"
#include "formats/fbx/record.hpp"

namespace throng::formats::fbx {
namespace {

class BinaryParser {
 public:
  BinaryParser(Import& import, std::string_view file) : import_(&import), file_(file) {}

  Record parse() {
    constexpr size_t signature = 22;
    take(signature);
    big_endian_ = take(1)[0] != 0;
    const auto version = static_cast<int64_t>(length('I'));
    check_version(version);
    offset_letter_ = version >= 7500 ? 'L' : 'I';
    Record root;
    while (read_record(root, 0)) {
    }
    return root;
  }

 private:
  [[noreturn]] void reject(std::string_view cause) const {
    fail(ErrorCode::bad_file, "this FBX file is damaged or cut off at byte {}: {}", at_, cause);
  }

  std::string_view take(uint64_t count) {
    if (count > file_.size() - at_) reject("it ends too soon");
    at_ += count;
    return file_.substr(at_ - count, count);
  }

  Value number(char letter) { return read_number(letter, take(size_of(letter)).data(), big_endian_); }

  uint64_t length(char letter) {
    const int64_t whole = number(letter).whole;
    return letter == 'I' ? static_cast<uint32_t>(whole) : static_cast<uint64_t>(whole);
  }

  Value read_value() {
    const char letter = take(1)[0];
    if (size_of(letter) > 0) return number(letter);
    if (letter == 'S' || letter == 'R') return {.kind = Value::Kind::bytes, .bytes = take(length('I'))};
    const auto element = static_cast<char>(letter - 'a' + 'A');
    if (size_of(element) == 0) reject("a value is of no known type");
    const auto count = static_cast<int64_t>(length('I'));
    const uint64_t encoding = length('I');
    if (encoding > 1) reject("an array is packed in no known way");
    return {encoding == 1 ? Value::Kind::deflated_array : Value::Kind::raw_array,
            element,
            big_endian_,
            count,
            0,
            take(length('I'))};
  }

  /// False for the empty record that ends a list.
  bool read_record(Record& parent, int depth) {
    const uint64_t end = length(offset_letter_);
    const uint64_t count = length(offset_letter_);
    const uint64_t value_bytes = length(offset_letter_);
    const std::string_view name = take(length('B'));
    if (end == 0) return false;
    if (end > file_.size()) reject("it ends too soon");
    if (end < at_ || value_bytes > end - at_ || count > value_bytes / 2) reject("a record's sizes disagree");
    if (depth > deepest_record) reject("its records nest too deeply");

    import_->reserve(1, sizeof(Record) + count * sizeof(Value));
    Record& record = parent.children.emplace_back(Record{name});
    const size_t values_end = at_ + value_bytes;
    record.values.reserve(count);
    for (uint64_t i = 0; i < count; ++i) record.values.push_back(read_value());
    if (at_ > values_end) reject("a record's sizes disagree");
    at_ = values_end;
    while (at_ < end && read_record(record, depth + 1)) {
    }
    if (at_ > end) reject("a record's sizes disagree");
    at_ = end;
    return true;
  }

  Import* import_;
  std::string_view file_;
  size_t at_ = 0;
  bool big_endian_ = false;
  char offset_letter_ = 'I';
};

}  // namespace

Record parse_binary(Import& import, std::string_view file) {
  return BinaryParser(import, file).parse();
}

}  // namespace throng::formats::fbx
