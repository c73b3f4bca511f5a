#include "floor/polygons.hpp"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include "base/failure.hpp"

namespace throng::walk {
namespace {

class Geos {
 public:
  struct Destroy {
    void operator()(GEOSGeometry* geometry) const { GEOSGeom_destroy_r(context, geometry); }
    GEOSContextHandle_t context;
  };
  using Geometry = std::unique_ptr<GEOSGeometry, Destroy>;

  Geos() {
    const auto note = [](const char* text, void* to) { *static_cast<std::string*>(to) = text; };
    GEOSContext_setErrorMessageHandler_r(context, note, &error_);
  }
  Geos(const Geos&) = delete;
  Geos& operator=(const Geos&) = delete;
  ~Geos() { GEOS_finish_r(context); }

  [[nodiscard]] Geometry own(GEOSGeometry* made) const {
    if (made == nullptr) fail(ErrorCode::invalid_argument, "these polygons cannot be combined: {}", error_);
    return {made, {context}};
  }

  [[nodiscard]] Geometry ring(std::span<const DVec2> corners, dvec2 origin = {}) const {
    std::vector<dvec2> closed;
    for (const DVec2 corner : corners) closed.push_back(to_glm(corner) - origin);
    closed.push_back(closed.front());
    return own(GEOSGeom_createLinearRing_r(
        context, GEOSCoordSeq_copyFromBuffer_r(context, &closed[0].x, static_cast<unsigned>(closed.size()), 0, 0)));
  }

  [[nodiscard]] Geometry filled(Geometry outline, std::vector<Geometry> holes = {}) const {
    return own(
        GEOSGeom_createPolygon_r(context, outline.release(), loose(holes).data(), static_cast<unsigned>(holes.size())));
  }

  [[nodiscard]] Geometry copy(const GEOSGeometry* shape) const { return own(GEOSGeom_clone_r(context, shape)); }

  [[nodiscard]] Geometry joined(std::vector<Geometry> parts) const {
    return own(GEOSUnaryUnion_r(context, collected(GEOS_GEOMETRYCOLLECTION, std::move(parts)).get()));
  }

  /// Without the lines and points that are left where two shapes only touch.
  [[nodiscard]] std::vector<const GEOSGeometry*> polygons(const Geometry& shape) const {
    std::vector<const GEOSGeometry*> found;
    for (int i = 0; i < GEOSGetNumGeometries_r(context, shape.get()); ++i) {
      const GEOSGeometry* part = GEOSGetGeometryN_r(context, shape.get(), i);
      if (GEOSGeomTypeId_r(context, part) == GEOS_POLYGON && GEOSisEmpty_r(context, part) == 0) found.push_back(part);
    }
    return found;
  }

  [[nodiscard]] Geometry common(const Geometry& a, const Geometry& b) const {
    const Geometry both = own(GEOSIntersection_r(context, a.get(), b.get()));
    std::vector<Geometry> parts;
    for (const GEOSGeometry* part : polygons(both)) parts.push_back(copy(part));
    return collected(GEOS_MULTIPOLYGON, std::move(parts));
  }

  [[nodiscard]] Geometry box(dvec2 low, dvec2 high) const {
    return filled(ring(std::array<DVec2, 4>{{{low.x, low.y}, {high.x, low.y}, {high.x, high.y}, {low.x, high.y}}}));
  }

  /// A corner that would reach out further than `mitre` times the distance is cut off.
  [[nodiscard]] Geometry grown(const Geometry& shape, double by, double mitre) const {
    return own(GEOSBufferWithStyle_r(context, shape.get(), by, 1, GEOSBUF_CAP_FLAT, GEOSBUF_JOIN_MITRE, mitre));
  }

  [[nodiscard]] std::string text(const Geometry& shape) const {
    GEOSWKTWriter* writer = GEOSWKTWriter_create_r(context);
    GEOSWKTWriter_setTrim_r(context, writer, 1);
    char* written = GEOSWKTWriter_write_r(context, writer, shape.get());
    GEOSWKTWriter_destroy_r(context, writer);
    return taken(written);
  }

  [[nodiscard]] std::string taken(char* written) const {
    std::string copy = written != nullptr ? written : "";
    GEOSFree_r(context, written);
    return copy;
  }

  [[nodiscard]] std::vector<vec2> corners(const GEOSGeometry* ring, bool is_hole) const {
    const GEOSCoordSequence* sequence = GEOSGeom_getCoordSeq_r(context, ring);
    std::vector<dvec2> exact(GEOSGeomGetNumPoints_r(context, ring));
    GEOSCoordSeq_copyToBuffer_r(context, sequence, &exact[0].x, 0, 0);
    char runs_left = 0;
    GEOSCoordSeq_isCCW_r(context, sequence, &runs_left);
    if ((runs_left != 0) == is_hole) std::ranges::reverse(exact);
    return {exact.begin() + 1, exact.end()};
  }

