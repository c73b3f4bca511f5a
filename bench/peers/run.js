// Measures one peer on the benchmark scene, and prints the result as one line of JSON.
import { build } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { loadavg, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { messageOf, runCommand, UsageError } from '../command.js';
import { BACKENDS, withBrowser } from './browser.js';

/** @import { AddressInfo } from 'node:net' */

const USAGE = `usage: node bench/peers/run.js --peer babylon-vat|three-ez|three-export|three-skinned
  --model FILE.glb --count N [--throng COMMAND]
  [--clip NAME_OR_INDEX] [--view field|street] [--shadows on|off] [--frames 5] [--png OUT.png]
  [--lod-pixels 1] [--gl auto|native|gl|gl-egl|vulkan|swiftshader]`;

/** @type {Record<string, string[]>} */
const PEER_PACKAGES = {
  'babylon-vat': ['@babylonjs/core'],
  'three-ez': ['three', '@three.ez/instanced-mesh', 'meshoptimizer'],
  'three-export': ['three'],
  'three-skinned': ['three'],
};

/** @param {string} path */
const local = (path) => fileURLToPath(new URL(path, import.meta.url));

function readOptions() {
  /** @type {(fallback: string) => { type: 'string', default: string }} */
  const text = (fallback) => ({ type: 'string', default: fallback });
  const { values } = parseArgs({ options: {
    peer: text(''), model: text(''), clip: text('0'), count: text(''), view: text('field'), shadows: text('off'),
    frames: text('5'), png: text(''), gl: text('auto'), 'lod-pixels': text('1'),
    throng: text(local('../../build/bin/throng')),
  } });
  const options = {
    ...values, count: Number(values.count), frames: Number(values.frames), lodPixels: Number(values['lod-pixels']),
  };

  /** @type {(holds: boolean, message: string) => void} */
  const check = (holds, message) => {
    if (!holds) throw new UsageError(message);
  };
  check(Object.hasOwn(PEER_PACKAGES, options.peer), 'unknown --peer');
  check(options.model !== '', '--model is needed');
  check(Number.isInteger(options.count) && options.count > 0, '--count must be a positive integer');
  check(Number.isInteger(options.frames) && options.frames > 0, '--frames must be a positive integer');
  check(options.lodPixels > 0, '--lod-pixels must be positive');
  check(['field', 'street'].includes(options.view), '--view must be field or street');
  check(['on', 'off'].includes(options.shadows), '--shadows must be on or off');
  check(options.gl === 'auto' || Object.hasOwn(BACKENDS, options.gl), 'unknown --gl');
  check(options.peer !== 'three-skinned' || options.count <= 1000, 'three-skinned stops at 1000 figures');
  return options;
}

/**
 * The files of the model's export for three.js, by their addresses.
 * @param {{ throng: string, model: string }} options
 * @returns {[string, Buffer][]}
 */
function exportedFiles({ throng, model }) {
  const scratch = mkdtempSync(join(tmpdir(), 'throng-peer-'));
  try {
    execFileSync(throng, ['export', model, '--for', 'three', '-o', scratch]);
    const folder = join(scratch, readdirSync(scratch)[0]);
    return readdirSync(folder).map((name) => [
      name.endsWith('.json') ? '/export.json' : `/${encodeURIComponent(name)}`, readFileSync(join(folder, name))]);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/**
 * Serves an empty page, the model's files, and bundles of the timing loop and the peer, on the loopback interface.
 * @param {string} peer
 * @param {[string, Buffer][]} modelFiles
 */
async function serve(peer, modelFiles) {
  const { outputFiles } = await build({
    entryPoints: [local('page/measure.js'), local(`page/${peer}.js`)],
    bundle: true, format: 'esm', outdir: local('page'), allowOverwrite: true, write: false, logLevel: 'error',
  });
  /** @type {Map<string | undefined, { type: string, body: string | Uint8Array }>} */
  const files = new Map();
  files.set('/', { type: 'text/html', body: '<!doctype html><link rel="icon" href="data:,">' });
  for (const [url, body] of modelFiles) files.set(url, { type: 'application/octet-stream', body });
  for (const { path, contents: body } of outputFiles) {
    files.set(`/${basename(path)}`, { type: 'text/javascript', body });
  }

  const server = createServer(({ url }, response) => {
    const file = files.get(url);
    if (file) response.writeHead(200, { 'Content-Type': file.type }).end(file.body);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}/`;
}

await runCommand(USAGE, async () => {
  const options = readOptions();
  const { peer, model, clip, count, view, shadows } = options;
  const address = await serve(
    peer, [['/model.glb', readFileSync(model)], ...peer === 'three-export' ? exportedFiles(options) : []]);

  await withBrowser(options.gl, async ({ browser, page, gl, renderer }) => {
    page.on('console', (message) => console.error(`[page] ${message.text()}`));
    await page.goto(address);
    /** @type {Awaited<ReturnType<typeof import('./page/measure.js').measure>>} */
    const { png, ...result } = await page.evaluate(async ([script, settings]) => (
      (await import(script)).measure(settings)
    ), /** @type {const} */ (['/measure.js', options])).catch((error) => {
      // Playwright adds the page's stack, which names only lines of the bundle.
      throw new Error(messageOf(error).split('\n')[0].replace(/^page\.evaluate: (\w*Error: )?/, ''));
    });
    if (png) writeFileSync(options.png, Buffer.from(png.split(',')[1], 'base64'));

    const { dependencies } = JSON.parse(readFileSync(local('../../package.json'), 'utf8'));
    console.log(JSON.stringify({
      peer, version: PEER_PACKAGES[peer].map((name) => `${name}@${dependencies[name]}`).join(' '),
      browser: browser.version(), gl, renderer, model: basename(model), clip, count, view, shadows,
      ...result, load_average: loadavg()[0],
    }));
  });
  return true;
});
