// Plays a figure from `throng export --for three` on instances. throng-three.d.ts describes the calls.
import {
  Color, DataTexture, DynamicDrawUsage, FloatType, Frustum, Group, InstancedBufferAttribute, InstancedInterleavedBuffer,
  InstancedMesh, InterleavedBufferAttribute, LOD, Matrix4, Mesh, MeshDepthMaterial, MeshDistanceMaterial, RGBAFormat,
  Sphere, Texture, Vector3, Vector4,
} from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** @import { Camera, Material, Object3D, PointLight, WebGLRenderer } from 'three' */
/** @import * as Api from './throng-three.js' */

/** A member's clips, newest first. Each fades in over all that are older. */
const TRACKS = 3;
/** The shader's time is a float, so it counts from a moment that is never further off than this many seconds. */
const EPOCH_SECONDS = 240;
const BAKE_ID_BYTES = 16;
/** What the shader has of a member, besides its matrix: its tracks, its fades, and its index. */
const STATE_FLOATS = 4 * TRACKS + 4 + 1;
const COLOURS_WIDTH = 2048;
/** The picture's height is known only once something has been drawn. */
const USUAL_HEIGHT = 1080;
const MATRIX = new Matrix4();
const SPHERE = new Sphere();
const VIEWPORT = new Vector4();
const WHITE = new Color(1, 1, 1);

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

#if THRONG_PAIRS > 0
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
const COLOUR_VERTEX_GLSL = /* glsl */ `
uniform highp sampler2D throngColours;
attribute float throngMember;
flat varying vec4 throngRoles[THRONG_ROLES];
flat varying vec3 throngTint;
varying vec2 throngUv;

vec4 throngColour(int slot) {
  int index = int(throngMember) * THRONG_SLOTS + slot;
  return slot < 0 ? vec4(0.0) : texelFetch(throngColours, ivec2(index % ${COLOURS_WIDTH}, index / ${COLOURS_WIDTH}), 0);
}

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
const definesOf = (values) => Object.entries(values).map(([name, value]) => `#define THRONG_${name} ${value}\n`).join('');

/**
 * @template {Material} M
 * @param {M} material
 * @param {Api.Figure} figure
 * @param {{ throngTime: { value: number }, throngColours: { value: DataTexture | null } }} uniforms
 * @param {Api.Paint & { part: number }} [paint] Left out for a shadow.
 */
