// A flat, unlit glTF model whose every pose and colour can be worked out by hand. It faces +Z.
import { writeFileSync } from 'node:fs';
import { at } from './shell.js';

const IMAGE_SIDE = 64;

/** Red and green above, blue and a hole below. */
export function quartersTga() {
  const header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, IMAGE_SIDE, 0, IMAGE_SIDE, 0, 32, 0x28];
  const bgra = [[0, 0, 255, 255], [0, 255, 0, 255], [255, 0, 0, 255], [0, 0, 0, 0]];
  const half = IMAGE_SIDE / 2;
  const pixels = Array.from({ length: IMAGE_SIDE ** 2 },
    (_, i) => bgra[2 * Math.floor(i / IMAGE_SIDE / half) + Math.floor(i % IMAGE_SIDE / half)]);
  return Buffer.from([...header, ...pixels.flat()]);
}

/**
 * Each part is a unit square with its lower left corner at its node.
 * - "flag", at (-2, 0), has the image, as a cut-out.
 * - "mirror", at (2, -2), is yellow and one-sided, and scaled by (-2, 0.5): it covers x from 0 to 2.
 * - "block", at the origin, is magenta. In a second the first clip moves it by 1 in x, and the second by 1 in y.
 * - "sail", at (-2, -2), is cyan. With `morph`, the third clip pulls its right side out by 0.8 in a second.
 * @param {string} file
 * @param {{ morph?: boolean, names?: string[] }} options
 */
export function writePuppet(file, { morph = false, names = ['slide', 'rise', 'swell'] } = {}) {
  /** @type {number[]} */
  const floats = [];
  /** @type {object[]} */
  const accessors = [];
  /**
   * @param {string} type
   * @param {number[][]} rows
   */
  const add = (type, rows) => {
    const [min, max] = [Math.min, Math.max].map((pick) => rows[0].map((_, c) => pick(...rows.map((row) => row[c]))));
    const byteOffset = 4 * (floats.push(...rows.flat()) - rows.flat().length);
    return accessors.push({ bufferView: 0, byteOffset, componentType: 5126, type, count: rows.length, min, max }) - 1;
  };
  const corners = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]];
  const attributes = {
    POSITION: add('VEC3', corners.map(([x, y]) => [x, y, 0])),
    TEXCOORD_0: add('VEC2', corners.map(([x, y]) => [x, 1 - y])),
  };
  const second = add('SCALAR', [[0], [1]]);
  /** @type {(name: string, node: number, path: string, output: number) => object} */
  const clip = (name, node, path, output) => (
    { name, samplers: [{ input: second, output }], channels: [{ sampler: 0, target: { node, path } }] });
  const targets = [{ POSITION: add('VEC3', corners.map(([x]) => [0.8 * x, 0, 0])) }];
  const animations = [
    clip(names[0], 2, 'translation', add('VEC3', [[0, 0, 0], [1, 0, 0]])),
    clip(names[1], 2, 'translation', add('VEC3', [[0, 0, 0], [0, 1, 0]])),
    ...morph ? [clip(names[2], 3, 'weights', second)] : [],
  ];

  const extensions = { KHR_materials_unlit: {} };
  /** @param {Buffer} bytes */
  const uri = (bytes) => `data:application/octet-stream;base64,${bytes.toString('base64')}`;
  writeFileSync(at(file), JSON.stringify({
    asset: { version: '2.0' },
    extensionsUsed: Object.keys(extensions),
    scenes: [{ nodes: [0, 1, 2, 3] }],
    nodes: [
      { name: 'flag', mesh: 0, translation: [-2, 0, 0] },
      { name: 'mirror', mesh: 1, translation: [2, -2, 0], scale: [-2, 0.5, 1] },
      { name: 'block', mesh: 2 },
      { name: 'sail', mesh: 3, translation: [-2, -2, 0] },
    ],
    meshes: [0, 1, 2, 3].map((i) => ({ primitives: [{ attributes, material: i, ...i === 3 && { targets } }] })),
    materials: [
      { name: names[0], alphaMode: 'MASK', pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, extensions },
      ...Object.entries({ yellow: [1, 1, 0, 1], magenta: [1, 0, 1, 1], cyan: [0, 1, 1, 1] }).map(
        ([name, baseColorFactor]) => ({ name, pbrMetallicRoughness: { baseColorFactor }, extensions })),
    ],
    textures: [{ source: 0 }],
    images: [{ uri: uri(quartersTga()) }],
    animations,
    accessors,
    bufferViews: [{ buffer: 0, byteLength: 4 * floats.length }],
    buffers: [{ byteLength: 4 * floats.length, uri: uri(Buffer.from(new Float32Array(floats).buffer)) }],
  }));
  return file;
}
