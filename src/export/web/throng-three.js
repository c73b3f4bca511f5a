// Plays a figure from `throng export --for three` on instances. throng-three.d.ts describes the calls.
import {
  DataTexture, FloatType, Group, InstancedBufferAttribute, InstancedMesh, Matrix4, Mesh, MeshDepthMaterial,
  MeshDistanceMaterial, RGBAFormat, Texture,
} from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** @import { Material } from 'three' */
/** @import * as Api from './throng-three.js' */

/** A member's clips, newest first. Each fades in over all that are older. */
const TRACKS = 3;
/** The shader's time is a float, so it counts from a moment that is never further off than this many seconds. */
const EPOCH_SECONDS = 240;
const BAKE_ID_BYTES = 16;
const PLACEMENT = new Matrix4();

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

void throngAddFrame(int frame, float weight) {
  int at = int(_vertex) * (1 + THRONG_PAIRS);
  mat3x4 rows = mat3x4(0.0);
  for (int i = 1; i <= THRONG_PAIRS; ++i) {
    vec4 pair = throngTexel(at + i);
    if (pair.y > 0.0) rows += throngBone(frame, pair.x) * pair.y;
    if (pair.w > 0.0) rows += throngBone(frame, pair.z) * pair.w;
  }
  vec4 bound = throngTexel(at);
  throngPosition += vec4(bound.xyz, 1.0) * rows * weight;
  // By the inverse transpose, up to its length: right under uneven and negative scale.
  mat3 m = mat3(rows);
  mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  vec3 turned = throngUnpackNormal(bound.w) * cofactors * sign(dot(m[0], cofactors[0]));
  throngNormal += turned * (weight / max(length(turned), 1e-30));
}
#else
void throngAddFrame(int frame, float weight) {
  vec4 baked = throngTexel(frame + int(_vertex));
  throngPosition += baked.xyz * weight;
  throngNormal += throngUnpackNormal(baked.w) * weight;
}
#endif

void throngPose() {
  throngPosition = vec3(0.0);
  throngNormal = vec3(0.0, 1e-6, 0.0);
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
}
`;

/**
 * @template {Material} M
 * @param {M} material
 * @param {Api.Figure} figure
 * @param {{ value: number }} time
 */
function patch(material, { layout, interpolates, texture }, time) {
  const defines = Object.entries({
    WIDTH: layout.width, PAIRS: layout.influencePairs, FIRST_FRAME: layout.firstFrame,
    FRAME_TEXELS: layout.frameTexels, INTERPOLATES: interpolates,
  }).map(([name, value]) => `#define THRONG_${name} ${value}\n`).join('');
  material.customProgramCacheKey = () => defines;
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, { throngData: { value: texture }, throngTime: time });
    shader.vertexShader = shader.vertexShader
      .replace('void main() {', `\n${defines}${POSE_GLSL}\nvoid main() {\nthrongPose();`)
      .replace('#include <beginnormal_vertex>', '$&\nobjectNormal = normalize(throngNormal);')
      .replace('#include <begin_vertex>', '$&\ntransformed = throngPosition;');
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
  if (table.format !== 'throng-three' || table.version !== 1) {
    throw new Error(`${base} is not version 1 of throng's export for three.js`);
  }
  const [glb, data] = await Promise.all([table.mesh, table.data].map(
    async (name) => (await download(new URL(name, base))).arrayBuffer()));
  const gltf = await new GLTFLoader().parseAsync(glb, new URL('.', base).href);

  const { width, height } = table.layout;
  const dataBake = new TextDecoder().decode(data.slice(16 * width * height, 16 * width * height + BAKE_ID_BYTES));
  if (gltf.userData.throngBake !== table.bake || dataBake !== table.bake) {
    throw new Error(`${table.mesh} and ${table.data} do not both belong to ${base}. Export the figure again.`);
  }
  /** @type {Mesh[]} */
  const meshes = [];
  gltf.scene.traverse((object) => object instanceof Mesh && meshes.push(object));
  if (!meshes.every(({ geometry }) => geometry.hasAttribute('_vertex'))) {
    throw new Error(`${table.mesh} has lost its _VERTEX attribute. Have the tool that rewrote it keep that.`);
  }

  const texture = new DataTexture(new Float32Array(data, 0, 4 * width * height), width, height, RGBAFormat, FloatType);
  texture.needsUpdate = true;
  const dispose = () => {
    for (const value of [texture, ...meshes.flatMap(({ material }) => Object.values(material))]) {
      if (value instanceof Texture) value.dispose();
    }
  };
  const { name, clips, sockets, bounds, error, layout, interpolates } = table;
  return { name, clips, sockets, bounds, error, layout, interpolates, meshes, texture, dispose };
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

