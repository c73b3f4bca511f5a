// Transparency without sorting, after Enderton et al., "Stochastic transparency", 2010. A surface takes its alpha's
// share of a pixel's samples, and the depth test does the rest.

/// Surfaces that overlap must differ in `seed`, or the nearer would take just the samples that the further has.
uint covered_samples(float alpha, uint seed) {
  uvec2 pixel = uvec2(gl_FragCoord.xy);
  if ((seed & 1u) != 0u) pixel = pixel.yx;
  if ((seed & 2u) != 0u) pixel.x = 0u - pixel.x;
  // Roberts' R2 lattice spreads what rounding leaves over evenly among neighbours.
  uint noise = pixel.x * 0xC13FA9A9u + pixel.y * 0x91E10DA5u + seed * 0x9E3779B9u;
  float share = alpha * (float(coverage_samples) + 0.001) + float(int(noise >> 8)) / 16777216.0;
  uint run = (1u << min(uint(share), coverage_samples)) - 1u;
  uint first = (((noise ^ (noise >> 15)) * 0x2C1B3C6Du) >> 24) % coverage_samples;
  return (run << first) | (run >> (coverage_samples - first));
}
