// Where a member is in its clip. All in integers: float seconds would stutter within a day.
//
// Time is microseconds, as the low and high words of 64 bits. A track is one texel:
//   x  start time, bits 0 to 31
//   y  start time, bits 32 to 47 | clip << 16 | repeat mode << 30
//   z  rate, signed, in 2^-44 cycles a microsecond
//   w  phase at the start, in 2^-31 cycles

KERNEL_CONSTANT uint repeat_loop = 0u;
KERNEL_CONSTANT uint repeat_once = 1u;
KERNEL_CONSTANT uint repeat_ping_pong = 2u;
KERNEL_CONSTANT uint whole_cycle = 0x80000000u;
KERNEL_CONSTANT uint rate_fraction_bits = 44u;

KERNEL_FUNCTION uint track_clip(uvec4 track) {
  return (track.y >> 16) & 0x3FFFu;
}

/// Time since the 48-bit moment in `record.xy`, or zero before it. Right for 4.4 years either way, on any clock.
KERNEL_FUNCTION uvec2 elapsed_since(uvec4 record, uvec2 now) {
  uint high = (now.y - record.y - (now.x < record.x ? 1u : 0u)) & 0xFFFFu;
  return high >= 0x8000u ? uvec2(0u) : uvec2(now.x - record.x, high);
}

KERNEL_FUNCTION float as_microseconds(uvec2 time) {
  return float(time.x) + float(int(time.y)) * 4294967296.0f;
}

/// In 2^-31 cycles, modulo two cycles: the second is a ping-pong's way back.
KERNEL_FUNCTION uint track_position(uvec4 track, uvec2 elapsed) {
  bool backwards = int(track.z) < 0;
  uint rate = backwards ? 0u - track.z : track.z;
  uint high = 0u;
  uint low = 0u;
  umulExtended(rate, elapsed.x, high, low);
  uint shift = rate_fraction_bits - 31u;
  uint travelled = (low >> shift) | ((high + rate * elapsed.y) << (32u - shift));

  // The integer wraps after two cycles, so a float says whether a one-shot has gone that far.
  bool far_gone = float(int(rate)) * as_microseconds(elapsed) > 1.5f * 17592186044416.0f;
  uint room = backwards ? track.w : whole_cycle - track.w;
  if (track.y >> 30 == repeat_once) travelled = far_gone ? room : min(travelled, room);
  return backwards ? track.w - travelled : track.w + travelled;
}

/// From 0 at the clip's start to 1 at its end.
KERNEL_FUNCTION float track_phase(uvec4 track, uvec2 elapsed) {
  uint position = track_position(track, elapsed);
  uint folded = position > whole_cycle ? 0u - position : position;
  if (track.y >> 30 == repeat_loop) folded = position & (whole_cycle - 1u);
  return float(int(folded >> 7)) * (1.0f / 16777216.0f);
}

// A member's tracks form a stack, newest first. A ramp says how far one track covers all those under it:
//   x, y  start time, as in a track
//   z     1 / duration in microseconds, as a float. Zero: it has always been at its full weight.
//   w     the weight that it reaches, as a float
KERNEL_CONSTANT uint max_tracks = 4u;

KERNEL_FUNCTION float ramp_weight(uvec4 ramp, uvec2 now) {
  float t = ramp.z == 0u ? 1.0f : min(as_microseconds(elapsed_since(ramp, now)) * uintBitsToFloat(ramp.z), 1.0f);
  return t * t * (3.0f - 2.0f * t) * uintBitsToFloat(ramp.w);
}

/// The two frames round a phase. A clip of n intervals has n + 1 frames, so neither is ever another clip's.
struct FramePair {
  uint first;
  float blend;
};

KERNEL_FUNCTION FramePair frames_at(float phase, uint intervals, bool interpolate) {
  float exact = phase * float(int(intervals));
  float first = interpolate ? min(floor(exact), float(int(intervals) - 1)) : floor(exact + 0.5f);
  FramePair frames;
  frames.first = uint(int(first));
  frames.blend = interpolate ? exact - first : 0.0f;
  return frames;
}