  GEOSContextHandle_t context = GEOS_init_r();

 private:
  static std::vector<GEOSGeometry*> loose(std::span<Geometry> parts) {
    std::vector<GEOSGeometry*> released(parts.size());
    std::ranges::transform(parts, released.begin(), &Geometry::release);
    return released;
  }

  [[nodiscard]] Geometry collected(int type, std::vector<Geometry> parts) const {
    return own(GEOSGeom_createCollection_r(context, type, loose(parts).data(), static_cast<unsigned>(parts.size())));
  }

  std::string error_;
};

Geos::Geometry shape_of(const Geos& geos, const Polygon& polygon, dvec2 origin) {
  std::vector<Geos::Geometry> holes(polygon.size() - 1);
  const auto ring = [&](const std::vector<DVec2>& corners) { return geos.ring(corners, origin); };
  // Holes may overlap. Joining many is slow, so first see whether these do.
  if (holes.size() > 100) {
    std::vector<Geos::Geometry> rings(holes.size());
    std::transform(polygon.begin() + 1, polygon.end(), rings.begin(), ring);
    Geos::Geometry shape = geos.filled(ring(polygon[0]), std::move(rings));
    if (GEOSisValid_r(geos.context, shape.get()) == 1) return shape;
  }
  const auto filled = [&](const std::vector<DVec2>& corners) { return geos.filled(ring(corners)); };
  std::transform(polygon.begin() + 1, polygon.end(), holes.begin(), filled);
  return geos.own(GEOSDifference_r(geos.context, filled(polygon[0]).get(), geos.joined(std::move(holes)).get()));
}

Geos::Geometry united(const Geos& geos, std::span<const Polygon> polygons, dvec2 origin) {
  std::vector<Geos::Geometry> parts;
  for (const Polygon& polygon : polygons) parts.push_back(shape_of(geos, polygon, origin));
  return geos.joined(std::move(parts));
}

/// GEOS's time grows faster than a shape's corners, so this shrinks a large floor one tile at a time.
class Shrinker {
 public:
  explicit Shrinker(const Geos& geos) : geos_(geos) {}

  /// The box is in whole metres, and does not touch the floor.
  std::vector<std::vector<vec2>> rings(const Geos::Geometry& floor, dvec2 low, dvec2 high) && {
    shrink_tile(floor, low, high);
    const Geos::Geometry stitched = geos_.joined(std::move(at_seams_));
    for (const GEOSGeometry* part : geos_.polygons(stitched)) add_outline(part), add_holes(part);
    return std::move(rings_);
  }

 private:
  static constexpr int tile_corners = 2000;
  static constexpr double least_side = 8;
  static constexpr double reach = 1;  ///< No wall further away than this bears on a tile.

  void shrink_tile(const Geos::Geometry& near, dvec2 low, dvec2 high) {
    const int axis = high.y - low.y > high.x - low.x ? 1 : 0;
    if (GEOSGetNumCoordinates_r(geos_.context, near.get()) > tile_corners && high[axis] - low[axis] >= 2 * least_side) {
      dvec2 first_high = high;
      dvec2 second_low = low;
      first_high[axis] = second_low[axis] = std::round((low[axis] + high[axis]) / 2);
      for (const auto& [from, to] : {std::pair(low, first_high), std::pair(second_low, high)})
        shrink_tile(geos_.common(near, geos_.box(from - reach, to + reach)), from, to);
      return;
    }
    // Shrinking too far and growing back closes the gaps. A sharp tip could grow too far, so that is cut off again.
    const Geos::Geometry grown = geos_.grown(geos_.grown(near, -least_gap / 2, 1.1), least_gap / 2 - core_radius, 2);
    Geos::Geometry opened = geos_.common(grown, geos_.grown(near, 0.005 - core_radius, 1.1));
    if (!is_clear_within(opened.get(), low, high)) opened = geos_.common(opened, geos_.box(low, high));
    const Geos::Geometry exact = geos_.own(GEOSGeom_setPrecision_r(geos_.context, opened.get(), 1 / lattice, 0));
    for (const GEOSGeometry* part : geos_.polygons(exact)) {
      if (is_clear_within(part, low, high))
        add_outline(part);
      else
        at_seams_.push_back(geos_.filled(geos_.copy(GEOSGetExteriorRing_r(geos_.context, part))));
      add_holes(part);
    }
  }

  [[nodiscard]] bool is_clear_within(const GEOSGeometry* shape, dvec2 low, dvec2 high) const {
    dvec2 least{};
    dvec2 most{};
    if (GEOSGeom_getExtent_r(geos_.context, shape, &least.x, &least.y, &most.x, &most.y) == 0) return true;  // Empty.
    return least.x > low.x && least.y > low.y && most.x < high.x && most.y < high.y;
  }

