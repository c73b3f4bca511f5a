// GLB, OpenEXR and OpenVAT, read as their own descriptions say, with nothing of throng's.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { inflateSync } from 'node:zlib';
import { at, readJson } from './shell.js';

/** @param {string} path */
export async function validateGlb(path) {
  const validator = createRequire(import.meta.url)('gltf-validator');
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(at(path))));
  const errors = issues.messages.filter((/** @type {{ severity: number }} */ { severity }) => severity === 0);
  assert.deepEqual(errors.slice(0, 3), [], path);
  assert.equal(issues.numErrors, 0, path);
}

/** @param {string} path */
export function readGlb(path) {
  const file = readFileSync(at(path));
  const length = file.readUInt32LE(12);
  const json = JSON.parse(file.toString('utf8', 20, 20 + length));
  /** @param {number} index */
  const view = (index) => {
    const { byteOffset, byteLength } = json.bufferViews[index];
    return Uint8Array.from(file.subarray(28 + length + byteOffset, 28 + length + byteOffset + byteLength)).buffer;
  };
  /**
   * @param {number} index
   * @returns {number[][]}
   */
  const rows = (index) => {
    const { bufferView, componentType, count } = json.accessors[index];
    const Numbers = { 5123: Uint16Array, 5125: Uint32Array }[Number(componentType)] ?? Float32Array;
    const all = new Numbers(view(bufferView));
    const width = all.length / count;
    return Array.from({ length: count }, (_, i) => [...all.subarray(width * i, width * (i + 1))]);
  };
  return { json, view, rows };
}

/** @param {number} bits */
function fromHalf(bits) {
  const exponent = bits >> 10 & 31;
  return (bits >> 15 ? -1 : 1) * ((bits & 1023) + (exponent ? 1024 : 0)) * 2 ** (Math.max(exponent, 1) - 25);
}

/**
 * Scan lines of the channels B, G and R, with ZIP compression. `pixel` counts from the top left, and gives R, G, B.
 * @param {string} path
 */
export function readExr(path) {
  const file = readFileSync(at(path));
  let cursor = 8;
  const word = () => file.toString('latin1', cursor, (cursor = file.indexOf(0, cursor) + 1) - 1);
  /** @type {Record<string, Buffer>} */
  const header = {};
  for (let name = word(); name; name = word()) {
    word();
    header[name] = file.subarray(cursor + 4, cursor += 4 + file.readUInt32LE(cursor));
  }
  assert.deepEqual([0, 18, 36].map((i) => header.channels.toString('latin1', i, i + 1)), ['B', 'G', 'R']);
  assert.equal(header.compression[0], 3);
  const size = header.channels.readInt32LE(2) === 1 ? 2 : 4;
  const [width, height] = [8, 12].map((i) => header.dataWindow.readInt32LE(i) + 1);

  const data = Buffer.concat(Array.from({ length: Math.ceil(height / 16) }, (_, block) => {
    const start = Number(file.readBigUInt64LE(cursor + 8 * block)) + 8;
    const stored = file.subarray(start, start + file.readUInt32LE(start - 4));
    if (stored.length === Math.min(16, height - 16 * block) * 3 * width * size) return stored;
    const bytes = inflateSync(stored);
    for (let i = 1; i < bytes.length; i++) bytes[i] += bytes[i - 1] - 128;
    return bytes.map((_, i) => bytes[(i >> 1) + (i & 1) * bytes.length / 2]);
  }));
  /** @type {(x: number, y: number) => number[]} */
  const pixel = (x, y) => [2, 1, 0].map((channel) => {
    const offset = size * ((3 * y + channel) * width + x);
    return size === 2 ? fromHalf(data.readUInt16LE(offset)) : data.readFloatLE(offset);
  });
  return { width, height, pixel };
}

/**
 * As an importer may, it puts the vertices in another order first.
 * @param {string} stem
 */
export function readOpenVat(stem) {
  const { json, rows } = readGlb(`${stem}.glb`);
  const image = readExr(`${stem}_vat.exr`);
  const { 'os-remap': { Min, Max, Frames }, animations } = readJson(`${stem}-remap_info.json`);
  assert.equal(image.height, 2 * Frames);

  /** @type {{ position: number[], uv: number[], slot: number }[]} */
  const vertices = [];
  /** @type {typeof vertices} */
  const corners = [];
  for (const { attributes, indices } of json.meshes[0].primitives) {
    const uvs = rows(attributes.TEXCOORD_1);
    const own = rows(attributes.POSITION).map((position, i) => ({ position, uv: uvs[i], slot: 0 }));
    for (const vertex of own) vertices.push(vertex);
    for (const [index] of rows(indices)) corners.push(own[index]);
  }
  vertices.sort((a, b) => b.position[1] - a.position[1]).forEach((vertex, slot) => Object.assign(vertex, { slot }));

  /** @param {number[]} blender */
  const yUp = ([x, y, z]) => [x, z, -y];
  /**
   * @param {string} clip
   * @param {number} seconds
   */
  function pose(clip, seconds) {
    const { startFrame, endFrame, framerate } = animations[clip];
    assert.ok(Number.isInteger(framerate) && startFrame >= 1 && endFrame <= Frames);
    const frame = Math.min(startFrame + seconds * framerate, endFrame) - 1;
    /** @type {(uv: number[], shift: number) => number[]} */
    const sample = ([u, v], shift) => {
      const [a, b] = [Math.floor(frame), Math.ceil(frame)].map(
        (row) => image.pixel(Math.floor(u * image.width), Math.floor((v + shift) * image.height) + row));
      return a.map((value, c) => value + (b[c] - value) * (frame % 1));
    };
    return {
      positions: vertices.map(({ position, uv }) => (
        yUp(sample(uv, 0).map((t, c) => Min[c] + t * (Max[c] - Min[c]))).map((offset, c) => position[c] + offset))),
      normals: vertices.map(({ uv }) => yUp(sample(uv, 0.5).map((t) => 2 * t - 1))),
    };
  }
  return { image, animations, pose, indices: corners.map(({ slot }) => slot) };
}

/** @type {(a: number[], b: number[]) => number} */
export const distance = (a, b) => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);

/** @type {(point: number[], cloud: number[][]) => number} */
export const distanceToNearest = (point, cloud) => (
  cloud.reduce((least, other) => Math.min(least, distance(point, other)), Infinity));

/** @param {number[][]} points */
export const boxOf = (points) => [Math.min, Math.max].map(
  (pick) => points.reduce((corner, point) => corner.map((value, c) => pick(value, point[c]))));
