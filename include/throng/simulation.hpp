// Runs a scene's walkers. Needs no GPU, and reads no figure. Part of throng::scene, and explained in docs/walking.md.
#pragma once

#include "throng/shot.hpp"
#include "throng/survey.hpp"

namespace throng {

/// At one of the scene's lines.
struct LineCount {
  std::string name;
  uint64_t forward = 0;  ///< From its left to its right, as it is drawn.
  uint64_t back = 0;
};

struct TrajectoryOptions {
  double fps = 10;
  /// Unset: until nothing more can happen. If some stay for ever, the scene's own, or a minute.
  std::optional<Seconds> duration;
  std::function<bool(std::string_view step, float done)> progress;  ///< Returning false cancels the run.
  std::function<void()> on_step;                                    ///< Before the first, and after each.
};

class Simulation {
 public:
  /// An error names the scene's file, line and key.
  static Result<Simulation> load(const Scene& scene, const ShotOptions& options = {});
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// Works the doors, moves the walkers, and counts at the lines.
  Result<void> step();
  /// Steps to the end, and writes a CSV file or one of JuPedSim's databases as it goes. With an empty path it writes
  /// nothing. A failure leaves an existing file as it was.
  Result<void> run(const std::filesystem::path& path, const TrajectoryOptions& options = {});

  /// Their ids follow the scene's crowds and members in order. The host may add its own, and give orders.
  [[nodiscard]] walk::Walkers& walkers();
  [[nodiscard]] const walk::Walkers& walkers() const;
  [[nodiscard]] std::span<const LineCount> lines() const;

 private:
  class State;
  explicit Simulation(std::unique_ptr<State> state);
  Pimpl<State> state_;
};

struct MeasureOptions {
  ShotOptions loading;              ///< Its loader's `progress` is also told of the run.
  std::optional<Seconds> duration;  ///< As in `TrajectoryOptions`.
  double cell_size = 1;
};

/// Measures a scene's walkers and recordings, at its lines and in its areas.
Result<walk::Measurements> measure(const Scene& scene, const MeasureOptions& options = {});
/// Writes `walk::report` into a folder, which is made if need be. `on_file` is told every name before any is written.
Result<void> write_report(const walk::Measurements& measurements, const std::filesystem::path& folder,
                          const std::function<void(const std::filesystem::path&)>& on_file = {});

struct StudyOptions {
  MeasureOptions measuring;  ///< Its seed is the first.
  uint32_t seeds = 10;
  std::vector<std::string> shut;  ///< Areas. For each there is one more case, in which that one is blocked throughout.
};

/// Measures a scene with each seed, as it is and in each other case. The runs go side by side.
Result<std::vector<walk::Case>> study(const Scene& scene, const StudyOptions& options = {});
Result<void> write_report(std::span<const walk::Case> cases, const std::filesystem::path& folder,
                          const std::function<void(const std::filesystem::path&)>& on_file = {});

}  // namespace throng
