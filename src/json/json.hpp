// The one reader of JSON, for glTF, recipes and scenes.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/failure.hpp"
#include "throng/math.hpp"

namespace throng {

/// A value that knows its place, such as `meshes[2].primitives[0].mode`, and names it in every failure.
/// It may be absent, as `null` is. So are then its members, and it has no items. Reading it needs a default.
class Json {
 public:
  enum class Kind : uint8_t { absent, flag, number, text, list, object };

  Json() = default;
  /// As programs write it.
  static Json parse(std::string_view text);
  /// As people write it: with comments, trailing commas, and a lone item for a list. Places then have their lines.
  static Json parse_handwritten(std::string text);
  static Json read_handwritten(const std::filesystem::path& path, uint64_t max_bytes);

  explicit operator bool() const { return !is(Kind::absent); }
  [[nodiscard]] bool is(Kind kind) const;
  /// Of a member of an object.
  [[nodiscard]] std::string key() const;
  [[nodiscard]] uint32_t line() const;
  [[nodiscard]] std::string place() const;

  Json operator[](std::string_view key) const;
  [[nodiscard]] Json need(std::string_view key) const;
  /// In the file's order.
  [[nodiscard]] std::vector<Json> members() const;
  void allow_keys(const std::vector<std::string>& keys) const;

  [[nodiscard]] size_t size() const;
  [[nodiscard]] Json at(size_t index) const;
  [[nodiscard]] std::vector<Json> items() const;
  /// Reads this as an index into `list`, which must have such an entry.
  [[nodiscard]] uint32_t index_in(const Json& list) const;
  [[nodiscard]] Json entry_of(const Json& list) const { return list.at(index_in(list)); }

  /// From 0 to 2^53, so that sums and small multiples of them cannot overflow.
  [[nodiscard]] uint64_t whole(std::optional<uint64_t> absent = {}) const;
  [[nodiscard]] double precise_number() const;
  [[nodiscard]] float number(std::optional<float> absent = {}) const;
  [[nodiscard]] float positive_number() const;
  [[nodiscard]] bool flag(std::optional<bool> absent = {}) const;
  /// It lasts as long as any value of the file.
  [[nodiscard]] std::string_view text(std::optional<std::string_view> absent = {}) const;
  /// Its text, or a bare number spelled out.
  [[nodiscard]] std::string name() const;
  /// The position of its text among `choices`.
  [[nodiscard]] size_t choice(const std::vector<std::string>& choices) const;
  [[nodiscard]] std::vector<float> numbers() const;

  template <size_t N>
  [[nodiscard]] std::array<float, N> numbers(std::array<float, N> values) const {
    if (!*this) return values;
    if (size() != N) reject("it should have {} numbers, not {}", N, size());
    for (size_t i = 0; i < N; ++i) values[i] = at(i).number();
    return values;
  }

  /// Runs `body`, and leads any failure with this place.
  template <typename Body>
  auto blamed(const Body& body) const {
    try {
      return body();
    } catch (const Exception& failure) {
      fail_here(failure.code(), failure.what());
    }
  }
  template <typename... Args>
  [[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) const {
    fail_here(ErrorCode::bad_file, fmt::format(format, std::forward<Args>(args)...));
  }
  [[noreturn]] void fail_here(ErrorCode code, std::string_view cause) const;

 private:
  struct Document;
  Json(std::shared_ptr<const Document> document, uint32_t value, std::string beyond = {})
      : document_(std::move(document)), value_(value), beyond_(std::move(beyond)) {}
  void require(Kind kind) const;
  [[nodiscard]] std::span<const uint32_t> children() const;

  std::shared_ptr<const Document> document_;
  uint32_t value_ = 0;
  std::string beyond_;  ///< The way from that value to this one, if the file does not have it.
};

/// A handwritten file with one more entry at the end of what a top-level key holds, which is an object or a list. Every
/// other byte stays as it is. `text` must parse.
std::string with_entry(std::string text, std::string_view key, Json::Kind holder, const std::string& entry);

/// Refuses a file of another version. Call it before any key is judged, since a newer file will have new ones.
void check_version(const Json& given, std::string_view kind, uint32_t version);

}  // namespace throng
