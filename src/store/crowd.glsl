// For a shader that works on one crowd.
layout(binding = SLOT_CROWD) uniform Crowd {
  CrowdRecord crowd;
};

#include "store/member.glsl"
