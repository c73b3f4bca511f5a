// The timing loop, run inside the page.
import { describeScene, HEIGHT, TIME_STEP, WIDTH } from './scene.js';

/** @import { SceneOptions, Spec } from './scene.js' */

/**
 * What each peer's module exports as `create`.
 * @callback CreatePeer
 * @param {HTMLCanvasElement} canvas
 * @param {Spec} spec
 * @returns {Promise<{ draw(seconds: number): void, stats(): { triangles: number } }>}
 */

const WARM_UP_FRAMES = 2;

/** @param {number} ms */
const round = (ms) => Math.round(ms * 10) / 10;

/** @param {SceneOptions & { peer: string, frames: number, png: string }} options */
export async function measure(options) {
  const script = `/${options.peer}.js`;
  /** @type {{ create: CreatePeer }} */
  const { create } = await import(script);

  // The canvas stays out of the document, so the browser's compositor costs nothing.
  const canvas = Object.assign(document.createElement('canvas'), { width: WIDTH, height: HEIGHT });
  const gl = canvas.getContext('webgl2', {
    antialias: false, stencil: false, preserveDrawingBuffer: true, powerPreference: 'high-performance',
  });
  if (!gl) throw new Error('WebGL 2 is not available');
  const finish = () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));

  const setupStart = performance.now();
  const peer = await create(canvas, describeScene(options));
  finish();
  const setup = performance.now() - setupStart;

  const times = [];
  for (let frame = 0; frame < WARM_UP_FRAMES + options.frames; frame++) {
    await new Promise((resolve) => setTimeout(resolve));
    const start = performance.now();
    peer.draw(frame * TIME_STEP);
    finish();
    if (frame >= WARM_UP_FRAMES) times.push(performance.now() - start);
    const error = gl.getError();
    if (error || gl.isContextLost()) throw new Error(`WebGL error ${error} in frame ${frame}`);
  }

  const sorted = times.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return {
    median_ms: round((sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2),
    worst_ms: round(Math.max(...times)),
    setup_ms: round(setup),
    frames_ms: times.map(round),
    ...peer.stats(),
    png: options.png && canvas.toDataURL('image/png'),
  };
}
