// Patches three.js's materials to pose and colour members.

/** @import { DataTexture, Material } from 'three' */
/** @import * as Api from './throng-three.js' */

export const COLOURS_WIDTH = 2048;

const POSE_GLSL = /* glsl */ `
uniform highp sampler2D throngData;
uniform float throngTime;
attribute float _vertex;
// First frame; intervals, negative if it plays once; phase at time zero; cycles a second.
attribute vec4 throngTrack0, throngTrack1, throngTrack2;
// For the first two tracks: how far the fade has come at time zero, and how far it goes in a second.
attribute vec4 throngFades;
vec3 throngPosition, throngNormal;

vec4 throngTexel(int index) {
  return texelFetch(throngData, ivec2(index % THRONG_WIDTH, index / THRONG_WIDTH), 0);
}

vec3 throngUnpackNormal(float stored) {
  int bits = int(stored);
  vec2 square = vec2(bits << 20 >> 20, bits << 8 >> 20) / 2047.0;
  float z = 1.0 - abs(square.x) - abs(square.y);
  return normalize(vec3(square + (1.0 - 2.0 * step(0.0, square)) * max(-z, 0.0), z));
}

#if THRONG_FLAKES
// A far member is a few triangles that face the camera. Each has the area that its patch of the surface shows.
vec3 throngAreas;

void throngBegin() {
  throngAreas = vec3(0.0);
}

void throngAddFrame(int frame, float weight) {
  vec4 point = throngTexel(frame + int(_vertex) / 3);
  vec3 sides = vec3(ivec3(point.w) >> ivec3(0, 8, 16) & 255) * (THRONG_DIAGONAL / 255.0);
  throngPosition += point.xyz * weight;
  throngAreas += sides * sides * weight;
}

void throngEnd() {
  mat4 toView = modelViewMatrix * instanceMatrix;
  vec3 toEye = projectionMatrix[2][3] == 0.0 ? vec3(0.0, 0.0, 1.0) : -(toView * vec4(throngPosition, 1.0)).xyz;
  vec3 towards = normalize(toEye * mat3(toView));
  // Each triangle is turned by a sixth from the last, so that they lean no one way.
  float angle = 2.0943951 * _vertex + 1.0471976 * float(int(_vertex) / 3);
  vec3 corner = normalize(vec3(sin(-angle), cos(angle), 0.0) * mat3(toView));
  float radius = 0.8774 * sqrt(length(throngAreas * towards));
  throngPosition += (corner - towards * THRONG_SETBACK) * radius;
  throngNormal += normalize(throngAreas * throngAreas * (towards + corner) + 1e-20 * towards);
}
#elif THRONG_PAIRS > 0
mat3x4 throngBone(int frame, float bone) {
  int at = frame + 3 * int(bone);
  return mat3x4(throngTexel(at), throngTexel(at + 1), throngTexel(at + 2));
}

vec4 throngBound, throngPairs[THRONG_PAIRS];
mat3x4 throngRows;

void throngBegin() {
  int at = int(_vertex) * (1 + THRONG_PAIRS);
  throngBound = throngTexel(at);
  for (int i = 0; i < THRONG_PAIRS; ++i) throngPairs[i] = throngTexel(at + 1 + i);
  throngRows = mat3x4(0.0);
}

void throngAddFrame(int frame, float weight) {
  for (int i = 0; i < THRONG_PAIRS; ++i) {
    vec4 pair = throngPairs[i];
    if (pair.y > 0.0) throngRows += throngBone(frame, pair.x) * (pair.y * weight);
    if (pair.w > 0.0) throngRows += throngBone(frame, pair.z) * (pair.w * weight);
  }
}

void throngEnd() {
  throngPosition = vec4(throngBound.xyz, 1.0) * throngRows;
  // By the inverse transpose, up to its length: right under uneven and negative scale.
  mat3 m = mat3(throngRows);
  mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  vec3 turned = throngUnpackNormal(throngBound.w) * cofactors * sign(dot(m[0], cofactors[0]));
  throngNormal += turned / max(length(turned), 1e-30);
}
#else
void throngBegin() {}
void throngEnd() {}

void throngAddFrame(int frame, float weight) {
  vec4 baked = throngTexel(frame + int(_vertex));
  throngPosition += baked.xyz * weight;
  throngNormal += throngUnpackNormal(baked.w) * weight;
}
#endif

void throngPose() {
  throngPosition = vec3(0.0);
  throngNormal = vec3(0.0, 1e-6, 0.0);
  throngBegin();
  vec2 fades = smoothstep(0.0, 1.0, throngFades.xz + throngFades.yw * throngTime);
  vec3 weights = vec3(fades.x, (1.0 - fades.x) * vec2(fades.y, 1.0 - fades.y));
  int frames = fades.x < 1.0 ? 6 : 2;
  for (int i = 0; i < frames; ++i) {
    vec4 track = i < 2 ? throngTrack0 : i < 4 ? throngTrack1 : throngTrack2;
    float phase = track.z + track.w * throngTime;
    float exact = (track.y < 0.0 ? clamp(phase, 0.0, 1.0) : fract(phase)) * abs(track.y);
    float first = min(floor(exact), abs(track.y) - 1.0);
    float blend = THRONG_INTERPOLATES ? exact - first : step(0.5, exact - first);
    float weight = weights[i / 2] * (i % 2 == 0 ? 1.0 - blend : blend);
    int frame = int(track.x + first) + i % 2;
    if (weight > 0.0) throngAddFrame(THRONG_FIRST_FRAME + frame * THRONG_FRAME_TEXELS, weight);
  }
  throngEnd();
}
`;

