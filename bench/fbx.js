#!/usr/bin/env node
// Times the reading of a generated FBX character, and of one ten times its size.
// It needs GNU time. Usage: node bench/fbx.js THRONG [OTHER_THRONG].
// It fails if the larger takes over 12 times the time or the memory.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';

/** @typedef {Float64Array | Float32Array | Int32Array | BigInt64Array} Numbers */
/** @typedef {string | number | [int32: number] | bigint | Numbers} Value */
/** @typedef {[name: string, values: Value[], children?: Entry[]]} Entry */

const JOINTS = 60;
const TICKS_PER_FRAME = 46186158000n / 30n;
const ARRAY_LETTERS = new Map([
  ['Float64Array', 'd'], ['Float32Array', 'f'], ['Int32Array', 'i'], ['BigInt64Array', 'l'],
]);

/** @param {number[]} values */
const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

/** @param {Value} value */
function encodeValue(value) {
  if (typeof value === 'string') return [Buffer.from('S'), words(value.length), Buffer.from(value)];
  if (typeof value === 'number') return [Buffer.from('D'), Buffer.from(Float64Array.of(value).buffer)];
  if (Array.isArray(value)) return [Buffer.from('I'), words(value[0])];
  if (typeof value === 'bigint') return [Buffer.from('L'), Buffer.from(BigInt64Array.of(value).buffer)];
  const packed = deflateSync(Buffer.from(value.buffer), { level: 1 });
  return [Buffer.from(ARRAY_LETTERS.get(value.constructor.name) ?? ''), words(value.length, 1, packed.length), packed];
}

/**
 * @param {Entry[]} entries
 * @param {number} start Where they lie in the file.
 * @returns {Buffer}
 */
function encode(entries, start) {
  const parts = [];
  for (const [name, values, children] of entries) {
    const own = Buffer.concat(values.flatMap(encodeValue));
    start += 13 + name.length + own.length;
    const inner = children ? encode(children, start) : Buffer.alloc(0);
    start += inner.length;
    parts.push(words(start, values.length, own.length), Buffer.of(name.length), Buffer.from(name), own, inner);
  }
  return Buffer.concat([...parts, Buffer.alloc(13)]);
}

/** @param {number} rings Of a tube that has 100 quads round. */
function tube(rings) {
  const points = Float64Array.from({ length: 300 * rings }, (_, i) => {
    const angle = (Math.floor(i / 3) % 100) * Math.PI / 50;
    return [9 * Math.cos(angle), Math.floor(i / 300) * 180 / rings, 9 * Math.sin(angle)][i % 3];
  });
  const corners = Int32Array.from({ length: 400 * (rings - 1) }, (_, i) => {
    const quad = i >> 2;
    const next = quad - (quad % 100) + ((quad + 1) % 100);
    return [quad, quad + 100, next + 100, ~next][i % 4];
  });
  const normals = Float64Array.from({ length: 3 * corners.length }, (_, i) => {
    const corner = corners[Math.floor(i / 3)];
    return i % 3 === 1 ? 0 : points[3 * (corner < 0 ? ~corner : corner) + (i % 3)] / 9;
  });
  return { points, corners, normals };
}

