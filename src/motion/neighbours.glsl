// What a body makes of its neighbours. The pass's input is their packed copies, in the order of the grid.

layout(binding = SLOT_STORAGE_0) buffer Cells {
  uint cells[];
};
layout(binding = SLOT_STORAGE_0_TEXELS) uniform usamplerBuffer cell_texels;

uint cell_start(uint key) {
  uint index = counter_words + key;
  if (reads_texels) return word_of(texelFetch(cell_texels, int(index / 4u)), index);
  return cells[index];
}

void add_to_counter(uint counter, uint amount) {
  if (amount > 0u && atomicAdd(cells[2u * counter], amount) > ~amount) atomicAdd(cells[2u * counter + 1u], 1u);
}

/// The bodies in nine rows of cells, as one list. Each row is cut to the chord that the neighbour radius makes in it.
struct Candidates {
  uint count;
  uint alive;
  uint firsts[9];   // Where each row starts in the list,
  uint offsets[9];  // and what takes that to its first body.
};

#define FOR_EACH_ROW(i, BODY) \
  FOR_FOUR(j, FOR_FOUR(k, FOR_INDEX(i, (3u * j + k) % 9u, (j < 3u && k < 3u ? 9u : 0u), BODY)))

/// The first body, and how many. Keys wrap round, and so do the bodies that they lead to.
uvec2 row_run(vec3 at, ivec2 shift, uint alive) {
  ivec2 row = ivec2(at.yz) + shift;
  vec2 gap = max(max(vec2(row) - at.yz, at.yz - vec2(row + 1)), 0.0) / max(swarm.cells_per_metre.yz, 1e-30);
  float chord_squared = swarm.neighbour_radius * swarm.neighbour_radius - dot(gap, gap);
  float reach = sqrt(max(chord_squared, 0.0)) * swarm.cells_per_metre.x;
  ivec2 columns = clamp(ivec2(vec2(at.x - reach, at.x + reach)), 0, int(swarm.last_cell.x));
  uint first_key = key_of(uvec3(columns.x, row));
  uint last_key = key_of(uvec3(columns.y, row));
  uint start = cell_start(first_key);
  bool exists = chord_squared > 0.0 && all(lessThanEqual(uvec2(row), swarm.last_cell.yz));
  return uvec2(start, exists ? cell_start(last_key + 1u) - start + (last_key < first_key ? alive : 0u) : 0u);
}

Candidates candidates_round(vec3 position) {
  Candidates list;
  list.count = 0u;
  list.alive = cell_start(swarm.key_count);
  vec3 at = grid_position(position);
  FOR_EACH_ROW(i, {
    uvec2 run = row_run(at, ivec2(i % 3u, i / 3u) - 1, list.alive);
    list.firsts[i] = list.count;
    list.offsets[i] = run.x - list.count;
    list.count += run.y;
  });
  return list;
}

uint candidate(Candidates list, uint index) {
  uint offset = 0u;
  FOR_EACH_ROW(i, offset = index >= list.firsts[i] ? list.offsets[i] : offset);
  return min(index + offset, index + offset - list.alive);
}

/// A list's length, padded to 8k + 3, and the stride 5k + 2. The two share no factor, so steps of that size visit every
/// entry once, and any eight in a row are spread evenly over the list. A list that is only sampled takes the golden
/// ratio.
uvec2 length_and_stride(uint count) {
  uint k = (count + 4u) >> 3;
  return count > swarm.max_candidates ? uvec2(count, int(float(int(count)) * 0.618034))
                                      : uvec2(8u * k + 3u, 5u * k + 2u);
}

/// The weighted sum of separation, alignment and cohesion. `own` is the body's place in the grid's order.
vec3 flocking(Body body, uint own) {
  Candidates list = candidates_round(body.position);
  vec3 dice = random(body.tag & member_mask, 2u);
  uvec2 tour = length_and_stride(list.count);
  uint index = min(uint(int(dice.z * float(int(tour.x)))), tour.x - 1u);
  uint left = list.count > swarm.max_candidates ? swarm.max_candidates : tour.x;
  float per_radius_squared = 1.0 / (swarm.neighbour_radius * swarm.neighbour_radius);
  float per_separation = 1.0 / max(swarm.separation_radius, 1e-20);

  vec3 apart = vec3(0.0);
  vec3 velocities = vec3(0.0);
  vec3 offsets = vec3(0.0);
  float weights = 0.0;
  uint room = swarm.max_neighbours;
  bool coincides = false;
  // Several to a turn, so that their reads overlap.
  for (; min(left, room) > 0u; left -= min(left, 4u)) {
    FOR_FOUR(i, {
      uint other = index < list.count && i < left ? candidate(list, index) : own;
      index = min(index + tour.y, index + tour.y - tour.x);
      uvec4 texel = input_texel(other);
      vec3 offset = as_floats(texel) - body.position;
      float distance_squared = other == own || room == 0u ? 3e38 : dot(offset, offset);
      float weight = max(1.0 - distance_squared * per_radius_squared, 0.0);
      room -= weight > 0.0 ? 1u : 0u;
      weights += weight;
      offsets += offset * weight;
      velocities += vec3(ivec3(texel.w << 22, texel.w << 12, texel.w << 2) >> 22) * weight;
      apart -= offset * max(inversesqrt(max(distance_squared, 1e-30)) - per_separation, 0.0);
      coincides = coincides || distance_squared == 0.0;
    });
  }
  add_to_counter(count_cap_hits, room == 0u ? 1u : 0u);
  add_to_counter(count_skipped, list.count - min(list.count, swarm.max_candidates));

  if (coincides && swarm.separation_radius > 0.0) apart += direction_from(dice.xy);
  vec3 alignment = velocities * (1.5 / 511.0) - body.velocity * (weights / max(swarm.speed, 1e-20));
  return swarm.weights.x * limited(apart, 2.0) +
         (swarm.weights.y * alignment + swarm.weights.z / swarm.neighbour_radius * offsets) / max(weights, 1.0);
}
