// Draws an export as a thin instance, with Babylon.js's own manager.
import { TargetCamera } from '@babylonjs/core/Cameras/targetCamera.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Color3, Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Scene } from '@babylonjs/core/scene.js';

const SIDE = 256;
const canvas = Object.assign(document.createElement('canvas'), { width: SIDE, height: SIDE });
const engine = new Engine(canvas, false);

/**
 * @param {string} stem
 * @param {import('../chromium.js').Shot} shot
 */
export async function open(stem, { eye, target, fov, normals = false }) {
  /** @type {typeof import('../../../src/export/web/throng-babylon.js')} */
  const module = await import(new URL('throng-babylon.js', new URL(stem, location.href)).href);
  const scene = Object.assign(new Scene(engine), { useRightHandedSystem: true, clearColor: new Color4(0, 0, 0, 0) });
  const range = Math.hypot(...eye.map((value, i) => value - target[i]));
  const camera = new TargetCamera('camera', new Vector3(...eye), scene);
  Object.assign(camera, { fov: fov * Math.PI / 180, minZ: range / 10, maxZ: range * 10 });
  camera.setTarget(new Vector3(...target));
  for (const axis of [[1, 0, 0], [0, 1, 0], [0, 0, 1]]) { // As in three.js.
    Object.assign(new DirectionalLight('axis', new Vector3(...axis).negate(), scene), {
      diffuse: new Color3(...axis), specular: Color3.Black(),
    });
  }

  const { meshes, manager, clips } = await module.loadFigure(`${stem}.json`, scene);
  const settings = new Float32Array(4);
  for (const mesh of meshes) {
    mesh.thinInstanceSetBuffer('matrix', Float32Array.from(Matrix.Identity().m), 16);
    mesh.thinInstanceSetBuffer('bakedVertexAnimationSettingsInstanced', settings, 4, false);
    if (!normals) continue;
    const backFaceCulling = mesh.material?.backFaceCulling;
    mesh.material = Object.assign(new StandardMaterial('white', scene), { backFaceCulling, twoSidedLighting: true });
    mesh.useVertexColors = false;
  }
  await scene.whenReadyAsync();

  return {
    /** @type {(clip: string, seconds: number) => void} */
    seek(clip, seconds) {
      const { first, last, fps } = clips[clips.findIndex(({ name }) => name === clip)];
      settings.set([first, last, 0, fps]);
      for (const mesh of meshes) mesh.thinInstanceBufferUpdated('bakedVertexAnimationSettingsInstanced');
      manager.time = seconds;
    },
    draw() {
      engine.beginFrame();
      scene.render();
      engine.endFrame();
      return canvas.getContext('webgl2');
    },
  };
}
