#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "base/failure.hpp"
#include "base/handles.hpp"

namespace throng::store {

/// Owns the things that handles name. Each has a generation of its own, so old handles and other owners' miss.
template <typename Id, typename T>
class Slots {
 public:
  explicit Slots(std::string_view kind) : kind_(kind) {}

  Id add(std::unique_ptr<T> thing) {
    uint32_t index = first_free_;
    while (index < slots_.size() && slots_[index].thing) ++index;
    first_free_ = index;
    if (index == slots_.size()) slots_.emplace_back();
    slots_[index] = {std::move(thing), next_generation()};
    return {index, slots_[index].generation};
  }

  [[nodiscard]] T* find(Id id) const {
    return id.index < slots_.size() && slots_[id.index].generation == id.generation ? slots_[id.index].thing.get()
                                                                                    : nullptr;
  }

  T& operator[](Id id) const {
    T* thing = find(id);
    if (thing == nullptr)
      fail(ErrorCode::stale_handle, "this {} {}", kind_,
           id ? "has been removed, or belongs to another stage" : "handle is null");
    return *thing;
  }

  std::unique_ptr<T> remove(Id id) {
    static_cast<void>((*this)[id]);
    first_free_ = std::min(first_free_, id.index);
    return std::move(slots_[id.index].thing);
  }

  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (uint32_t index = 0; index < slots_.size(); ++index) {
      if (slots_[index].thing) visit(Id{index, slots_[index].generation}, *slots_[index].thing);
    }
  }

 private:
  struct Slot {
    std::unique_ptr<T> thing;
    uint32_t generation = 0;
  };
  std::string_view kind_;
  std::vector<Slot> slots_;
  uint32_t first_free_ = 0;  ///< No slot before it is free.
};

}  // namespace throng::store
