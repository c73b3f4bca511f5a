// What holds between crowds whose members carry one another.
#pragma once

#include "store/crowd.hpp"

namespace throng::store {

using Crowds = Slots<CrowdId, Crowd>;

/// Fails unless the member is still there.
Crowd& crowd_of(const Crowds& crowds, const Member& member);

void attach(const Crowds& crowds, CrowdId id, uint32_t first, std::span<const Attachment> attachments);
void detach(const Crowds& crowds, CrowdId id, uint32_t first, uint32_t count);
/// Drops and hides what members `first` up to `end` of a crowd carry.
void unburden(const Crowds& crowds, CrowdId carrier, uint32_t first, uint32_t end);

/// In its own crowd's space, at the latest update.
Transform transform_of(const Crowds& crowds, const Crowd& crowd, uint32_t member);
/// Whether the CPU knows where it is. If not, `transform_of` means nothing.
bool is_located(const Crowds& crowds, const Crowd& crowd, uint32_t member);
/// Whether it is hidden, or anything that carries it is.
bool is_hidden(const Crowds& crowds, const Crowd& crowd, uint32_t member);

/// See `CrowdState::sway`. Its carriers must have had their update.
std::optional<float> sway_of(const Crowds& crowds, const Crowd& crowd, const Extent::Summary& extent);

struct CrowdExtent {
  CrowdId id;
  Extent::Summary extent;  ///< Of all its members, carried or not. If it has none, they are of no size at its origin.
};
/// Every crowd, each after those that carry it.
std::vector<CrowdExtent> survey(const Crowds& crowds);

}  // namespace throng::store
