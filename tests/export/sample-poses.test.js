// The reference poses were computed by three.js from the models themselves.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { boxOf, distance, distanceToNearest, readOpenVat, validateGlb } from './readers.js';
import { exported, needPackages, needSamples, readJson } from './shell.js';

needPackages();
const samples = needSamples();

/** Of the pose's diagonal. The bake may stray by 0.0025, and the rest is for OpenVAT's whole rates and half floats. */
const TOLERANCE = 0.005;
const MORPHING = ['AnimatedMorphCube'];
const MODELS = [
  ...MORPHING, 'BoxAnimated', 'CesiumMan', 'CesiumMilkTruck', 'Fox', 'KayKitAxe', 'NegativeScaleTest',
  'RobotExpressive',
];

for (const name of process.argv[4]?.split(',') ?? MODELS) {
  test(name, async (context) => {
    const reference = readJson(join(samples, 'poses', `${name}.json`));
    const model = join(samples, 'models', reference.file);
    const clips = reference.clips.slice(0, 4);
    const flags = clips[0].index < 0 ? [] : ['--clips', clips.map((/** @type {any} */ { index }) => index).join()];
    for (const format of MORPHING.includes(name) ? ['three'] : ['three', 'babylon']) {
      await validateGlb(`${exported(model, format, 'out', ...flags)}.glb`);
    }
    const stem = exported(model, 'openvat', 'out', '--max-texture', 16384, ...flags);
    await validateGlb(`${stem}.glb`);

    const { animations, pose, indices } = readOpenVat(stem);
    assert.ok(indices.length <= 3 * reference.triangles && indices.length > 2.9 * reference.triangles);
    let worst = 0;
    Object.keys(animations).forEach((clip, i) => {
      for (const { time, min, max, points } of clips[i].poses) {
        const { positions } = pose(clip, time);
        const [low, high] = boxOf(positions);
        const misses = points.map((/** @type {number[]} */ point) => distanceToNearest(point, positions));
        worst = Math.max(worst, Math.max(...misses, distance(low, min), distance(high, max)) / distance(min, max));
      }
    });
    context.diagnostic(`${name} strays by ${(100 * worst).toFixed(2)}% of its diagonal`);
    assert.ok(worst <= TOLERANCE);
  });
}
