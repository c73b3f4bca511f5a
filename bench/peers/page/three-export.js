// throng's own export for three.js, played by the module that comes with it.
import { Matrix4, MeshLambertMaterial, NoColorSpace } from 'three';
import { Crowd, loadFigure } from '../../../src/export/web/throng-three.js';
import { pickClip } from './scene.js';
import { createStage } from './three-stage.js';

/** @type {import('./measure.js').CreatePeer} */
export async function create(canvas, spec) {
  const { renderer, scene, camera } = createStage(canvas, spec);
  const figure = await loadFigure('/export.json');
  for (const mesh of figure.meshes) {
    const { map, color, side, vertexColors } = /** @type {import('three').MeshStandardMaterial} */ (mesh.material);
    if (map) map.colorSpace = NoColorSpace;
    mesh.material = new MeshLambertMaterial({ map, color, side, vertexColors });
  }
  const crowd = Object.assign(new Crowd(figure, spec.figures.length), { errorPx: spec.lodPixels });
  const clip = pickClip([...figure.clips], spec.clip);
  spec.figures.forEach(({ x, z, yaw, phase }, i) => {
    crowd.place(i, new Matrix4().makeRotationY(yaw).setPosition(x, 0, z));
    crowd.play(i, clip.name, { phase });
  });
  scene.add(crowd);

  return {
    draw(time) {
      crowd.update(time);
      renderer.render(scene, camera);
    },
    stats: () => ({ triangles: renderer.info.render.triangles, lod_pixels: spec.lodPixels, drawn: crowd.drawn }),
  };
}