function patch(material, { layout, interpolates, texture, roles, meshes }, uniforms, paint) {
  const posing = definesOf({
    WIDTH: layout.width, PAIRS: layout.influencePairs, FIRST_FRAME: layout.firstFrame,
    FRAME_TEXELS: layout.frameTexels, INTERPOLATES: interpolates,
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
    shader.vertexUv1s ||= Boolean(paint?.mask?.channel);
    shader.vertexShader = shader.vertexShader
      .replace('void main() {', `\n${dressing}${COLOUR_VERTEX_GLSL}\n$&\nthrongDress();`);
    shader.fragmentShader = shader.fragmentShader
      .replace('void main() {', `\n${dressing}${COLOUR_FRAGMENT_GLSL}\n$&`)
      .replace('#include <color_fragment>', '$&\ndiffuseColor.rgb = throngDressed(diffuseColor.rgb);');
  };
  return material;
}

/** @param {URL} url */
async function download(url) {
  const response = await fetch(url, { cache: 'no-cache' });
  if (!response.ok) throw new Error(`${url}: the server answered ${response.status}`);
  return response;
}

/** @type {typeof Api.loadFigure} */
export async function loadFigure(url) {
  const base = new URL(url, globalThis.document?.baseURI ?? location.href);
  const table = await (await download(base)).json();
  if (table.format !== 'throng-three' || table.version !== 2) {
    throw new Error(`${base} is not version 2 of throng's export for three.js. Export the figure again.`);
  }
  const [glb, data] = await Promise.all([table.mesh, table.data].map(
    async (name) => (await download(new URL(name, base))).arrayBuffer()));
  const gltf = await new GLTFLoader().parseAsync(glb, new URL('.', base).href);

  const { width, height } = table.layout;
  const dataBake = new TextDecoder().decode(data.slice(16 * width * height, 16 * width * height + BAKE_ID_BYTES));
  if (gltf.userData.throngBake !== table.bake || dataBake !== table.bake) {
    throw new Error(`${table.mesh} and ${table.data} do not both belong to ${base}. Export the figure again.`);
  }
  const levels = gltf.scenes.map((scene) => ({
    error: Number(scene.userData.throngError ?? table.error),
    meshes: /** @type {Mesh[]} */ (scene.getObjectsByProperty('isMesh', true)),
  }));
  const { meshes } = levels[0];
  if (!levels.every((level) => level.meshes.every(({ geometry }) => geometry.hasAttribute('_vertex')))) {
    throw new Error(`${table.mesh} has lost its _VERTEX attribute. Have the tool that rewrote it keep that.`);
  }

  const texture = new DataTexture(new Float32Array(data, 0, 4 * width * height), width, height, RGBAFormat, FloatType);
  texture.needsUpdate = true;
  const paints = await Promise.all(meshes.map((mesh) => paintsOf(mesh, gltf.parser)));
  const dispose = () => {
    const used = paints.flat().flatMap(({ material, mask }) => [mask, ...Object.values(material)]);
    for (const value of [texture, ...used]) {
      if (value instanceof Texture) value.dispose();
    }
  };
  const { name, clips, sockets, roles, variants, bounds, reach, error, layout, interpolates } = table;
  return {
    name, clips, sockets, roles, variants, bounds, reach, error, layout, interpolates, meshes, levels, paints, texture,
    dispose,
  };
}

/**
 * A mesh's material in each variant, with what a member's colours need of it.
 * @param {Mesh} mesh
 * @param {import('three/addons/loaders/GLTFLoader.js').GLTFParser} parser
 * @returns {Promise<Api.Paint[]>}
 */
async function paintsOf(mesh, parser) {
  /** @type {{ material: number }[]} */
  const others = mesh.userData.gltfExtensions?.KHR_materials_variants.mappings.slice(1) ?? [];
  const materials = await Promise.all(others.map(async ({ material }) => {
    const other = new Mesh(mesh.geometry, await parser.getDependency('material', material));
    parser.assignFinalMaterial(other);
    return other.material;
  }));
  return Promise.all([/** @type {Material} */ (mesh.material), ...materials].map(async (material) => {
    const { throngRoles = [0], throngRoleMask } = material.userData;
    const mask = throngRoleMask && await parser.assignTexture({}, 'mask', throngRoleMask);
    return { material, mask, roles: throngRoles.map((/** @type {number} */ role) => role - 1) };
  }));
}

/**
 * @param {string} kind
 * @param {string | number} wanted
 * @param {readonly string[]} names
 */
function select(kind, wanted, names) {
  const index = typeof wanted === 'number' ? wanted : names.indexOf(wanted);
  if (names[index] !== undefined) return index;
  throw new RangeError(`no ${kind} ${JSON.stringify(wanted)}. The ${kind}s: ${names.join(', ') || 'none'}.`);
}

/** @param {number} value */
const saturate = (value) => Math.min(Math.max(value, 0), 1);

/** The members that are at one level in one variant: first those in view, and then those that only cast shadows. */
class Batch extends Group {
  /** @type {number[]} */
  seen = [];
  /** @type {number[]} */
  casting = [];
  /** @type {InstancedMesh[]} */
  meshes = [];

  /**
   * @param {readonly Mesh[]} sources
   * @param {number} room
   */
  reserve(sources, room) {
    this.release();
    this.matrices = new InstancedBufferAttribute(new Float32Array(16 * room), 16).setUsage(DynamicDrawUsage);
    const states = new InstancedInterleavedBuffer(new Float32Array(STATE_FLOATS * room), STATE_FLOATS);
    this.states = states.setUsage(DynamicDrawUsage);
    this.meshes = sources.map((source) => {
      const geometry = source.geometry.clone();
      ['Track0', 'Track1', 'Track2', 'Fades', 'Member'].forEach((name, i) => {
        geometry.setAttribute(`throng${name}`, new InterleavedBufferAttribute(states, i > TRACKS ? 1 : 4, 4 * i));
      });
      const mesh = new InstancedMesh(geometry, undefined, 0);
      return Object.assign(mesh, {
        instanceMatrix: this.matrices, frustumCulled: false, boundingSphere: new Sphere(), raycast() {},
        onBeforeShadow: () => { mesh.count = this.seen.length + this.casting.length; },
        onAfterShadow: () => { mesh.count = this.seen.length; },
      });
    });
    this.add(...this.meshes);
    this.updateWorldMatrix(false, true);
  }

  /**
   * @param {readonly Mesh[]} sources
   * @param {ArrayLike<number>} matrices All the members'.
   * @param {Float64Array} states Likewise.
   */
  fill(sources, matrices, states) {
    const count = this.seen.length + this.casting.length;
    this.visible = count > 0;
    if (count > (this.matrices?.count ?? 0)) this.reserve(sources, Math.ceil(1.5 * count));
    if (!this.visible || !this.matrices || !this.states) return;
    const [ownMatrices, ownStates] = [this.matrices.array, this.states.array];
    for (let i = 0; i < count; i++) {
      const member = i < this.seen.length ? this.seen[i] : this.casting[i - this.seen.length];
      for (let n = 0; n < 16; n++) ownMatrices[16 * i + n] = matrices[16 * member + n];
      for (let n = 0; n < STATE_FLOATS; n++) ownStates[STATE_FLOATS * i + n] = states[STATE_FLOATS * member + n];
    }
    for (const [buffer, floats] of /** @type {const} */ ([[this.matrices, 16], [this.states, STATE_FLOATS]])) {
      buffer.clearUpdateRanges();
      buffer.addUpdateRange(0, floats * count);
      buffer.needsUpdate = true;
    }
    for (const mesh of this.meshes) mesh.count = this.seen.length;
  }

  release() {
    for (const mesh of this.meshes) {
      mesh.geometry.dispose();
      mesh.removeFromParent().dispose();
    }
  }
}

/**
 * For each light of the scene that casts shadows, what its shadows cover.
 * @param {Object3D} object
 * @returns {(Frustum | Sphere)[]}
 */
function shadowedVolumes(object) {
  let root = object;
  while (root.parent) root = root.parent;
  /** @type {(Frustum | Sphere)[]} */
  const volumes = [];
  root.traverseVisible((other) => {
    const light = /** @type {PointLight} */ (other);
    if (!light.isLight || !light.castShadow) return;
    if (light.isPointLight) {
      volumes.push(new Sphere(light.getWorldPosition(new Vector3()), light.distance || light.shadow.camera.far * 2));
    } else {
      light.shadow.updateMatrices(light);
      volumes.push(light.shadow.getFrustum());
    }
  });
  return volumes;
}

/** @implements {Api.Crowd} */
export class Crowd extends Group {
  errorPx = 1;
  #now = 0;
  #epoch = 0;
  #height = USUAL_HEIGHT;
  #uniforms = { throngTime: { value: 0 }, throngColours: { value: /** @type {DataTexture | null} */ (null) } };
  #clipNames;
  #roleNames;
  /** As the shader's attributes, but in doubles, so that moving the epoch adds up no error. */
  #states;
  #variants;
  /** For each part, in each variant but the first, which is in `meshes`. */
  #materials;
  /** For each level, in each variant. */
  #batches;

  /**
   * @param {Api.Figure} figure
   * @param {number} capacity
   */
  constructor(figure, capacity) {
    super();
    if (!Number.isInteger(capacity) || capacity < 1) throw new RangeError(`a crowd cannot have ${capacity} members`);
    this.figure = figure;
    this.capacity = capacity;
    this.#clipNames = figure.clips.map(({ name }) => name);
    this.#roleNames = figure.roles.map(({ name }) => name);
    this.#states = new Float64Array(STATE_FLOATS * capacity);
    this.#variants = new Uint8Array(capacity);
    /** @type {(material: Material, paint: Api.Paint, part: number) => Material} */
    const own = (material, paint, part) => patch(material.clone(), figure, this.#uniforms, { ...paint, part });
    this.#materials = figure.paints.map((all, part) => all.slice(1).map((paint) => own(paint.material, paint, part)));

    // These hold the members in their own order, for the host and for ray casts. The batches draw them.
    this.meshes = figure.meshes.map(({ geometry, material }, part) => {
      const [paint] = figure.paints[part];
      const slot = paint.roles.find((role) => role >= 0) ?? figure.roles.length + part;
      const mesh = new InstancedMesh(geometry, own(/** @type {Material} */ (material), paint, part), part ? 0 : capacity);
      return Object.assign(mesh, {
        customDepthMaterial: patch(new MeshDepthMaterial(), figure, this.#uniforms),
        customDistanceMaterial: patch(new MeshDistanceMaterial(), figure, this.#uniforms),
        castShadow: true, receiveShadow: true, count: capacity,
        /** @type {(member: number, colour: Color) => InstancedMesh} */
        setColorAt: (member, colour) => (this.#colour(member, slot, colour), mesh),
      });
    });
    for (const mesh of this.meshes) mesh.instanceMatrix = this.meshes[0].instanceMatrix;
    this.#batches = figure.levels.map(() => figure.variants.map(() => new Batch()));
    // The renderer tells a LOD of each camera, before it looks at the objects that follow.
    const sorter = Object.assign(new LOD(), { update: (/** @type {Camera} */ camera) => this.#sort(camera) });
    sorter.layers.enableAll();
    this.add(Object.assign(new Group(), { visible: false }).add(...this.meshes), sorter, ...this.#batches.flat());
    for (let member = 0; member < capacity; member++) {
      this.#states[STATE_FLOATS * (member + 1) - 1] = member;
      this.play(member, 0);
    }
  }

  get count() {
    return this.meshes[0].count;
  }

  set count(count) {
    if (count !== 0) this.#check(count - 1);
    for (const mesh of this.meshes) mesh.count = count;
  }

  get drawn() {
    return this.#batches.map((level) => level.reduce((sum, { seen }) => sum + seen.length, 0));
  }

  /** @type {Api.Crowd['place']} */
  place(member, matrix) {
    this.#check(member);
    this.meshes[0].setMatrixAt(member, matrix);
    for (const mesh of this.meshes) mesh.boundingSphere = null;
  }

  /** @type {Api.Crowd['dress']} */
  dress(member, { colours = {}, tint = WHITE, variant = 0 } = {}) {
    this.#check(member);
    const chosen = new Map(Object.entries(colours).map(
      ([role, colour]) => [select('role', role, this.#roleNames), new Color(colour)]));
    this.#variants[member] = select('variant', variant, this.figure.variants);
    if (chosen.size === 0 && tint === WHITE && !this.#uniforms.throngColours.value) return;
    this.#roleNames.forEach((_, role) => this.#colour(member, role, chosen.get(role)));
    this.meshes.forEach((_, part) => this.#colour(member, this.#roleNames.length + part, new Color(tint)));
  }

  /** @type {Api.Crowd['play']} */
  play(member, clip, { phase = 0, speed = 1, pace, once = false, fade = 0 } = {}) {
    this.#check(member);
    const { name, first, last, duration, stride } = this.figure.clips[select('clip', clip, this.#clipNames)];
    if (![phase, speed, pace ?? 0, fade].every(Number.isFinite)) {
      throw new RangeError('phase, speed, pace and fade must be finite');
    }
    const cycle = Math.hypot(...stride);
    if (pace !== undefined && cycle === 0) throw new RangeError(`clip ${JSON.stringify(name)} has no stride to pace`);
    const state = this.#states.subarray(STATE_FLOATS * member);
    const time = this.#now - this.#epoch;
    const rate = pace !== undefined ? pace / cycle : duration > 0 ? speed / duration : 0;
    const fades = 4 * TRACKS;
    state.copyWithin(4, 0, fades - 4).set([first, once ? first - last : last - first, phase - rate * time, rate]);
    state.copyWithin(fades + 2, fades, fades + 2).set(fade > 0 ? [-time / fade, 1 / fade] : [1, 0], fades);
  }

  /** @type {Api.Crowd['update']} */
  update(seconds) {
    if (!Number.isFinite(seconds)) throw new RangeError('the time must be finite');
    this.#now = seconds;
    const elapsed = seconds - this.#epoch;
    const states = this.#states;
    for (let at = 0; Math.abs(elapsed) > EPOCH_SECONDS && at < states.length; at += STATE_FLOATS) {
      for (let track = at; track < at + 4 * TRACKS; track += 4) {
        states[track + 2] += states[track + 3] * elapsed;
        if (states[track + 1] > 0) states[track + 2] %= 1;
      }
      for (const fade of [at + 4 * TRACKS, at + 4 * TRACKS + 2]) states[fade] += states[fade + 1] * elapsed;
      this.#epoch = seconds;
    }
    this.#uniforms.throngTime.value = seconds - this.#epoch;
  }

  /** @type {Api.Crowd['events']} */
  events(member, from, to = this.#now) {
    this.#check(member);
    if (![from, to].every(Number.isFinite)) throw new RangeError('the times must be finite');
    const [start, span, origin, rate] = this.#states.subarray(STATE_FLOATS * member);
    const clip = /** @type {Api.Clip} */ (this.figure.clips.find(({ first }) => first === start));
    if (rate === 0) return [];
    const marks = clip.events.map(({ name, time }) => ({ name, phase: time / clip.duration }));
    if (span < 0) marks.push({ name: 'end', phase: rate > 0 ? 1 : 0 });
    const period = span < 0 ? Infinity : 1 / Math.abs(rate);
    const found = [];
    for (const { name, phase } of marks) {
      let time = this.#epoch + (phase - origin) / rate;
      if (span > 0) time += Math.ceil((from - time) / period) * period;
      for (; time >= from && time < to; time += period) found.push({ name, clip: clip.name, time });
    }
    return found.sort((a, b) => a.time - b.time);
  }

  /** @type {Api.Crowd['socket']} */
  socket(member, socket, target) {
    this.#check(member);
    const { sockets, layout, texture, interpolates } = this.figure;
    const data = /** @type {Float32Array} */ (texture.image.data);
    // Sockets end each frame.
    const offset = layout.firstFrame + layout.frameTexels - 3 * (sockets.length - select('socket', socket, sockets));
    const time = this.#uniforms.throngTime.value;
    const state = this.#states.subarray(STATE_FLOATS * member);
    const sum = target.set(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1).elements;

    let left = 1;
    for (let i = 0; left > 0; i++) {
      const ramp = i < TRACKS - 1 ? saturate(state[4 * TRACKS + 2 * i] + state[4 * TRACKS + 2 * i + 1] * time) : 1;
      const weight = left * ramp * ramp * (3 - 2 * ramp);
      left -= weight;
      const [start, span, origin, rate] = state.subarray(4 * i);
      const phase = origin + rate * time;
      const exact = (span < 0 ? saturate(phase) : phase - Math.floor(phase)) * Math.abs(span);
      const first = Math.min(Math.floor(exact), Math.abs(span) - 1);
      const blend = interpolates ? exact - first : Math.round(exact - first);
      const a = 4 * (offset + (start + first) * layout.frameTexels);
      const b = a + 4 * layout.frameTexels;
      for (let n = 0; n < 12; n++) {
        sum[4 * (n % 4) + (n >> 2)] += weight * ((1 - blend) * data[a + n] + blend * data[b + n]);
      }
    }
    return target.premultiply(MATRIX.fromArray(this.meshes[0].instanceMatrix.array, 16 * member));
  }

  dispose() {
    for (const batch of this.#batches.flat()) batch.release();
    const materials = this.meshes.flatMap((mesh) => [mesh.material, mesh.customDepthMaterial, mesh.customDistanceMaterial]);
    for (const owned of [...materials, ...this.#materials.flat(), this.#uniforms.throngColours.value]) owned?.dispose();
  }

  /** @param {number} member */
  #check(member) {
    if (Number.isInteger(member) && member >= 0 && member < this.capacity) return;
    throw new RangeError(`no member ${member}. The crowd has room for ${this.capacity}.`);
  }

  /**
   * @param {number} member
   * @param {number} slot
   * @param {Color | undefined} colour
   */
  #colour(member, slot, colour) {
    this.#check(member);
    const slots = this.#roleNames.length + this.meshes.length;
    if (!this.#uniforms.throngColours.value) {
      const height = Math.ceil(slots * this.capacity / COLOURS_WIDTH);
      const plain = new Float32Array(4 * COLOURS_WIDTH * height).map((_, i) => (i % 4 < 3 ? 1 : 0));
      this.#uniforms.throngColours.value = new DataTexture(plain, COLOURS_WIDTH, height, RGBAFormat, FloatType);
      for (const material of [...this.meshes.map((mesh) => mesh.material), ...this.#materials.flat()]) {
        material.needsUpdate = true;
      }
    }
    const texture = this.#uniforms.throngColours.value;
    texture.image.data?.set([...(colour ?? WHITE), colour ? 1 : 0], 4 * (slots * member + slot));
    texture.needsUpdate = true;
  }

  /**
   * Leaves out the members that neither show nor cast a shadow, and gives each of the rest its level.
   * @param {Camera} camera
   */
  #sort(camera) {
    const { levels, reach: [x, y, z, radius] } = this.figure;
    const view = new Frustum().setFromProjectionMatrix(
      MATRIX.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse), camera.coordinateSystem,
      camera.reversedDepth);
    const shadowed = this.meshes.some(({ castShadow }) => castShadow) ? shadowedVolumes(this) : [];
    const eye = new Vector3().setFromMatrixPosition(camera.matrixWorld);
    const lens = camera.projectionMatrix.elements;
    const unitsPerPixel = 2 / (lens[5] * this.#height);
    const ownScale = this.matrixWorld.getMaxScaleOnAxis();
    const matrices = this.meshes[0].instanceMatrix.array;
    const batches = this.#batches.flat();
    for (const { seen, casting } of batches) seen.length = casting.length = 0;

    for (let member = 0, { count } = this; member < count; member++) {
      const scale = MATRIX.fromArray(matrices, 16 * member).getMaxScaleOnAxis() * ownScale;
      SPHERE.center.set(x, y, z).applyMatrix4(MATRIX).applyMatrix4(this.matrixWorld);
      SPHERE.radius = radius * scale;
      const isSeen = view.intersectsSphere(SPHERE);
      if (!isSeen && !shadowed.some((volume) => volume.intersectsSphere(SPHERE))) continue;
      const distance = lens[11] === 0 ? 1 : SPHERE.distanceToPoint(eye);
      const allowed = this.errorPx * unitsPerPixel * distance / scale;
      let level = levels.length - 1;
      while (level > 0 && !(levels[level].error < allowed)) level--;
      const batch = this.#batches[level][this.#variants[member]];
      (isSeen ? batch.seen : batch.casting).push(member);
    }

    this.#batches.forEach((variants, level) => variants.forEach((batch, variant) => {
      batch.fill(levels[level].meshes, matrices, this.#states);
      for (const mesh of batch.meshes) this.#adopt(mesh, variant);
    }));
  }

  /**
   * Gives a batch's mesh what the host has set on the same part in `meshes`.
   * @param {InstancedMesh} mesh
   * @param {number} variant
   */
  #adopt(mesh, variant) {
    const part = this.figure.meshes.findIndex(({ geometry }) => (
      geometry.userData.throngPart === mesh.geometry.userData.throngPart));
    const { material, castShadow, receiveShadow, renderOrder, visible, layers } = this.meshes[part];
    const { customDepthMaterial, customDistanceMaterial } = this.meshes[part];
    Object.assign(mesh, {
      material: variant > 0 ? this.#materials[part][variant - 1] : material,
      castShadow, receiveShadow, renderOrder, visible, layers, customDepthMaterial, customDistanceMaterial,
      onBeforeRender: this.#measure,
    });
  }

  #measure = (/** @type {WebGLRenderer} */ renderer) => {
    this.#height = renderer.getCurrentViewport(VIEWPORT).w;
  };
}
