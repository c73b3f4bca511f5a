#include "demos/reef_catches.hpp"

#include <algorithm>

namespace throng::demos::reef {

bool Catches::add(Member fish, const Look& look) {
  const auto answer = show_->stage.offer(fish);
  if (answer) catches_.push_back({fish, look, answer.value()});
  return static_cast<bool>(answer);
}

void Catches::release_oldest() {
  const Catch& oldest = catches_.front();
  (oldest.body ? show_->stage.remove_crowd(oldest.crowd) : show_->stage.refuse_offer(oldest.fish)).value();
  catches_.pop_front();
}

uint32_t Catches::sink(Seconds now, int64_t most_steps) {
  Stage& stage = show_->stage;
  uint32_t taken = 0;
  for (Catch& caught : catches_) {
    if (caught.body || !caught.answer->has_value()) continue;
    const Prop& prop = caught.answer->value().value();
    stage.accept_offer(caught.fish).value();
    ++taken;
    // From here on it is a crowd of one, frozen in the pose that it had, and Bullet places it.
    caught.crowd = show_->add_crowd(prop.figure, 1, options_);
    const ClipState pose = prop.clips.empty() ? ClipState{} : prop.clips.front();
    stage.play(caught.crowd, 0, std::array{Playback{.clip = pose.clip, .offset = pose.time, .speed = 0}}).value();
    stage.dress(caught.crowd, 0, std::array{caught.look}).value();
    caught.body = physics_.add(prop);
  }
  physics_.run_to(now, most_steps);
  for (const Catch& caught : catches_) {
    if (caught.body) stage.place(caught.crowd, 0, std::array{caught.body->transform()}).value();
  }
  return taken;
}

size_t Catches::props() const {
  return std::ranges::count_if(catches_, [](const Catch& caught) { return caught.body != nullptr; });
}

size_t Catches::props_at_rest() const {
  return std::ranges::count_if(catches_, [](const Catch& caught) { return caught.body && caught.body->is_at_rest(); });
}

std::optional<Vec3> Catches::newest_position() const {
  if (catches_.empty() || !catches_.back().body) return std::nullopt;
  return catches_.back().body->transform().position;
}

}  // namespace throng::demos::reef
