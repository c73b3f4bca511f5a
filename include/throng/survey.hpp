// Measures people who walk, whether simulated or recorded. Part of throng::walk, and explained in docs/measuring.md.
#pragma once

#include "throng/walkers.hpp"

namespace throng::walk {

struct Line {
  std::string name;
  std::vector<DVec2> points;
  std::optional<double> height;  ///< Picks the storey within a metre of this.

  /// 1 if a step crosses it from its left to its right, as it is drawn, and -1 the other way.
  [[nodiscard]] int crossing(DVec3 from, DVec3 to) const;
};

/// Somebody's last `step_time`.
struct Step {
  uint64_t person = 0;
  DVec3 from, to;
};

struct Measurements {
  struct AtLine {
    std::string name;
    uint64_t forward = 0, back = 0;
    std::vector<double> first_crossings;  ///< Each person's, in seconds and in order.
    /// People a second, between the 20th and the 80th percentile of those. Unset: there are too few.
    [[nodiscard]] std::optional<double> flow() const;
  };
  struct InArea {
    std::string name;
    double size = 0;  ///< In square metres.
    // For each second.
    std::vector<float> density;
    std::vector<std::optional<float>> speed;  ///< Unset: nobody was in it.
  };
  /// A square of the floor in which somebody has been. Densities are people a square metre, and somebody on its edge
  /// counts for the part of their body that is in it.
  struct Cell {
    DVec3 middle;
    int storey = 0;  ///< Rises with the height.
    float mean = 0;  ///< Over the whole run.
    float peak = 0;  ///< Over its fullest ten seconds.
  };

  Seconds duration{};
  std::vector<uint32_t> present;  ///< At each whole second, from zero.
  std::vector<uint32_t> left;     ///< By each of those seconds.
  std::vector<AtLine> lines;
  std::vector<InArea> areas;
  double cell_size = 1;
  std::vector<Cell> cells;
  std::vector<Polygon> walls;  ///< For the map.
  uint32_t left_behind = 0;    ///< Simulated people who had not finished their routes by the end.
};

/// One version of a scene, measured with seeds that count up.
struct Case {
  std::string name;
  std::vector<Measurements> runs;
  uint32_t first_seed = 1;
};

class Survey {
 public:
  static Result<Survey> create(std::vector<Line> lines, std::span<const Area> areas, double cell_size = 1);
  Survey(Survey&& other) noexcept;
  Survey& operator=(Survey&& other) noexcept;
  ~Survey();

  /// Everybody who is there: first at time zero, and then after each `step_time`.
  Result<void> add(std::span<const Step> steps);
  Result<Measurements> result() const;

 private:
  class State;
  explicit Survey(std::unique_ptr<State> state);
  Pimpl<State> state_;
};

/// Fruin's, for walkways: from 'A', which is free, to 'F', which is a shuffle.
char level_of_service(double density);

/// The names and contents of a summary, which comes first, and of tables and pictures.
using Report = std::vector<std::pair<std::string, std::string>>;
Result<Report> report(const Measurements& measurements);
Result<Report> report(std::span<const Case> cases);

// As 0xRRGGBB.
/// Viridis, whose lightness rises evenly from 0 to 1, so that it reads in grey and to colour-blind eyes.
uint32_t ramp_colour(double share);
/// There are ten.
uint32_t category_colour(size_t category);

}  // namespace throng::walk