// A member has a texel for each role, whose w is 1 if it is coloured, and then a tint for each part.
const COLOURS_GLSL = /* glsl */ `
uniform highp sampler2D throngColours;
attribute float throngMember;

vec4 throngColour(int slot) {
  int index = int(throngMember) * THRONG_SLOTS + slot;
  return slot < 0 ? vec4(0.0) : texelFetch(throngColours, ivec2(index % ${COLOURS_WIDTH}, index / ${COLOURS_WIDTH}), 0);
}
`;

const COLOUR_FLAKE_GLSL = /* glsl */ `
// Its role, and its luminance over the role's mean.
attribute vec2 throngSwatch;

vec3 throngDressed(vec3 albedo) {
  vec4 colour = throngColour(int(throngSwatch.x));
  return mix(albedo, colour.rgb * throngSwatch.y, colour.w) * throngColour(THRONG_TINT_SLOT).rgb;
}
`;

const COLOUR_VERTEX_GLSL = /* glsl */ `
flat varying vec4 throngRoles[THRONG_ROLES];
flat varying vec3 throngTint;
varying vec2 throngUv;

void throngDress() {
  for (int i = 0; i < THRONG_ROLES; ++i) throngRoles[i] = throngColour(THRONG_ROLE_SLOTS[i]);
  throngTint = throngColour(THRONG_TINT_SLOT).rgb;
  throngUv = THRONG_UV;
}
`;

const COLOUR_FRAGMENT_GLSL = /* glsl */ `
uniform sampler2D throngMask;
flat varying vec4 throngRoles[THRONG_ROLES];
flat varying vec3 throngTint;
varying vec2 throngUv;

// A role keeps its pattern, round the member's colour as its mean.
vec3 throngRecoloured(vec3 albedo, int i) {
  float mean = THRONG_MEANS[i];
  float pattern = mean > 1e-3 ? dot(albedo, vec3(0.2126, 0.7152, 0.0722)) / mean : 1.0;
  return mix(albedo, throngRoles[i].rgb * pattern, throngRoles[i].w);
}

vec3 throngDressed(vec3 albedo) {
  vec3 result = throngRecoloured(albedo, 0);
#if THRONG_ROLES > 1
  vec3 mask = texture(throngMask, throngUv).rgb;
  for (int i = 1; i < 4; ++i) {
    if (THRONG_ROLE_SLOTS[i] >= 0) result = mix(result, throngRecoloured(albedo, i), mask[i - 1]);
  }
#endif
  return result * throngTint;
}
`;

/** @param {Record<string, unknown>} values */
const definesOf = (values) => Object.entries(values)
  .map(([name, value]) => `#define THRONG_${name} ${value}\n`).join('');

/**
 * @template {Material} M
 * @param {M} material
 * @param {Api.Figure} figure
 * @param {{ throngTime: { value: number }, throngColours: { value: DataTexture | null } }} uniforms
 * @param {{ paint?: Api.Paint & { part: number }, flakes?: boolean }} use A shadow has no paint.
 */
export function patch(material, { layout, interpolates, texture, roles, meshes, bounds }, uniforms, use = {}) {
  const { paint, flakes = false } = use;
  const posing = definesOf({
    WIDTH: layout.width, PAIRS: layout.influencePairs, FRAME_TEXELS: layout.frameTexels, INTERPOLATES: interpolates,
    FIRST_FRAME: layout.firstFrame + (flakes ? 0 : layout.flakeTexels), FLAKES: Number(flakes),
    DIAGONAL: Math.hypot(...bounds.max.map((most, i) => most - bounds.min[i])).toExponential(),
    // A flake that faces the light would otherwise shade half of the same one that faces the camera.
    SETBACK: paint ? '0.0' : '1.0',
  });
  const dressing = paint && definesOf({
    SLOTS: roles.length + meshes.length, TINT_SLOT: roles.length + paint.part, ROLES: paint.roles.length,
    ROLE_SLOTS: `int[](${paint.roles})`, UV: paint.mask?.channel ? 'uv1' : 'uv',
    MEANS: `float[](${paint.roles.map((role) => (roles[role]?.luminance ?? 1).toFixed(6))})`,
  });
  // A crowd that nobody has dressed pays nothing for it.
  const dresses = () => dressing && uniforms.throngColours.value !== null;
  material.customProgramCacheKey = () => posing + (dresses() ? dressing : '');
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms, { throngData: { value: texture }, throngMask: { value: paint?.mask } });
    shader.vertexShader = shader.vertexShader
      .replace('void main() {', `\n${posing}${POSE_GLSL}\n$&\nthrongPose();`)
      .replace('#include <beginnormal_vertex>', '$&\nobjectNormal = normalize(throngNormal);')
      .replace('#include <begin_vertex>', '$&\ntransformed = throngPosition;');
    if (!dresses()) return;
    if (flakes) {
      shader.vertexShader = shader.vertexShader
        .replace('void main() {', `\n${dressing}${COLOURS_GLSL}${COLOUR_FLAKE_GLSL}\n$&`)
        .replace('#include <color_vertex>', '$&\nvColor.rgb = throngDressed(vColor.rgb);');
      return;
    }
    shader.vertexUv1s ||= Boolean(paint?.mask?.channel);
    shader.vertexShader = shader.vertexShader
      .replace('void main() {', `\n${dressing}${COLOURS_GLSL}${COLOUR_VERTEX_GLSL}\n$&\nthrongDress();`);
    shader.fragmentShader = shader.fragmentShader
      .replace('void main() {', `\n${dressing}${COLOUR_FRAGMENT_GLSL}\n$&`)
      .replace('#include <color_fragment>', '$&\ndiffuseColor.rgb = throngDressed(diffuseColor.rgb);');
  };
  return material;
}
