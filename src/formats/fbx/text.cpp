// A record is `Name: value, value { children }`, and an array is `Name: *count { a: number, number }`.
#include <algorithm>

#include "base/failure.hpp"
#include "formats/fbx/record.hpp"

namespace throng::formats::fbx {
namespace {

class TextParser {
 public:
  TextParser(Import& import, std::string_view file) : import_(&import), file_(file) {}

  Record parse() {
    // Older versions are laid out otherwise, so they must be told before they can seem damaged.
    constexpr std::string_view version_key = "FBXVersion:";
    if (const size_t key = file_.substr(0, 4096).find(version_key); key != std::string_view::npos) {
      at_ = key + version_key.size();
      if (const int64_t version = peek() != 0 ? read_value().whole : 0; peek() != 0) check_version(version);
      at_ = 0;
    }
    Record root;
    while (peek() != 0) read_record(root, 0);
    if (at_ < file_.size()) reject("it is not text");
    return root;
  }

 private:
  [[noreturn]] void reject(std::string_view cause) const {
    fail(ErrorCode::bad_file, "this FBX file is damaged or cut off at line {}: {}",
         1 + std::ranges::count(file_.substr(0, at_), '\n'), cause);
  }

  /// The next letter after any spaces and comments, or 0 at the end.
  char peek() {
    for (; at_ < file_.size(); ++at_) {
      const char letter = file_[at_];
      if (letter == ';') {
        at_ = std::min(file_.find_first_of("\r\n", at_), file_.size() - 1);
      } else if (letter != ' ' && letter != '\t' && letter != '\n' && letter != '\r') {
        return letter;
      }
    }
    return 0;
  }

  bool accept(char letter) {
    if (peek() != letter) return false;
    ++at_;
    return true;
  }

  std::string_view take_until(char last) {
    const size_t start = at_;
    const size_t end = file_.find(last, start);
    if (end == std::string_view::npos) reject(fmt::format("a {} is missing", last));
    at_ = end + 1;
    return file_.substr(start, end - start);
  }

  /// The next bare word, which stays to be taken.
  std::string_view word() {
    peek();
    const auto ends = [](unsigned char c) {
      return c <= ' ' || c == ',' || c == ':' || c == '{' || c == '}' || c == '"';
    };
    const std::string_view rest = file_.substr(at_);
    return rest.substr(0, std::ranges::find_if(rest, ends) - rest.begin());
  }

  bool at_name() {
    const size_t length = word().size();
    return length > 0 && file_.substr(at_ + length).starts_with(':');
  }

  Value read_value() {
    if (accept('"')) return {.kind = Value::Kind::quoted, .bytes = take_until('"')};
    const std::string_view text = word();
    if (text.empty()) reject("a value is missing");
    at_ += text.size();
    Value value;
    if (text.starts_with('*')) {
      if (read_number(text.substr(1), value) == 0 || !accept('{')) reject("an array has no length, or no numbers");
      if (at_name()) take_until(':');
      return {.kind = Value::Kind::text_array, .whole = value.whole, .bytes = take_until('}')};
    }
    // A lone letter stands for its code.
    return read_number(text, value) > 0 ? value : Value{.kind = Value::Kind::bytes, .whole = text[0], .bytes = text};
  }

  void read_record(Record& parent, int depth) {
    if (!at_name()) reject(peek() == 0 ? "it ends too soon" : "a name and a colon are missing");
    if (depth > deepest_record) reject("its records nest too deeply");
    Record& record = parent.children.emplace_back(Record{take_until(':')});
    accept(',');
    while (peek() != 0 && peek() != '{' && peek() != '}' && !at_name()) {
      record.values.push_back(read_value());
      import_->reserve(1, sizeof(Value));
      if (!accept(',')) break;
    }
    import_->reserve(1, sizeof(Record));
    if (!accept('{')) return;
    while (!accept('}')) read_record(record, depth + 1);
  }

  Import* import_;
  std::string_view file_;
  size_t at_ = 0;
};

}  // namespace

Record parse_text(Import& import, std::string_view file) {
  return TextParser(import, file).parse();
}

}  // namespace throng::formats::fbx
