// Sun, ambient light, cascaded shadows and fog. The includer defines LIGHT as its LightRecord.

layout(binding = SLOT_DEPTH) uniform sampler2DArrayShadow shadow_maps;

struct Surface {
  vec3 position;  // Local.
  vec3 normal;
  vec3 albedo;
  vec3 emission;
  float roughness;
  float metallic;
  float occlusion;
};

/// Where to look in cascade `i`, or `coarser` if it does not reach `position`.
vec4 cascade_lookup(uint i, vec3 position, vec3 normal, vec4 coarser) {
  vec4 texel = LIGHT.cascades[i].texel;
  vec3 at = (LIGHT.cascades[i].map_from_local * vec4(position + normal * (1.5 * texel.x), 1.0)).xyz;
  bool inside = max(abs(at.x - 0.5), abs(at.y - 0.5)) < 0.5 - 2.0 * texel.z;
  // A receiver beyond the casters' range of depth must still tell them from the empty map.
  return inside ? vec4(at.xy, float(i), clamp(at.z + texel.y * dot(normal, normal), 1e-4, 1.0 - 1e-4)) : coarser;
}

/// The share of the sun that reaches `position`. A surface that is in the maps itself passes its normal, and looks
/// itself up a texel or so outside; one that is not passes zero.
float sunlight(vec3 position, vec3 normal) {
  if (cascade_count == 0u) return 1.0;
  vec4 lookup = vec4(0.0, 0.0, -1.0, 0.0);
  FOR_INDEX(i, 3u, cascade_count, lookup = cascade_lookup(i, position, normal, lookup));
  FOR_INDEX(i, 2u, cascade_count, lookup = cascade_lookup(i, position, normal, lookup));
  FOR_INDEX(i, 1u, cascade_count, lookup = cascade_lookup(i, position, normal, lookup));
  FOR_INDEX(i, 0u, cascade_count, lookup = cascade_lookup(i, position, normal, lookup));
  float lit = 0.0;
  if (multisampled) {
    float reach = 0.5 * LIGHT.cascades[0].texel.z;
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
      vec2 offset = vec2(tap % 2 == 0 ? -reach : reach, tap < 2 ? -reach : reach);
      lit += 0.25 * texture(shadow_maps, lookup + vec4(offset, 0.0, 0.0));
    }
  } else {
    lit = texture(shadow_maps, lookup);
  }
  return lookup.z < 0.0 ? 1.0 : lit;
}

vec3 ambient_light(float up) {
  return mix(LIGHT.ground.rgb, LIGHT.sky.rgb, 0.5 + 0.5 * up);
}

float fog_at(vec3 position) {
  float t = has_fog ? clamp(length(position) * LIGHT.fog_ramp.x + LIGHT.fog_ramp.y, 0.0, 1.0) : 0.0;
  return t * t * (3.0 - 2.0 * t);
}

vec3 fogged(vec3 colour, vec3 position) {
  return has_fog ? mix(colour, LIGHT.fog_colour.rgb, fog_at(position)) : colour;
}

/// How squarely a normal faces the sun, and how far up it points. Matt light is linear in both, so they can be
/// averaged.
vec2 exposure_of(vec3 normal) {
  return vec2(max(dot(normal, LIGHT.to_sun.xyz), 0.0), normal.y);
}

vec3 shade(Surface surface, vec2 exposure, vec3 to_eye) {
  vec3 n = surface.normal;
  vec3 sun = LIGHT.sun.rgb * (exposure.x * sunlight(surface.position, n));
  if (!has(feature_gloss)) return fogged(surface.albedo * (sun + ambient_light(exposure.y)), surface.position);

  // GGX, with the visibility and Fresnel terms merged as by Kelemen and Szirmay-Kalos.
  vec3 halfway = normalize(to_eye + LIGHT.to_sun.xyz + 1e-6);
  float alpha = max(surface.roughness * surface.roughness, 0.03);
  float aligned = max(dot(n, halfway), 0.0);
  float spread = alpha / (aligned * aligned * (alpha * alpha - 1.0) + 1.0);
  float grazing = dot(halfway, to_eye);
  float highlight = spread * spread / (max(grazing * grazing, 0.1) * (4.0 * surface.roughness + 2.0));
  vec3 reflectance = mix(vec3(0.04), surface.albedo, surface.metallic);
  vec3 colour = surface.albedo * (1.0 - surface.metallic) * (sun + ambient_light(exposure.y) * surface.occlusion);
  float mirrored_up = mix(reflect(-to_eye, n).y, n.y, surface.roughness);
  colour += reflectance * (sun * highlight + ambient_light(mirrored_up) * surface.occlusion);
  return fogged(colour + surface.emission, surface.position);
}
