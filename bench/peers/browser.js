// Starts the system Chromium with WebGL 2 on the requested rasteriser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';

/** @type {Record<string, string[]>} */
export const BACKENDS = {
  native: [], // whatever Chromium picks on this platform
  gl: ['--use-gl=angle', '--use-angle=gl'],
  'gl-egl': ['--use-gl=angle', '--use-angle=gl-egl'],
  vulkan: ['--use-gl=angle', '--use-angle=vulkan'],
  swiftshader: ['--use-gl=angle', '--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
};
const FASTEST_SOFTWARE = 'gl-egl'; // Mesa llvmpipe: two to four times as fast as SwiftShader
const SOFTWARE_RENDERER = /llvmpipe|lavapipe|softpipe|swiftshader|basic render/i;

const FLAGS = [
  '--disable-background-networking', '--disable-component-update', '--disable-sync',
  '--no-first-run', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--enable-gpu', '--ignore-gpu-blocklist',
  '--disable-gpu-watchdog', // a software frame can take many seconds
];

/** @param {string[]} names */
function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`${names[0]} was not found on PATH`);
  return found;
}

/** Returns the name of a display that lasts as long as this process. */
async function startXvfb() {
  const child = spawn(findProgram('Xvfb'), ['-displayfd', '1', '-nolisten', 'tcp'],
    { stdio: ['ignore', 'pipe', 'ignore'] });
  process.on('exit', () => child.kill());
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), once(child.stdout, 'end')]);
  if (!line) throw new Error('Xvfb did not start');
  child.stdout.destroy();
  child.unref();
  return `:${line}`;
}

/** @param {string} gl */
async function launch(gl) {
  if (process.platform === 'linux') process.env.DISPLAY ||= await startXvfb();
  const browser = await chromium.launch({
    executablePath: findProgram('chromium', 'chromium-browser', 'google-chrome'),
    chromiumSandbox: process.getuid?.() !== 0, // Chromium cannot start as root with it
    args: [...FLAGS, ...BACKENDS[gl]],
  });
  const page = await browser.newPage();
  /** @type {string | undefined} */
  const renderer = await page.evaluate(() => {
    const context = new globalThis.OffscreenCanvas(1, 1).getContext('webgl2');
    const names = context?.getExtension('WEBGL_debug_renderer_info');
    return context?.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER);
  });
  return { browser, page, gl, renderer };
}

/**
 * @param {string} gl 'auto' takes the first backend that reaches a real GPU, or else the fastest software one.
 * @param {(opened: Awaited<ReturnType<typeof launch>>) => Promise<void>} use
 */
export async function withBrowser(gl, use) {
  const candidates = gl === 'auto' ? ['native', 'vulkan', FASTEST_SOFTWARE] : [gl];
  for (const candidate of candidates) {
    const opened = await launch(candidate);
    try {
      const { renderer } = opened;
      if (renderer && (candidate === candidates.at(-1) || !SOFTWARE_RENDERER.test(renderer))) return await use(opened);
    } finally {
      await opened.browser.close();
    }
  }
  throw new Error(`WebGL 2 is not available with --gl ${gl}`);
}
