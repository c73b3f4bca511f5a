import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { writePuppet } from './puppet.js';
import { boxOf, distance, distanceToNearest, readGlb, readOpenVat, validateGlb } from './readers.js';
import { FORMATS, at, exported, needPackages, readJson, refuses, run, throng } from './shell.js';

needPackages();
const puppet = writePuppet('puppet.gltf', { morph: true });

test('every GLB is valid: jointed, skinned, textured, static and coarser', async () => {
  for (const format of Object.keys(FORMATS)) {
    await validateGlb(`${exported(puppet, format, 'valid', '--clips', 'slide')}.glb`);
    for (const name of ['blocky', 'box']) await validateGlb(`${exported(`builtin:${name}`, format, 'valid')}.glb`);
    const stem = exported('builtin:zombie', format, 'valid', '--coarser', 2);
    const counts = [];
    for (const path of [`${stem}.glb`, `${stem}_lod1.glb`, `${stem}_lod2.glb`]) {
      await validateGlb(path);
      counts.push(readFileSync(at(path)).length);
    }
    assert.ok(counts[0] > counts[1] && counts[1] > counts[2]);
  }
});

test('levels share their textures, in one GLB or as files', () => {
  const { json } = readGlb(`${exported('builtin:blocky', 'three', 'shared')}.glb`);
  assert.ok(json.scenes.length > 1 && json.images.length === 1 && json.images[0].bufferView !== undefined);
  const stem = exported('builtin:blocky', 'babylon', 'shared', '--coarser', 1);
  const [fine, coarse] = [stem, `${stem}_lod1`].map((path) => readGlb(`${path}.glb`).json.images);
  assert.deepEqual(fine, coarse);
  assert.ok(existsSync(at('shared/blocky_babylon', fine[0].uri)));
});

test('OpenVAT holds rigid motion and morphs', () => {
  const { pose, animations } = readOpenVat(exported(puppet, 'openvat', 'vat'));
  assert.deepEqual(Object.keys(animations), ['slide', 'rise', 'swell']);
  assert.ok(distanceToNearest([1.37, 1, 0], pose('slide', 0.37).positions) < 0.002);
  assert.ok(distanceToNearest([1, 1.81, 0], pose('rise', 0.81).positions) < 0.002);
  assert.ok(distanceToNearest([-0.6, -1, 0], pose('swell', 0.5).positions) < 0.002);
  for (const normal of pose('swell', 0.5).normals) assert.ok(distance(normal, [0, 0, 1]) < 0.02);
});

test('OpenVAT gives the poses and normals of `throng pose`, and says which clips loop', () => {
  const { pose, animations, image } = readOpenVat(exported('builtin:zombie', 'openvat', 'vat'));
  assert.deepEqual([animations.shamble.looping, animations.die.looping], [true, false]);
  throng('pose', 'builtin:zombie', '--clip', 'die', '--time', 0.9, '-o', 'pose.obj');
  const [points, normals] = ['v ', 'vn '].map((tag) => readFileSync(at('pose.obj'), 'utf8').split('\n')
    .filter((line) => line.startsWith(tag)).map((line) => line.split(' ').slice(1).map(Number)));
  assert.equal(image.width, points.length);
  const played = pose('die', 0.9);
  points.forEach((point, i) => assert.ok(played.positions.some(
    (other, j) => distance(point, other) < 0.005 && distance(normals[i], played.normals[j]) < 0.03)));
});

test('a model with no clip gets its rest pose as one', () => {
  const box = boxOf(readOpenVat(exported('builtin:box', 'openvat', 'still')).pose('rest', 0).positions);
  assert.ok(distance(box[0], [-0.5, -0.5, -0.5]) < 1e-3 && distance(box[1], [0.5, 0.5, 0.5]) < 1e-3);
});

test('a role is a material of that name, in its default colour', () => {
  const { materials } = readGlb(`${exported(puppet, 'three', 'roles')}.glb`).json;
  assert.ok(materials.some((/** @type {any} */ { name, alphaMode }) => name === 'slide' && alphaMode === 'MASK'));
  const { json } = readGlb(`${exported('builtin:blocky', 'three', 'roles')}.glb`);
  const names = json.materials.map((/** @type {any} */ { name }) => name);
  for (const role of ['skin', 'hair', 'shirt', 'trousers']) assert.ok(names.includes(role), role);
});