/** @implements {Api.Crowd} */
export class Crowd extends Group {
  #now = 0;
  #epoch = 0;
  #time = { value: 0 };
  #clipNames;
  /** As the shader's attributes, but in doubles, so that moving the epoch adds up no error. */
  #tracks;
  #fades;
  #attributes;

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
    this.#tracks = Array.from({ length: TRACKS }, () => new Float64Array(4 * capacity));
    this.#fades = new Float64Array(4 * capacity);
    this.#attributes = [...this.#tracks, this.#fades].map(
      ({ length }) => new InstancedBufferAttribute(new Float32Array(length), 4));

    this.meshes = figure.meshes.map((source) => {
      const geometry = source.geometry.clone();
      this.#attributes.forEach((values, i) => {
        geometry.setAttribute(i < TRACKS ? `throngTrack${i}` : 'throngFades', values);
      });
      const material = patch(/** @type {Material} */ (source.material).clone(), figure, this.#time);
      return Object.assign(new InstancedMesh(geometry, material, capacity), {
        customDepthMaterial: patch(new MeshDepthMaterial(), figure, this.#time),
        customDistanceMaterial: patch(new MeshDistanceMaterial(), figure, this.#time),
        castShadow: true, receiveShadow: true, frustumCulled: false,
      });
    });
    for (const mesh of this.meshes) this.add(Object.assign(mesh, { instanceMatrix: this.meshes[0].instanceMatrix }));
    for (let member = 0; member < capacity; member++) this.play(member, 0);
  }

  get count() {
    return this.meshes[0].count;
  }

  set count(count) {
    if (count !== 0) this.#check(count - 1);
    for (const mesh of this.meshes) mesh.count = count;
  }

  /** @type {Api.Crowd['place']} */
  place(member, matrix) {
    this.#check(member);
    this.meshes[0].setMatrixAt(member, matrix);
    this.meshes[0].instanceMatrix.needsUpdate = true;
  }

  /** @type {Api.Crowd['play']} */
  play(member, clip, { phase = 0, speed = 1, once = false, fade = 0 } = {}) {
    this.#check(member);
    const { first, last, duration } = this.figure.clips[select('clip', clip, this.#clipNames)];
    if (![phase, speed, fade].every(Number.isFinite)) throw new RangeError('phase, speed and fade must be finite');
    const at = 4 * member;
    const time = this.#now - this.#epoch;
    const rate = duration > 0 ? speed / duration : 0;
    for (let i = TRACKS - 1; i > 0; i--) this.#tracks[i].set(this.#tracks[i - 1].subarray(at, at + 4), at);
    this.#tracks[0].set([first, once ? first - last : last - first, phase - rate * time, rate], at);
    this.#fades.copyWithin(at + 2, at, at + 2).set(fade > 0 ? [-time / fade, 1 / fade] : [1, 0], at);
    this.#upload(at, at + 4);
  }

  /** @type {Api.Crowd['update']} */
  update(seconds) {
    if (!Number.isFinite(seconds)) throw new RangeError('the time must be finite');
    this.#now = seconds;
    const elapsed = seconds - this.#epoch;
    if (Math.abs(elapsed) > EPOCH_SECONDS) {
      for (const track of this.#tracks) {
        for (let at = 0; at < track.length; at += 4) {
          track[at + 2] += track[at + 3] * elapsed;
          if (track[at + 1] > 0) track[at + 2] %= 1;
        }
      }
      for (let at = 0; at < this.#fades.length; at += 2) this.#fades[at] += this.#fades[at + 1] * elapsed;
      this.#epoch = seconds;
      this.#upload(0, 4 * this.capacity);
    }
    this.#time.value = seconds - this.#epoch;
  }

  /** @type {Api.Crowd['socket']} */
  socket(member, socket, target) {
    this.#check(member);
    const { sockets, layout, texture, interpolates } = this.figure;
    const data = /** @type {Float32Array} */ (texture.image.data);
    // Sockets end each frame.
    const offset = layout.firstFrame + layout.frameTexels - 3 * (sockets.length - select('socket', socket, sockets));
    const time = this.#time.value;
    const at = 4 * member;
    const sum = target.set(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1).elements;

    let left = 1;
    for (let i = 0; left > 0; i++) {
      const ramp = i < TRACKS - 1 ? saturate(this.#fades[at + 2 * i] + this.#fades[at + 2 * i + 1] * time) : 1;
      const weight = left * ramp * ramp * (3 - 2 * ramp);
      left -= weight;
      const [start, span, origin, rate] = this.#tracks[i].subarray(at, at + 4);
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
    return target.premultiply(PLACEMENT.fromArray(this.meshes[0].instanceMatrix.array, 16 * member));
  }

  dispose() {
    for (const mesh of this.meshes) {
      const { geometry, material, customDepthMaterial, customDistanceMaterial } = mesh;
      for (const owned of [geometry, material, customDepthMaterial, customDistanceMaterial, mesh]) owned.dispose();
    }
  }

  /** @param {number} member */
  #check(member) {
    if (Number.isInteger(member) && member >= 0 && member < this.capacity) return;
    throw new RangeError(`no member ${member}. The crowd has room for ${this.capacity}.`);
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  #upload(from, to) {
    this.#attributes.forEach((attribute, i) => {
      attribute.array.set((this.#tracks[i] ?? this.#fades).subarray(from, to), from);
      attribute.needsUpdate = true;
    });
  }
}