  void add_outline(const GEOSGeometry* part) {
    rings_.push_back(geos_.corners(GEOSGetExteriorRing_r(geos_.context, part), false));
  }

  void add_holes(const GEOSGeometry* part) {
    for (int hole = 0; hole < GEOSGetNumInteriorRings_r(geos_.context, part); ++hole)
      rings_.push_back(geos_.corners(GEOSGetInteriorRingN_r(geos_.context, part, hole), true));
  }

  const Geos& geos_;
  std::vector<std::vector<vec2>> rings_;
  std::vector<Geos::Geometry> at_seams_;  ///< Without their holes, which are already among the rings.
};

}  // namespace

void check_polygons(std::span<const Polygon> polygons, size_t most_corners) {
  size_t corners = 0;
  for (const Polygon& polygon : polygons) {
    if (polygon.empty()) fail(ErrorCode::invalid_argument, "a polygon has no outline");
    for (const std::vector<DVec2>& ring : polygon) {
      if (ring.size() < 3) fail(ErrorCode::invalid_argument, "a ring has fewer than three corners");
      for (const DVec2 corner : ring) {
        if (!(std::abs(corner.x) <= limits::scene_metres && std::abs(corner.y) <= limits::scene_metres))
          fail(ErrorCode::invalid_argument, "the corner at x {}, y {} is not within {} m of the origin", corner.x,
               corner.y, limits::scene_metres);
      }
      corners += ring.size();
    }
  }
  if (corners == 0) fail(ErrorCode::invalid_argument, "it has no polygon");
  if (corners > most_corners)
    fail(ErrorCode::over_limit, "it has {} corners, and the limit is {}", corners, most_corners);

  const Geos geos;
  for (const Polygon& polygon : polygons) {
    for (const std::vector<DVec2>& ring : polygon) {
      char* reason = nullptr;
      GEOSGeometry* fault = nullptr;
      // A ring may touch itself, as one does that goes round a hole.
      if (GEOSisValidDetail_r(geos.context, geos.filled(geos.ring(ring)).get(),
                              GEOSVALID_ALLOW_SELFTOUCHING_RING_FORMING_HOLE, &reason, &fault) == 1)
        continue;
      static_cast<void>(geos.taken(reason));
      DVec2 at = ring[0];
      if (fault != nullptr) {
        const Geos::Geometry point = geos.own(fault);
        GEOSGeomGetX_r(geos.context, point.get(), &at.x);
        GEOSGeomGetY_r(geos.context, point.get(), &at.y);
      }
      fail(ErrorCode::invalid_argument, "the ring that starts at x {}, y {} crosses itself at x {:.2f}, y {:.2f}",
           ring[0].x, ring[0].y, at.x, at.y);
    }
  }
}

std::pair<dvec2, dvec2> bounds_of(std::span<const Polygon> polygons) {
  dvec2 low(HUGE_VAL);
  dvec2 high(-HUGE_VAL);
  for (const Polygon& polygon : polygons) {
    for (const DVec2 corner : polygon[0]) low = glm::min(low, to_glm(corner)), high = glm::max(high, to_glm(corner));
  }
  return {low, high};
}

double size_of(std::span<const Polygon> polygons) {
  const Geos geos;
  double size = 0;
  GEOSArea_r(geos.context, united(geos, polygons, bounds_of(polygons).first).get(), &size);
  return size;
}

ShrunkFloor shrink(std::span<const Polygon> polygons) {
  check_polygons(polygons, limits::floor_corners);
  const auto [low, high] = bounds_of(polygons);
  if (const dvec2 size = high - low; std::max(size.x, size.y) > limits::floor_side) {
    fail(ErrorCode::over_limit, "the floor is {:.0f} m by {:.0f} m, and the limit is {} m a side. Is it in metres?",
         size.x, size.y, limits::floor_side);
  }
  const Geos geos;
  const dvec2 centre = glm::round((low + high) / 2.0);
  return {centre,
          Shrinker(geos).rings(united(geos, polygons, centre), glm::floor(low - centre) - 1.0,
                               glm::ceil(high - centre) + 1.0),
          geos.text(united(geos, polygons, {}))};
}

std::string outline_of(const Mesh& mesh) {
  const Geos geos;
  std::vector<Geos::Geometry> parts;
  for (uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    const auto at = [&](uint32_t i) { return to_public(dvec2(mesh.origin) + dvec2(corner(mesh, triangle, i).place)); };
    parts.push_back(geos.filled(geos.ring(std::array{at(0), at(1), at(2)})));
  }
  return geos.text(geos.grown(geos.joined(std::move(parts)), core_radius, 2));
}

}  // namespace throng::walk