test('recipes and flags apply, and flags win', () => {
  writeFileSync(at('recipe.json'), '{"height": 10, "fps": 12, "clips": ["walk"], "sockets": {}}');
  const stem = exported('builtin:blocky', 'openvat', 'recipe', '--recipe', 'recipe.json', '--height', 3);
  const { animations } = readOpenVat(stem);
  assert.deepEqual([Object.keys(animations), animations.walk.framerate], [['walk'], 12]);
  const { json } = readGlb(`${stem}.glb`);
  assert.ok(Math.abs(Math.max(...json.accessors.map((/** @type {any} */ { max }) => max?.[1] ?? 0)) - 3) < 0.01);
});

test('textures and meshes keep to their limits', () => {
  const { json, view } = readGlb(`${exported(puppet, 'three', 'small', '--max-texture', 20)}.glb`);
  assert.equal(Buffer.from(view(json.images[0].bufferView)).readUInt32BE(16), 16);

  const { image } = readOpenVat(exported('builtin:zombie', 'openvat', 'small', '--max-vertices', 200));
  assert.ok(image.width <= 200 && image.width > 80, `${image.width} vertices`);

  const { stderr } = run('export', 'builtin:box', '--for', 'babylon', '-o', 'small', '--max-texture', 16);
  assert.equal(stderr, '');
  const squeezed = run('export', puppet, '--for', 'babylon', '-o', 'small', '--max-texture', 64,
    '--clips', 'slide,rise');
  assert.match(squeezed.stderr, /warning: .* 31 frames a second, not 60/);
  assert.equal(readJson('small/puppet_babylon/puppet.bones.json').height, 64);
});

test('what cannot be exported is an error that names the way out, and nothing is written', () => {
  throng('bake', puppet, '-o', 'baked.throng');
  /** @type {[RegExp, string, string, ...(string | number)[]][]} */
  const cases = [
    [/clip "swell" moves morphs.*--clips.*three or openvat.*morphs: "sail"/, puppet, 'babylon'],
    [/clip "swell" moves morphs/, 'baked.throng', 'babylon'],
    [/bones need a texture \d+ pixels wide.*--max-texture/, 'builtin:zombie', 'babylon', '--max-texture', 16],
    [/rows, and the limit is 4096.*--fps/, 'builtin:zombie', 'babylon', '--fps', 1000],
    [/texels, more than a texture of 16 x 16.*--max-vertices/, 'builtin:zombie', 'three', '--max-texture', 16],
    [/a column for each.*--max-vertices 128/, 'builtin:zombie', 'openvat', '--max-texture', 128],
    [/rows, and the limit is 32.*--clips/, puppet, 'openvat', '--max-texture', 32],
    [/whole numbers/, puppet, 'openvat', '--fps', 29.97],
    [/simplest level has \d+ vertices.*--max-vertices/, 'builtin:zombie', 'three', '--max-vertices', 3],
    [/from 16 to 16384/, puppet, 'three', '--max-texture', 0],
    [/face the camera/, 'builtin:billboard', 'three'],
    [/baked already, so --height cannot/, 'baked.throng', 'three', '--height', 2],
  ];
  for (const [message, model, format, ...flags] of cases) {
    refuses(message, 'export', model, '--for', format, '-o', 'refused', ...flags);
  }
  assert.ok(!existsSync(at('refused')));
  assert.equal(run('export', puppet, '-o', 'refused').status, 2);
});

test('baked vertices with no morph in them still go to Babylon.js', async () => {
  await validateGlb(`${exported('builtin:zombie', 'babylon', 'vertex', '--method', 'vertex')}.glb`);
});

test('clips of one name stay apart in OpenVAT, and a file keeps the letters of its name', () => {
  const name = '"\\\u2028</script>';
  const stem = exported(writePuppet('骑士 #1.gltf', { names: [name, name] }), 'openvat', 'names');
  assert.equal(stem, 'names/骑士__1_vat/骑士__1');
  const names = Object.keys(readOpenVat(stem).animations);
  assert.ok(names.length === 2 && names.every((key) => key.startsWith(name)));
});
