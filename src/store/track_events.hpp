// The named moments that a member's clips pass, worked out from its tracks and never stored, so none can be lost.
#pragma once

#include "store/track_stack.hpp"

namespace throng::store {

/// Appends those from the tick `from` up to but not including `to`, track by track.
void find_events(const TrackStack& stack, const FigureData& figure, uint32_t member, int64_t from, int64_t to,
                 std::vector<MemberEvent>& events);

}  // namespace throng::store
