import assert from 'node:assert/strict';
import { copyFileSync, truncateSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { quartersTga, writePuppet } from './puppet.js';
import { distance } from './readers.js';
import { at, exported, needPackages } from './shell.js';

/**
 * @import { TestContext } from 'node:test'
 * @import { Picture, Stage } from './chromium.js'
 * @typedef {import('./chromium.js').Chromium} Browser
 */

needPackages();
const { Chromium, PIXELS, SIDE, compareWithOurPicture } = await import('./chromium.js');

// From so far off, the plane z = 0 runs from -4 to 4 across the picture, and z = -1 very nearly so.
const SHOT = { eye: [0, 0, 400], target: [0, 0, 0], fov: 2 * Math.atan(4 / 400) * 180 / Math.PI };
const PER_UNIT = SIDE / 8;
const MAGENTA = [255, 0, 255];
const rigid = writePuppet('rigid.gltf');
const morphing = writePuppet('morphing.gltf', { morph: true });

/** @type {(picture: Picture, x: number, y: number) => number[]} */
const colourAt = (picture, x, y) => picture(Math.floor(SIDE / 2 + x * PER_UNIT), Math.floor(SIDE / 2 - y * PER_UNIT));

/**
 * Asserts where the middle of all pixels of one colour lies.
 * @param {Picture} picture
 * @param {number[]} colour
 * @param {number[]} wanted
 * @param {(x: number, y: number) => boolean} within
 */
function assertMiddle(picture, colour, wanted, within = () => true) {
  const points = PIXELS.filter(([x, y]) => picture(x, y)[3] > 0 && distance(picture(x, y), colour) < 30)
    .map(([x, y]) => [(x + 0.5 - SIDE / 2) / PER_UNIT, (SIDE / 2 - y - 0.5) / PER_UNIT])
    .filter(([x, y]) => within(x, y));
  const middle = [0, 1].map((c) => points.reduce((sum, point) => sum + point[c], 0) / points.length);
  assert.ok(Math.hypot(middle[0] - wanted[0], middle[1] - wanted[1]) < 1 / PER_UNIT, `at ${middle}, not ${wanted}`);
}

/** @type {(chromium: Browser, all: TestContext, engine: string) => Promise<void>} */
async function testEngine(chromium, all, engine) {
  const stem = exported(rigid, engine, '.');

  await all.test(`${engine} shows textures, cut-outs, mirrored parts and rigid motion`, async () => {
    const picture = await chromium.draw(await chromium.open(engine, stem, SHOT), ['rise', 0.5]);
    const wanted = [[-1.75, 0.75, 255, 0, 0], [-1.25, 0.75, 0, 255, 0], [-1.75, 0.25, 0, 0, 255]];
    for (const [x, y, ...colour] of wanted) assert.ok(distance(colourAt(picture, x, y), colour) < 4, `${x}, ${y}`);
    assert.equal(colourAt(picture, -1.25, 0.25)[3], 0);
    assertMiddle(picture, [255, 255, 0], [1, -1.75]);
    assertMiddle(picture, MAGENTA, [0.5, 1]);
  });

  await all.test(`${engine} shows a model with no clip`, async () => {
    const stage = await chromium.open(engine, exported('builtin:box', engine, '.'), { ...SHOT, normals: true });
    assertMiddle(await chromium.draw(stage, ['rest', 3]), [0, 0, 255], [0, 0]);
  });

  await all.test(`${engine} refuses a mesh or a bake from another export`, async () => {
    const other = exported(rigid, engine, 'other', '--height', 1);
    for (const ending of ['.glb', engine === 'three' ? '.bin' : '.bones.json']) {
      const mixed = exported(rigid, engine, 'mixed');
      copyFileSync(at(other + ending), at(mixed + ending));
      await assert.rejects(chromium.open(engine, mixed, SHOT), /do not both belong to/);
    }
  });
}

/** @type {(chromium: Browser, all: TestContext, model: string) => Promise<void>} */
async function testPlayback(chromium, all, model) {
  const stem = exported(model, 'three', 'play', '--socket', 'corner=block');
  const stage = await chromium.open('three', stem, SHOT);
  /** @type {(seconds: number, clip: string, playback: object) => Promise<void>} */
  const play = (seconds, clip, playback) => stage.evaluate(({ crowd }, given) => {
    crowd.update(given.seconds);
    crowd.play(0, given.clip, given.playback);
  }, { seconds, clip, playback });
  /** The block, and the socket at its corner, have both moved by x and y.
   * @type {(seconds: number, x: number, y: number) => Promise<void>} */
  const assertMoved = async (seconds, x, y) => {
    const socket = await stage.evaluate(({ crowd, Matrix4 }, now) => {
      crowd.update(now);
      return crowd.socket(0, 'corner', new Matrix4()).elements.slice(12, 15);
    }, seconds);
    assert.ok(distance(socket, [x, y, 0]) < 1e-3, `the socket is at ${socket}`);
    assertMiddle(await chromium.draw(stage), MAGENTA, [x + 0.5, y + 0.5]);
  };

  await all.test(`${model}: frames are blended, at any phase and speed, for a month`, async () => {
    assert.deepEqual(await stage.evaluate(({ crowd }) => crowd.figure.clips[0].last), 1);
    await play(10, 'slide', { phase: 0.1, speed: 0.5 });
    await assertMoved(10.4, 0.3, 0);
    await assertMoved(30 * 86400 + 11.2, 0.7, 0);
    await play(0, 'slide', { speed: -1 });
    await assertMoved(0.2, 0.8, 0);
  });

  await all.test(`${model}: a clip that plays once holds its last pose`, async () => {
    await play(500, 'rise', { once: true });
    await assertMoved(500.25, 0, 0.25);
    for (const seconds of [501, 502.5, 1500.5]) await assertMoved(seconds, 0, 1);
  });

  await all.test(`${model}: both clips advance in a fade, and a third joins with no jump`, async () => {
    await play(0, 'slide', {});
    await play(0.2, 'rise', { fade: 0.8 });
    await assertMoved(0.2, 0.2, 0);
    await assertMoved(0.6, 0.3, 0.2);
    await play(0.6, 'slide', { phase: 0.9, speed: 0, fade: 1 });
    await assertMoved(0.6, 0.3, 0.2);
    await assertMoved(1.1, 0.45, 0.45);
    await assertMoved(1.7, 0.9, 0);
  });
}

/** @type {(chromium: Browser, all: TestContext) => Promise<void>} */
async function testThree(chromium, all) {
  const stem = exported(morphing, 'three', '.', '--socket', 'corner=block');

  await all.test('three plays morphs', async () => {
    const stage = await chromium.open('three', stem, SHOT);
    assertMiddle(await chromium.draw(stage, ['swell', 0.5]), [0, 255, 255], [-1.3, -1.5]);
  });

  await all.test('three keeps to the nearest frame where the bake asks for that', async () => {
    const stepped = exported(rigid, 'three', 'stepped', '--no-interpolation', '--fps', 2);
    assertMiddle(await chromium.draw(await chromium.open('three', stepped, SHOT), ['slide', 0.35]), MAGENTA, [1, 0.5]);
  });

  await all.test('each member has its own place and clip, and its socket follows', async () => {
    const stage = await chromium.open('three', stem, { ...SHOT, members: 2 });
    const socket = await stage.evaluate(({ crowd, Matrix4 }) => {
      crowd.place(1, new Matrix4().makeRotationZ(Math.PI / 2).setPosition(0, 2.5, 0));
      crowd.play(1, 'rise', { speed: 2 });
      crowd.update(0.3);
      return crowd.socket(1, 'corner', new Matrix4()).elements;
    });
    assert.ok(distance(socket.slice(12), [-0.6, 2.5, 0]) < 1e-3 && distance(socket, [0, 1, 0]) < 1e-3);
    const picture = await chromium.draw(stage);
    assertMiddle(picture, MAGENTA, [-1.1, 3], (_, y) => y > 2);
    await stage.evaluate(({ crowd }) => Object.assign(crowd, { count: 1 }).count);
    assertMiddle(await chromium.draw(stage), MAGENTA, [0.8, 0.5]);
    await assert.rejects(stage.evaluate(({ crowd }) => crowd.play(0, 'sldie')), /no clip "sldie".*slide, rise/);
    await assert.rejects(stage.evaluate(({ crowd }) => crowd.play(2, 0)), /no member 2/);
    await stage.evaluate(({ crowd }) => [crowd.dispose(), crowd.figure.dispose()]);
  });

  await all.test('shadows follow the pose, from the sun and from a bulb', async () => {
    // The block's middle is at (0.5, 1.3). The sun's shadow is 0.5 to its right, and the bulb's 1.2 times as far out.
    /** @type {['sun' | 'bulb', number[], number[]][]} */
    const lights = [['sun', [-5, 0, 10], [1, 1.3]], ['bulb', [0, 0, 5], [0.6, 1.56]]];
    for (const [light, from, wanted] of lights) {
      const stage = await chromium.open('three', stem, { ...SHOT, wall: { light, from } });
      assertMiddle(await chromium.draw(stage, ['rise', 0.8]), [0, 0, 0], wanted, (x, y) => x > -0.3 && y > -0.5);
    }
  });

  await all.test('one member shades another', async () => {
    const stage = await chromium.open('three', stem,
      { ...SHOT, members: 2, normals: true, wall: { light: 'sun', from: [-5, 0, 10] } });
    await stage.evaluate(({ crowd, Matrix4 }) => crowd.place(1, new Matrix4().setPosition(-1, 0, 2)));
    // Sliding in step, the second block shades all of the first. Held still, it shades only the left half.
    const picture = await chromium.draw(stage, ['slide', 0.5]);
    await stage.evaluate(({ crowd }) => crowd.play(1, 'slide', { speed: 0 }));
    const halfLit = await chromium.draw(stage);
    const reds = [colourAt(picture, 1.25, 0.5), colourAt(halfLit, 0.75, 0.5), colourAt(halfLit, 1.25, 0.5)];
    assert.deepEqual(reds.map(([red]) => red > 128), [false, false, true]);
  });

  await all.test('three refuses a bake that was cut off', async () => {
    truncateSync(at(`${stem}.bin`), 100);
    await assert.rejects(chromium.open('three', stem, SHOT), /do not both belong to/);
  });
}

/** @type {(chromium: Browser, all: TestContext) => Promise<void>} */
async function testLooks(chromium, all) {
  writeFileSync(at('quarters.tga'), quartersTga());
  writeFileSync(at('white.tga'), quartersTga().fill(255, 18));
  writeFileSync(at('looks.json'), JSON.stringify({
    roles: { magenta: 'shirt', cyan: { mask: 'quarters.tga', red: 'trim' } }, variants: { plain: 'white.tga' },
  }));
  const stem = exported(rigid, 'three', 'looks', '--recipe', 'looks.json');
  const stage = await chromium.open('three', stem, { ...SHOT, members: 2 });
  await stage.evaluate(({ crowd, Matrix4 }) => crowd.place(1, new Matrix4().setPosition(0, 3, 0)));
  /** @type {(wanted: number[][]) => Promise<void>} */
  const assertColours = async (wanted) => {
    const picture = await chromium.draw(stage);
    for (const [x, y, ...colour] of wanted) {
      assert.ok(distance(colourAt(picture, x, y), colour) < 4, `${x}, ${y} is ${colourAt(picture, x, y)}`);
    }
  };

  await all.test('a role takes the colour that it is given, and not its product with its own', async () => {
    await assertColours([[0.5, 3.5, ...MAGENTA]]);
    await stage.evaluate(({ crowd, THREE }) => (
      crowd.meshes.find((mesh) => 'name' in mesh.material && mesh.material.name === 'shirt')
        ?.setColorAt(1, new THREE.Color('yellow'))));
    await assertColours([[0.5, 3.5, 255, 255, 0], [0.5, 0.5, ...MAGENTA]]);
  });

  await all.test('masks, tints and variants belong to one member', async () => {
    await stage.evaluate(({ crowd }) => {
      crowd.dress(0, { colours: { trim: 'red' }, variant: 'plain' });
      crowd.dress(1, { tint: 'blue' });
    });
    await assertColours([[-1.75, -1.25, 255, 0, 0], [-1.25, -1.25, 0, 255, 255], [-1.75, 0.75, 255, 255, 255],
      [0.5, 3.5, 0, 0, 255], [-1.75, 3.25, 0, 0, 255], [-1.75, 3.75, 0, 0, 0]]);
    await assert.rejects(stage.evaluate(({ crowd }) => crowd.dress(0, { colours: { shrit: 0 } })), /no role "shrit"/);
  });
}

/** @type {(chromium: Browser, all: TestContext) => Promise<void>} */
async function testLevels(chromium, all) {
  const stem = exported('builtin:pedestrian', 'three', '.');
  const stage = await chromium.open('three', stem, { eye: [0, 1, 4], target: [0, 1, 0], fov: 60, members: 4 });

  await all.test('far members are coarser, those out of view are left out, and rays still name them', async () => {
    await stage.evaluate(({ crowd, Matrix4 }) => [[0, 0], [0, -12], [30, 0], [0, 9]].forEach(
      ([x, z], member) => crowd.place(member, new Matrix4().setPosition(x, 0, z))));
    for (let frame = 0; frame < 2; frame++) await chromium.draw(stage);
    // A pixel is 18 mm wide at the first, and 67 mm at the second. The meshes' errors run from 22 to 64 mm.
    assert.deepEqual(await stage.evaluate(({ crowd }) => crowd.drawn.slice(0, 4)), [1, 0, 0, 1]);
    await stage.evaluate(({ crowd }) => Object.assign(crowd, { errorPx: 0 }).errorPx);
    await chromium.draw(stage);
    assert.deepEqual(await stage.evaluate(({ crowd }) => crowd.drawn.slice(0, 4)), [2, 0, 0, 0]);
    assert.equal(await stage.evaluate(({ crowd, THREE }) => new THREE.Raycaster(
      new THREE.Vector3(30, 1.2, 3), new THREE.Vector3(0, 0, -1)).intersectObject(crowd)[0].instanceId), 2);
  });

  await all.test('flakes cover as much as the meshes that they stand for, in the same colours', async () => {
    const far = await chromium.open('three', stem,
      { eye: [0, 10, 45], target: [0, 0, 0], fov: 60, members: 400 });
    await far.evaluate(({ crowd, Matrix4 }) => {
      for (let i = 0; i < crowd.capacity; i++) {
        crowd.place(i, new Matrix4().makeRotationY(i).setPosition(2.1 * (i % 20 - 10), 0, -i / 20));
        crowd.play(i, 'walk', { phase: i / 7.3 });
        crowd.dress(i, { colours: { shirt: 'red', trousers: 'red', skin: 'red', hair: 'red' } });
      }
    });
    const covered = [];
    for (const errorPx of [0, 1]) {
      await far.evaluate(({ crowd }, px) => Object.assign(crowd, { errorPx: px }).errorPx, errorPx);
      const picture = await chromium.draw(far);
      const drawn = PIXELS.map(([x, y]) => picture(x, y)).filter((pixel) => pixel[3] > 0);
      const [red, green] = [0, 1].map((c) => drawn.reduce((sum, pixel) => sum + pixel[c], 0));
      assert.ok(green < red / 4, `${red} of red and ${green} of green`);
      covered.push(drawn.length);
    }
    assert.deepEqual(await far.evaluate(({ crowd }) => crowd.drawn.slice(0, 4)), [0, 0, 0, 0]);
    assert.ok(Math.abs(covered[1] / covered[0] - 1) < 0.15, `${covered} pixels`);
  });

  await all.test('a pace follows the stride, and footfalls follow the pace', async () => {
    // The walk takes 1.3 m in a cycle, with a footfall at its start and its middle.
    const events = await stage.evaluate(({ crowd }) => {
      crowd.update(1000);
      crowd.play(0, 'walk', { pace: 2.6, phase: 0.25 });
      crowd.play(1, 'walk', { once: true });
      return [crowd.events(0, 1000, 1000.7), crowd.events(1, 1000.1, 1009)];
    });
    assert.deepEqual(events.map((some) => some.map(({ name, time }) => `${name} ${(time - 1000).toFixed(3)}`)),
      [['footfall 0.125', 'footfall 0.375', 'footfall 0.625'], ['footfall 0.500', 'end 1.000']]);
  });

  await all.test('a member out of view still casts its shadow into it', async () => {
    const shaded = await chromium.open('three', exported(rigid, 'three', '.'),
      { ...SHOT, eye: [-5, 0, 400], target: [-5, 0, 0], fov: SHOT.fov / 4,
        wall: { light: 'bulb', from: [1, 0.5, 9] } });
    await shaded.evaluate(({ crowd, Matrix4 }) => crowd.place(0, new Matrix4().setPosition(0, 0, 8)));
    // From ten times as far, the block's left edge falls at x = -9.
    assert.equal(colourAt(await chromium.draw(shaded), 0, 0)[0], 0);
    assert.equal(await shaded.evaluate(({ crowd }) => Math.max(...crowd.drawn)), 0);
  });
}

/** @type {(chromium: Browser, all: TestContext, engine: string) => Promise<void>} */
async function testPage(chromium, all, engine) {
  const { page } = chromium;
  const names = ['</script><img src=x onerror="window.ran=1">', '"\'`${window.ran=1}`\\ &amp;'];
  const title = '<b onclick=\'x\'>&"{{stem}}';
  const model = writePuppet(`${title}.gltf`, { names });
  /** @param {string} parent */
  const visit = (parent) => chromium.visit(exported(model, engine, parent).replace(/[^/]*$/, 'index.html'));

  await all.test(`${engine}: the page's slider and menu work, and names stay text`, async () => {
    await page.setViewportSize({ width: 480, height: 240 });
    await visit('.');
    await page.waitForSelector('form');
    assert.deepEqual(await page.locator('option').allTextContents(), ['A mix of all', ...names]);
    assert.deepEqual([await page.title(), await page.textContent('form h1')], [title, title]);
    assert.equal(await page.locator('img, b').count(), 0);
    await page.fill('#count', '3');
    await page.selectOption('#clip', '1');
    assert.equal(await page.textContent('output'), '10');
    // Some of the crowd's blocks must come into view. A canvas can be read only in the frame that drew it.
    await page.waitForFunction(() => {
      const context = new globalThis.OffscreenCanvas(480, 240).getContext('2d');
      context?.drawImage(globalThis.document.getElementsByTagName('canvas')[0], 0, 0);
      return context?.getImageData(0, 0, 480, 240).data.some(
        (red, i, rgba) => i % 4 === 0 && red > 200 && rgba[i + 1] < 99 && rgba[i + 2] > 200);
    });
    assert.equal(await page.evaluate('window.ran'), undefined);
    assert.deepEqual(chromium.errors.splice(0), []);
  });

  await all.test(`${engine}: without its packages, the page says how to get them`, async () => {
    await visit('bare');
    await page.waitForSelector('#help small:not(:empty)');
    const advice = await page.innerText('#help pre');
    assert.ok(advice.includes('npm install') && advice.includes('three') === (engine === 'three'), advice);
    await chromium.visit('blank.html');
    chromium.errors.length = 0;
  });
}

test('in Chromium', (all) => Chromium.with(async (chromium) => {
  await all.test('a built-in figure matches our own picture', (context) => (
    compareWithOurPicture(chromium, context, { model: 'builtin:heavy-cavalry', clip: 'march' })));
  for (const engine of ['babylon', 'three']) await testEngine(chromium, all, engine);
  for (const model of [rigid, morphing]) await testPlayback(chromium, all, model);
  for (const some of [testThree, testLooks, testLevels]) await some(chromium, all);
  for (const engine of ['babylon', 'three']) await testPage(chromium, all, engine);
}));
