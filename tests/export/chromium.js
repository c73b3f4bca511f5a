// Serves the scratch folder to Chromium on this machine, and compares the engines' pictures with throng's.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpSync, existsSync, readFile, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, extname, join } from 'node:path';
import { chromium as playwright } from 'playwright-core';
import { distance, readExr } from './readers.js';
import { PROJECT, at, exported, readJson, throng } from './shell.js';

/**
 * @import { JSHandle, Page } from 'playwright-core'
 * @typedef {{ eye: number[], target: number[], fov: number, normals?: boolean, members?: number,
 *   wall?: { light: 'sun' | 'bulb', from: number[] } }} Shot
 * @typedef {JSHandle<Awaited<ReturnType<typeof import('./page/three.js').open>>>} Stage
 * @typedef {(x: number, y: number) => number[]} Picture Red, green, blue and alpha, from the top left.
 */

export const SIDE = 256;
const TYPES = new Map([['.html', 'text/html'], ['.js', 'text/javascript']]);

const FLAGS = [
  '--disable-background-networking', '--disable-component-update', '--disable-sync', '--no-first-run',
  '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--use-gl=angle', '--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-gpu-watchdog',
];

/** The system's Chromium, which needs no display. Its sandbox does not work for root. */
function launch() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  assert.ok(executablePath, 'Chromium is not on the PATH');
  return playwright.launch({ executablePath, args: FLAGS, chromiumSandbox: process.getuid?.() !== 0 });
}

async function serve() {
  symlinkSync(join(PROJECT, 'node_modules'), at('node_modules'));
  cpSync(join(PROJECT, 'tests/export/page'), at('page'), { recursive: true });
  const imports = { three: '/node_modules/three/build/three.module.js', '@babylonjs/': '/node_modules/@babylonjs/',
    'three/addons/': '/node_modules/three/examples/jsm/' };
  writeFileSync(at('blank.html'),
    `<!doctype html><link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports })}</script>`);

  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url ?? '', 'http://127.0.0.1').pathname);
    readFile(at(`.${path}`), (error, body) => response
      .writeHead(error ? 404 : 200, { 'Content-Type': TYPES.get(extname(path)) ?? 'application/octet-stream' })
      .end(body));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;
}

export class Chromium {
  /** @type {string[]} */
  errors = [];

  /**
   * @param {Page} page
   * @param {string} address
   */
  constructor(page, address) {
    this.page = page;
    this.address = address;
    page.setDefaultTimeout(120000);
    page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
    page.on('pageerror', (error) => this.errors.push(error.message));
  }

  /** @param {(chromium: Chromium) => Promise<void>} use */
  static async with(use) {
    const address = await serve();
    const browser = await launch();
    try {
      const chromium = new Chromium(await browser.newPage(), address);
      await chromium.visit('blank.html');
      await use(chromium);
    } finally {
      await browser.close();
    }
  }

  /** @param {string} path */
  visit(path) {
    return this.page.goto(`${this.address}/${path}`);
  }

  /**
   * @param {string} engine
   * @param {string} stem
   * @param {Shot} shot
   * @returns {Promise<Stage>}
   */
  open(engine, stem, shot) {
    /** @type {Promise<JSHandle>} */
    const stage = this.page.evaluateHandle(async (given) => (await import(given.script)).open(given.stem, given.shot),
      { script: `/page/${engine}.js`, stem: `/${stem}`, shot });
    return stage;
  }

  /**
   * Fails if the console has had an error.
   * @param {Stage} stage
   * @param {[string, number]} [moment] A clip, and a time in it.
   * @returns {Promise<Picture>}
   */
  async draw(stage, moment) {
    const pixels = Buffer.from(await stage.evaluate(({ seek, draw }, to) => {
      if (to) seek(...to);
      const gl = draw();
      const bytes = new Uint8Array(4 * gl.drawingBufferWidth * gl.drawingBufferHeight);
      gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
    }, moment), 'base64');
    assert.deepEqual(this.errors.splice(0), []);
    return (x, y) => [0, 1, 2, 3].map((c) => pixels[4 * ((SIDE - 1 - y) * SIDE + x) + c]);
  }
}

export const PIXELS = Array.from({ length: SIDE * SIDE }, (_, i) => [i % SIDE, Math.floor(i / SIDE)]);

/**
 * Draws one pose with `throng render` and with each engine, in the clip's third loop. Outlines must overlap by 93%,
 * as the intersection over the union, and the normals must agree.
 * @param {Chromium} chromium
 * @param {import('node:test').TestContext} context
 * @param {{ model: string, clip?: string, flags?: string[], engines?: string[] }} subject
 */
export async function compareWithOurPicture(chromium, context, subject) {
  const { model, clip = '0', flags = [], engines = ['babylon', 'three'] } = subject;
  const figure = `${model.replace(/^.*[/:]|\..*$/g, '')}.throng`;
  throng('bake', model, '-o', figure, ...flags);
  const stems = engines.map((engine) => exported(figure, engine, '.'));
  const { bounds: { min, max }, clips } = readJson(`${stems[0]}.json`);
  const { name, duration, first, last } = clips[clip] ?? clips.find((/** @type {any} */ other) => other.name === clip);

  // Babylon.js does not interpolate, so the moment is one of its rows, and its clock is put in that row's middle.
  const interval = duration / (last - first);
  const time = interval * Math.max(1, Math.round(0.37 * (last - first)));
  const target = min.map((/** @type {number} */ low, /** @type {number} */ i) => (low + max[i]) / 2);
  const shot = { eye: [1.3, 0.6, 1.3].map((step, i) => target[i] + step * distance(min, max)), target, fov: 30 };
  writeFileSync(at('shot.json'), JSON.stringify({
    version: 1, time, ground: false, cameras: shot,
    crowds: { figure, layout: { kind: 'lattice' }, in_step: true, ...duration > 0 && { clips: name } },
  }));
  throng('render', 'shot.json', '-o', 'shot.png', '--normal', 'shot.exr', '--size', `${SIDE}x${SIDE}`,
    '--samples', 1, '--shadows', 'none', '--error-px', 0);
  const ours = readExr('shot.exr').pixel;

  for (const [i, engine] of engines.entries()) {
    /** @type {[string, number]} */
    const moment = [name, 2 * duration + time - (engine === 'babylon' ? interval / 2 : 0)];
    const picture = await chromium.draw(await chromium.open(engine, stems[i], shot), moment);
    const normals = await chromium.draw(await chromium.open(engine, stems[i], { ...shot, normals: true }), moment);
    let [both, either, alike] = [0, 0, 0];
    for (const [x, y] of PIXELS) {
      const normal = ours(x, y);
      const [inOurs, inTheirs] = [normal.some(Boolean), picture(x, y)[3] > 0];
      either += Number(inOurs || inTheirs);
      if (!inOurs || !inTheirs) continue;
      both++;
      alike += Number(distance(normal.map((n) => Math.max(n, 0)), normals(x, y).map((n) => n / 255)) < 0.1);
    }
    const [overlap, agreement] = [both / either, alike / both].map((share) => (100 * share).toFixed(1));
    context.diagnostic(`${figure} in ${engine}: outlines overlap by ${overlap}%, and ${agreement}% of normals agree`);
    assert.ok(both > 1000 && both / either >= 0.93 && alike / both >= 0.93, `${engine}: ${overlap}%, ${agreement}%`);
  }
}
