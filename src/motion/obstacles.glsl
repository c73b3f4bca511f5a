// A swarm's walls and obstacles.

const uint step_with_obstacles = 1u;

layout(binding = SLOT_STORAGE_1) readonly buffer Obstacles {
  uvec4 obstacles[];
};

uint obstacle_word(uint index) {
  return obstacles[index / 4u][index % 4u];
}

/// The words that list the obstacles near a point: the first, and one past the last.
uvec2 obstacles_near(vec3 position) {
  if (step_index != step_with_obstacles) return uvec2(0u);
  vec3 fraction = (position - swarm.low.xyz) / max(swarm.high.xyz - swarm.low.xyz, 1e-20);
  uvec3 cell = uvec3(ivec3(clamp(fraction, 0.0, 0.999) * float(obstacle_grid_side)));
  uint index = (cell.z * obstacle_grid_side + cell.y) * obstacle_grid_side + cell.x;
  return uvec2(obstacle_word(index), obstacle_word(index + 1u));
}

/// Where a body's centre is. On the ground, it rests on that.
vec3 body_centre(vec3 position) {
  if (swarm.on_ground != 0u) position.y = ground_under(ground_heights(), crowd.ground, position).y + swarm.body_radius;
  return position;
}

/// The way out of an obstacle, and in w how far the body's surface is from it: below zero, they overlap.
vec4 clearance(uint listed, vec3 centre) {
  uint at = first_obstacle_texel + texels_per_obstacle * obstacle_word(listed);
  vec4 place = uintBitsToFloat(obstacles[at]);
  mat3 rotation = rotation_matrix(uintBitsToFloat(obstacles[at + 1u]));
  vec3 local = (centre - place.xyz) * rotation;
  vec3 beyond = abs(local) - as_floats(obstacles[at + 2u]);
  float deepest = max(beyond.x, max(beyond.y, beyond.z));
  vec3 outwards = deepest > 0.0 ? max(beyond, 0.0) : vec3(equal(beyond, vec3(deepest)));
  vec3 side = mix(vec3(1.0), vec3(-1.0), lessThan(local, vec3(0.0)));
  return vec4(rotation * (side * unit(outwards)),
              (deepest > 0.0 ? length(outwards) : deepest) - place.w - swarm.body_radius);
}

vec3 avoidance(Body body) {
  float reach = max(swarm.speed * swarm.look_ahead, 1e-6);
  vec3 ahead = body.position + body.velocity * swarm.look_ahead;
  vec3 urge = clamp((clamp(ahead, swarm.low.xyz, swarm.high.xyz) - ahead) / reach, -1.0, 1.0);
  if (step_index != step_with_obstacles) return urge;

  vec3 centre = body_centre(body.position);
  for (uvec2 near = obstacles_near(body.position); near.x < near.y; ++near.x) {
    vec4 away = clearance(near.x, centre);
    float closing = -dot(body.velocity, away.xyz);
    // Turning aside keeps a flock moving, where backing off alone would pile it up.
    vec3 aside = unit(flattened(body.velocity + away.xyz * closing));
    urge += (away.xyz + aside) * (max(closing, 0.0) / max(swarm.speed, 1e-6) * clamp(1.0 - away.w / reach, 0.0, 1.0));
  }
  return urge;
}

/// Pushes a body out of whatever it is in. Returns whether it ends up clear.
bool push_out(inout Body body, inout bool pushed) {
  for (uint turn = 0u; turn < 5u; ++turn) {
    vec3 inside = clamp(body.position, swarm.low.xyz, swarm.high.xyz);
    body.velocity *= vec3(greaterThanEqual((inside - body.position) * body.velocity, vec3(0.0)));
    body.position = inside;
    if (step_index != step_with_obstacles) return true;

    bool touched = false;
    vec3 centre = body_centre(body.position);
    for (uvec2 near = obstacles_near(body.position); near.x < near.y; ++near.x) {
      vec4 away = clearance(near.x, centre);
      if (away.w >= 0.0) continue;
      vec3 way = unit(flattened(away.xyz) + vec3(1e-6, 0.0, 0.0));
      vec3 push = way * ((1e-3 + 1e-6 * length(centre) - away.w) / max(dot(way, away.xyz), 0.25));
      body.position += push;
      centre += push;
      body.velocity -= way * min(dot(body.velocity, way), 0.0);
      touched = true;
    }
    if (!touched) return true;
    pushed = true;
  }
  body.position = clamp(body.position, swarm.low.xyz, swarm.high.xyz);
  return false;
}

/// Leaves a body clear of everything: where it is, or else at `fallback`, or else at random. Returns how many places
/// had to be given up.
uint settle(inout Body body, vec3 fallback, inout bool pushed) {
  const uint max_tries = 10u;  // With the most obstacles, this keeps a thread's loops under lavapipe's 65,535 turns.
  uint failures = 0u;
  while (!push_out(body, pushed) && step_index == step_with_obstacles && ++failures < max_tries) {
    body.position =
        failures == 1u ? fallback : mix(swarm.low.xyz, swarm.high.xyz, random(body.tag & member_mask, 8u + failures));
  }
  return failures;
}
