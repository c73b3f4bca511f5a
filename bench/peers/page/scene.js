// The benchmark scene as plain numbers, shared by all peers.

/** @typedef {[number, number, number]} Triple */
/** @typedef {{ count: number, view: string, shadows: string, clip: string, lodPixels: number }} SceneOptions */
/** @typedef {ReturnType<typeof describeScene>} Spec */

export const WIDTH = 1280;
export const HEIGHT = 720;
export const FOV_Y = Math.PI / 3;
export const TIME_STEP = 1 / 60;
export const SHADOW_MAP_SIZE = 2048;
/** @type {Triple} */
export const SKY = [0.6, 0.75, 0.9];
/** @type {Triple} */
export const GROUND = [0.5, 0.5, 0.5];
export const AMBIENT = 0.4;
export const SUN = 0.6;

const SPACING = 1.5;
const FIGURE_HEIGHT = 1.8;

/** @type {(x: number) => number} */
const fract = (x) => x - Math.floor(x);
/** @type {(v: Triple, change: (x: number, i: number) => number) => Triple} */
const map = (v, change) => [change(v[0], 0), change(v[1], 1), change(v[2], 2)];
/** @type {(a: Triple, b: Triple) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Triple, b: Triple) => Triple} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(v: Triple) => Triple} */
const normalise = (v) => map(v, (x) => x / Math.hypot(...v));

export const SUN_DIRECTION = normalise([-0.4, -0.8, -0.45]);

/** @param {SceneOptions} options */
export function describeScene({ count, view, shadows, clip, lodPixels }) {
  const side = Math.ceil(Math.sqrt(count));
  const w = side * SPACING;
  const figures = Array.from({ length: count }, (_, i) => ({
    x: (i % side - (side - 1) / 2) * SPACING,
    z: -Math.floor(i / side) * SPACING,
    yaw: 2 * Math.PI * fract(i * 0.61803398875),
    phase: fract(i * 0.75487766625),
  }));
  /** @type {Record<string, { eye: Triple, target: Triple }>} */
  const views = {
    field: { eye: [0, 0.35 * w + 2, 0.45 * w + 3], target: [0, 0, -0.4 * w] },
    street: { eye: [0.75, 2.6, 4], target: [0.75, 1.2, -20] },
  };
  return {
    modelUrl: '/model.glb',
    clip,
    lodPixels,
    figures,
    camera: { ...views[view], near: 0.1, far: 4 * w + 100 },
    ground: { size: 2 * w + 40, z: -w / 2 },
    shadow: shadows === 'on' ? fitShadowCamera(w) : null,
  };
}

/**
 * The tightest orthographic light camera (up = +Y) around the crowd's box.
 * @param {number} w The crowd's width.
 */
function fitShadowCamera(w) {
  /** @type {Triple} */
  const target = [0, 1, -w / 2];
  /** @type {Triple} */
  const halfBox = [w / 2 + 3, 1.5, w / 2 + 3];
  const right = normalise(cross(SUN_DIRECTION, [0, 1, 0]));
  const [halfWidth, halfHeight, halfDepth] = [right, cross(right, SUN_DIRECTION), SUN_DIRECTION]
    .map((axis) => dot(map(axis, Math.abs), halfBox));
  return {
    eye: map(target, (x, i) => x - SUN_DIRECTION[i] * (halfDepth + 1)),
    target, halfWidth, halfHeight, near: 1, far: 2 * halfDepth + 1,
    texel: 2 * Math.max(halfWidth, halfHeight) / SHADOW_MAP_SIZE,
  };
}

/**
 * Scale, then lift, that make a pose 1.8 m tall and stand it on y = 0.
 * @param {number} minY
 * @param {number} maxY
 */
export function fitFigure(minY, maxY) {
  const scale = FIGURE_HEIGHT / (maxY - minY);
  return { scale, lift: -minY * scale };
}

/**
 * @template {{ name: string }} Clip
 * @param {Clip[]} clips
 * @param {string} nameOrIndex
 */
export function pickClip(clips, nameOrIndex) {
  const clip = clips.find(({ name }) => name === nameOrIndex) ?? clips.find((_, i) => `${i}` === nameOrIndex);
  if (!clip) throw new Error(`no clip "${nameOrIndex}"; the model has: ${clips.map(({ name }) => name).join(', ')}`);
  return clip;
}

/**
 * @template Mesh
 * @param {Mesh[]} meshes
 */
export function onlyMesh(meshes) {
  if (meshes.length !== 1) throw new Error(`the model must have one skinned primitive, not ${meshes.length}`);
  return meshes[0];
}