/** @param {number} size 1 is 60,000 quads, and 1,000 frames of every joint's turn. */
function character(size) {
  /** @type {Entry[]} */ const objects = [];
  /** @type {Entry[]} */ const connections = [];
  /** @type {(kind: string, type: string, children: Entry[], ...links: [bigint, string?][]) => bigint} */
  const add = (kind, type, children, ...links) => {
    const id = BigInt(objects.length + 1);
    objects.push([kind, [id, `${kind}${id}\0\x01${kind}`, type], [['Version', [[232]]], ...children]]);
    for (const [to, property] of links) connections.push(['C', property ? ['OP', id, to, property] : ['OO', id, to]]);
    return id;
  };
  const { points, corners, normals } = tube(600 * size);
  const geometry = add('Geometry', 'Mesh', [
    ['Vertices', [points]],
    ['PolygonVertexIndex', [corners]],
    ['Layer', [[0]], [['LayerElement', [], [['Type', ['LayerElementNormal']], ['TypedIndex', [[0]]]]]]],
    ['LayerElementNormal', [[0]], [
      ['MappingInformationType', ['ByPolygonVertex']], ['ReferenceInformationType', ['Direct']], ['Normals', [normals]],
    ]],
  ], [add('Model', 'Mesh', [], [0n])]);
  const skin = add('Deformer', 'Skin', [], [geometry]);
  const frames = 1000 * size;
  const layer = add('AnimationLayer', '', [], [add('AnimationStack', '', [])]);
  const share = points.length / 3 / JOINTS;
  for (let i = 0, joint = 0n; i < JOINTS; ++i) {
    /** @type {Entry[]} */
    const properties = [
      ['P', ['Lcl Translation', 'Lcl Translation', '', 'A', 0, 3, 0]],
      ['P', ['Lcl Rotation', 'Lcl Rotation', '', 'A', 0, 0, 0]],
    ];
    const bind = (/** @type {number} */ y) => Float64Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1);
    const cluster = add('Deformer', 'Cluster', [
      ['Indexes', [Int32Array.from({ length: share }, (_, k) => i * share + k)]],
      ['Weights', [new Float64Array(share).fill(1)]],
      ['Transform', [bind(-3 * i - 3)]],
      ['TransformLink', [bind(3 * i + 3)]],
    ], [skin]);
    joint = add('Model', 'LimbNode', [['Properties70', [], properties]], [joint], [cluster]);
    const curves = add('AnimationCurveNode', '', [], [layer], [joint, 'Lcl Rotation']);
    for (const [k, axis] of ['X', 'Y', 'Z'].entries()) {
      add('AnimationCurve', '', [
        ['KeyTime', [BigInt64Array.from({ length: frames }, (_, frame) => BigInt(frame) * TICKS_PER_FRAME)]],
        ['KeyValueFloat', [Float32Array.from({ length: frames }, (_, frame) => 20 * Math.sin(frame / (5 + k) + i))]],
        ['KeyAttrFlags', [Int32Array.of(0x6108)]],
        ['KeyAttrDataFloat', [new Float32Array(4)]],
        ['KeyAttrRefCount', [Int32Array.of(frames)]],
      ], [curves, `d|${axis}`]);
    }
  }
  /** @type {Entry[]} */
  const entries = [
    ['FBXHeaderExtension', [], [['FBXVersion', [[7400]]]]], ['Objects', [], objects], ['Connections', [], connections],
  ];
  const header = Buffer.concat([Buffer.from('Kaydara FBX Binary  \0\x1a\0'), words(7400)]);
  return Buffer.concat([header, encode(entries, header.length), Buffer.alloc(160)]);
}

/**
 * The best of three. Asking for a clip that is not there stops the bake as soon as the file is read.
 * @param {string} throng
 * @param {string} file
 */
function measure(throng, file) {
  const runs = [0, 1, 2].map(() => {
    const start = performance.now();
    const command = [throng, 'bake', file, '--clips', 'none', '--estimate'];
    const { stderr } = spawnSync('time', ['-f', '%M', ...command], { encoding: 'utf8' });
    if (!stderr?.includes('no clip')) throw new Error(`${throng} did not read ${file}: ${stderr}`);
    return { seconds: (performance.now() - start) / 1000, megabytes: Number(stderr.trim().split('\n').pop()) / 1000 };
  });
  return runs.sort((a, b) => a.seconds - b.seconds)[0];
}

const folder = mkdtempSync(join(tmpdir(), 'throng-fbx-'));
try {
  const files = [1, 10].map((size) => {
    const file = join(folder, `${size}.fbx`);
    writeFileSync(file, character(size));
    return file;
  });
  console.log(`Files of ${files.map((file) => (statSync(file).size / 1e6).toFixed(1)).join(' and ')} MB`);
  for (const [index, throng] of process.argv.slice(2).entries()) {
    const [small, large] = files.map((file) => measure(throng, file));
    const ratios = [large.seconds / small.seconds, large.megabytes / small.megabytes];
    const costs = [small, large].map(({ seconds, megabytes }) => `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`);
    console.log(`${throng}: ${costs.join(' and ')}; ratios ${ratios.map((ratio) => ratio.toFixed(1)).join(', ')}`);
    if (index === 0 && Math.max(...ratios) > 12) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
