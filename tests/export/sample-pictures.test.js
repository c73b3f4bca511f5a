import { join } from 'node:path';
import { test } from 'node:test';
import { needPackages, needSamples } from './shell.js';

needPackages();
const samples = needSamples();
const { Chromium, compareWithOurPicture } = await import('./chromium.js');

const SUBJECTS = [
  { model: 'CesiumMan.glb' },
  { model: 'Fox.glb', clip: 'Run' },
  { model: 'KayKitKnight.glb', flags: ['--clips', 'Running_A'] },
  { model: 'QuaterniusKnightFbx.fbx', flags: ['--clips', '*Run'] }, // Up to six influences.
];

test('the samples', (all) => Chromium.with(async (chromium) => {
  for (const subject of SUBJECTS) {
    await all.test(subject.model, (context) => (
      compareWithOurPicture(chromium, context, { ...subject, model: join(samples, 'models', subject.model) })));
  }
}));
