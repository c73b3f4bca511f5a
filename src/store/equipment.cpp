#include "store/equipment.hpp"

#include <algorithm>

#include "store/batch.hpp"

namespace throng::store {
namespace {

/// A joint-by-joint blend can swing a socket further than any frame does.
constexpr float socket_margin = 1.25F;

vec3 origin_from(const Crowd& from, const Crowd& of) {
  return to_glm(of.options().origin) - to_glm(from.options().origin);
}

/// `cleared` remembers the crowds that are known not to lead to `item`.
bool is_carried_by(const Crowds& crowds, CrowdId crowd, CrowdId item, std::set<uint32_t>& cleared) {
  if (crowd == item) return true;
  if (!cleared.insert(crowd.index).second) return false;
  return std::ranges::any_of(crowds[crowd].placements.loads(), [&](const auto& load) {
    return is_carried_by(crowds, load.second.carrier, item, cleared);
  });
}

Extent::Summary carried_extent(const Crowd& crowd, const Crowd& carrier, const Extent::Summary& parents) {
  const Extent::Summary& offsets = crowd.placements.offsets();
  const Extent::Summary sockets = carrier.socket_extent();
  if (offsets.positions.empty() || sockets.positions.empty()) return {};
  const float reach = socket_margin * parents.max_scale * (sockets.radius() + sockets.max_scale * offsets.radius());
  const vec3 origin = origin_from(crowd, carrier);
  return {{origin + parents.positions.min - reach, origin + parents.positions.max + reach},
          parents.min_scale * sockets.min_scale * offsets.min_scale / socket_margin,
          parents.max_scale * sockets.max_scale * offsets.max_scale * socket_margin,
          parents.mirrored || sockets.mirrored || offsets.mirrored};
}

class Survey {
 public:
  explicit Survey(const Crowds& crowds) : crowds_(crowds) {}

  size_t visit(CrowdId id) {
    if (const auto known = places_.find(id.index); known != places_.end()) return known->second;
    const Crowd& crowd = crowds_[id];
    Extent::Summary extent = crowd.own_extent();
    for (const auto& [index, load] : crowd.placements.loads()) {
      const size_t carrier = visit(load.carrier);
      extent.add(carried_extent(crowd, crowds_[load.carrier], result[carrier].extent));
    }
    if (extent.positions.empty()) extent = {{vec3(0), vec3(0)}, 0, 0};
    result.push_back({id, extent});
    return places_[id.index] = result.size() - 1;
  }

  std::vector<CrowdExtent> result;

 private:
  const Crowds& crowds_;
  std::map<uint32_t, size_t> places_;
};

}  // namespace

Crowd& crowd_of(const Crowds& crowds, const Member& member) {
  Crowd& crowd = crowds[member.crowd];
  crowd.roster.check_generation(member.index, member.generation);
  return crowd;
}

void attach(const Crowds& crowds, CrowdId id, uint32_t first, std::span<const Attachment> attachments) {
  Crowd& crowd = crowds[id];
  crowd.check_not_lent();
  crowd.roster.check_edit(first, attachments.size());
  std::vector<Link> links;
  links.reserve(attachments.size());
  std::set<uint32_t> cleared;
  check_entries("attachment", first, attachments, [&](const Attachment& attachment) {
    const Member& parent = attachment.parent;
    links.push_back(
        {parent.crowd, parent.index, socket_bone(crowd_of(crowds, parent).figure().data(), attachment.socket)});
    check_transform(attachment.offset);
    if (is_carried_by(crowds, parent.crowd, id, cleared)) {
      fail(ErrorCode::invalid_argument, "it would make a cycle: a crowd cannot carry itself, or one that carries it");
    }
  });
  crowd.placements.make_room_for_links();
  for (uint32_t i = 0; i < links.size(); ++i) {
    const FigureData& bearer = crowds[links[i].crowd].figure().data();
    crowd.placements.set(first + i, socket_offset(bearer, crowd.figure().data(), attachments[i].offset), links[i]);
  }
}

void detach(const Crowds& crowds, CrowdId id, uint32_t first, uint32_t count) {
  Crowd& crowd = crowds[id];
  crowd.roster.check_edit(first, count);
  for (uint32_t member = first; member < first + count; ++member) {
    if (crowd.placements.link(member) && !is_located(crowds, crowd, member)) {
      fail(ErrorCode::wrong_order, "only the GPU knows where member {} is carried: drop it with read_members and place",
           member);
    }
  }
  for (uint32_t member = first; member < first + count; ++member) {
    if (crowd.placements.link(member)) crowd.drop(member, transform_of(crowds, crowd, member));
  }
}

void unburden(const Crowds& crowds, CrowdId carrier, uint32_t first, uint32_t end) {
  crowds.for_each([&](CrowdId, Crowd& crowd) {
    const auto load = crowd.placements.loads().find(carrier.index);
    if (load == crowd.placements.loads().end()) return;
    const auto& pairs = load->second.parents_and_members;
    for (const auto& [parent, member] : std::vector(pairs.lower_bound({first, 0}), pairs.lower_bound({end, 0}))) {
      crowd.drop(member, transform_of(crowds, crowd, member));
      crowd.looks.set_flag(member, kernel::look_hidden, true);
    }
  });
}

Transform transform_of(const Crowds& crowds, const Crowd& crowd, uint32_t member) {
  const Transform own = crowd.own_transform(member);
  const std::optional<Link> link = crowd.placements.link(member);
  if (!link) return own;
  const Crowd& carrier = crowds[link->crowd];
  const Transform placed = transform_of(crowds, carrier, link->parent);
  mat4 parent = to_matrix(placed);
  parent[3] += vec4(origin_from(crowd, carrier), 0);
  return to_transform(parent * carrier.bone(link->parent, link->bone, placed) * to_matrix(own));
}

bool is_located(const Crowds& crowds, const Crowd& crowd, uint32_t member) {
  const std::optional<Link> link = crowd.placements.link(member);
  return link ? is_located(crowds, crowds[link->crowd], link->parent) : crowd.placements.knows(member);
}

bool is_hidden(const Crowds& crowds, const Crowd& crowd, uint32_t member) {
  const std::optional<Link> link = crowd.placements.link(member);
  return crowd.options().hidden || crowd.looks.has_flag(member, kernel::look_hidden) ||
         (link && is_hidden(crowds, crowds[link->crowd], link->parent));
}

std::optional<float> sway_of(const Crowds& crowds, const Crowd& crowd, const Extent::Summary& extent) {
  std::optional<float> sway;

  for (const auto& [index, load] : crowd.placements.loads()) {
    const CrowdState& parents = *crowds[load.carrier].state();
    const Extent::Summary sockets = crowds[load.carrier].socket_extent();
    if (parents.bounds_changed || !parents.reshaped.empty() || parents.has_actors || parents.record.links != 0 ||
        parents.options.max_distance != unlimited || parents.options.priority || parents.options.hidden ||
        sockets.min_scale < 0.999F * sockets.max_scale) {
      return std::nullopt;
    }
    const float swing =
        glm::length(sockets.positions.size()) + 2 * sockets.max_scale * crowd.placements.offsets().radius();
    sway = std::max(sway.value_or(0), swing * parents.extent.max_scale + crowd.reach() * extent.max_scale);
  }
  return sway;
}

std::vector<CrowdExtent> survey(const Crowds& crowds) {
  Survey walk(crowds);
  crowds.for_each([&](CrowdId id, const Crowd&) { walk.visit(id); });
  return std::move(walk.result);
}

}  // namespace throng::store
