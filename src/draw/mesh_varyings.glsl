// The includer defines VARYING as `in` or `out`. Values share vectors, since CPU devices pay for each vector.
layout(location = 0) VARYING vec4 normal_and_u;
layout(location = 1) VARYING vec4 colour_and_v;  // For motion, the position before in place of the colour.
layout(location = 2) VARYING vec4 position_and_alpha;
layout(location = 3) flat VARYING uvec4 details;  // The material's first two words, the vertex's last, and the member.
layout(location = 4) VARYING vec2 second_uv;
