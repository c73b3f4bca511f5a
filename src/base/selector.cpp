#include "throng/selector.hpp"

#include <deque>
#include <mutex>
#include <unordered_map>

namespace throng {
namespace {

struct Names {
  std::mutex mutex;
  std::deque<std::string> texts{""};  ///< A deque never moves them.
  std::unordered_map<std::string_view, uint32_t> numbers{{texts.front(), 0}};
};

Names& names() {
  // Never destroyed, since a host's own statics may use a selector as they go.
  static Names& all = *new Names;
  return all;
}

}  // namespace

uint32_t Selector::intern(std::string_view name) {
  Names& all = names();
  const std::scoped_lock lock(all.mutex);
  if (const auto found = all.numbers.find(name); found != all.numbers.end()) return found->second;
  const auto number = static_cast<uint32_t>(all.texts.size());
  all.numbers.emplace(all.texts.emplace_back(name), number);
  return number;
}

const std::string& Selector::name() const {
  Names& all = names();
  const std::scoped_lock lock(all.mutex);
  return all.texts[is_name_ ? number_ : 0];
}

}  // namespace throng
