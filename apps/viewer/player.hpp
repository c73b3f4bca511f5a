// Plays shows for a user: loads them on another thread, pauses and scrubs. It needs no window.
#pragma once

#include <future>
#include <list>

#include "viewer/file_watch.hpp"
#include "viewer/pilot.hpp"
#include "viewer/viewer.hpp"

namespace throng::viewer {

/// Nothing here throws: whatever goes wrong is left in `error`.
class Player {
 public:
  struct Progress {
    std::string title, step;
    float done = 0;
  };
  struct Selection {
    Member member;
    MemberState state;  ///< Its position is right even if the GPU moves it, though then a frame old.
    DVec3 mark;         ///< The spot that was clicked, carried along with the member.
  };

  Player(Renderer& renderer, std::filesystem::path cache, ReadOptions reading = {});
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player();

  /// The present show plays on until the new one is ready, and stays if that fails. Whenever a file that it has
  /// read is saved, it is loaded again, and keeps its camera and its time.
  void open(Request request);
  void cancel_loading();
  /// Moves time on. While it catches up with a seek, it works for a moment. Returns whether there is something to draw.
  bool prepare(Seconds elapsed);
  /// What was prepared. While nothing moves it refines the picture instead. Returns whether it succeeded.
  bool draw();
  bool step(Seconds elapsed) { return prepare(elapsed) && draw(); }

  void seek(Seconds time);
  void set(const std::string& control, int64_t value);
  void follow_camera(size_t index);
  void take_camera(Pilot::Mode mode);
  /// Takes the camera, if need be.
  void steer(const Steering& steering);
  /// Selects whoever is at this pixel of the next picture, and tells the show.
  void click(uint32_t x, uint32_t y);

  [[nodiscard]] const shows::Show* show() const { return show_.get(); }
  /// Of the show that is playing. Empty if that is no scene file.
  [[nodiscard]] const std::filesystem::path& scene_file() const { return scene_file_; }
  /// Rises with each show that has been loaded.
  [[nodiscard]] uint64_t loads() const { return loads_; }
  /// That was asked for. The picture may still be catching up.
  [[nodiscard]] Seconds time() const { return sought_.value_or(now_); }
  /// Of the latest picture.
  [[nodiscard]] const Camera& camera() const { return camera_; }
  [[nodiscard]] size_t camera_index() const { return camera_index_; }
  /// Unset while it follows one of the show's cameras.
  [[nodiscard]] std::optional<Pilot::Mode> camera_mode() const;
  [[nodiscard]] std::optional<Progress> loading() const;
  /// How far a replay has got, from 0 to 1.
  [[nodiscard]] std::optional<float> replaying() const;
  /// Whether nothing has moved since the picture before, and whether the picture will then get no better.
  [[nodiscard]] bool is_still() const { return still_frames_ > 1; }
  [[nodiscard]] bool is_refined() const { return still_frames_ > most_refinements; }
  /// Rises whenever the work of a frame has changed.
  [[nodiscard]] uint64_t changes() const { return changes_; }
  /// Whatever `work` throws is left in `error`.
  void attempt(const std::function<void()>& work);

  bool paused = false;
  std::optional<Selection> selection;
  std::string error;
  std::vector<std::string> warnings;

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr uint32_t most_refinements = 64;
  struct Report;
  struct Load {
    Request request;
    std::shared_ptr<Report> report;
    std::future<shows::ShowFactory> factory;
    bool is_reload = false;
  };

  void start_loading(Request request, bool is_reload);
  void reload_if_saved();
  void finish_loading();
  void stage_anew(const shows::ShowFactory& factory);
  void rewind();
  /// Returns whether it has got there.
  bool catch_up();
  void advance();
  void draw_or_refine();
  void follow_selection();
  void changed();

  Renderer& renderer_;
  std::filesystem::path cache_;
  ReadOptions reading_;
  std::optional<Load> load_;
  std::list<std::future<shows::ShowFactory>> cancelled_;  ///< Until they stop. The player must outlast them.
  std::optional<Request> watched_;                        ///< The latest that has finished loading, well or not.
  bool shows_watched_ = false;
  FileWatch files_;
  Clock::time_point next_poll_;
  std::filesystem::path scene_file_;
  uint64_t loads_ = 0;
  shows::ShowFactory factory_;
  std::unique_ptr<shows::Show> show_;
  Seconds now_{};
  std::optional<Seconds> sought_;
  Clock::time_point next_rewind_;
  size_t camera_index_ = 0;
  std::optional<Pilot> pilot_;
  Camera camera_;
  Pending<std::optional<Hit>> pick_;
  Pending<std::vector<MemberMotion>> motion_;
  std::optional<Vec3> marked_at_;  ///< Where the selected member was when its mark was last moved.
  uint64_t changes_ = 0;
  const Quality moving_quality_ = renderer_.options().quality;
  std::tuple<Camera, Seconds, uint64_t, ViewId> shown_;  ///< With the changes so far, and the view, which has a size.
  uint64_t uploaded_bytes_ = 0;
  uint32_t still_frames_ = 0;
};

}  // namespace throng::viewer
