// throng's own export for three.js, played by the module that comes with it.
import { Matrix4, MeshLambertMaterial, NoColorSpace } from 'three';
import { Crowd, loadFigure } from '../../../src/export/web/throng-three.js';
import { pickClip } from './scene.js';
import { createStage, loadFigure as loadModel } from './three-stage.js';

/** @type {import('./measure.js').CreatePeer} */
export async function create(canvas, spec) {
  const { renderer, scene, camera } = createStage(canvas, spec);
  const figure = await loadFigure('/export.json');
  for (const mesh of figure.meshes) {
    const { map, color, side, vertexColors } = /** @type {import('three').MeshStandardMaterial} */ (mesh.material);
    if (map) map.colorSpace = NoColorSpace;
    mesh.material = new MeshLambertMaterial({ map, color, side, vertexColors });
  }
  for (const { geometry } of figure.levels.flatMap(({ isFlakes, meshes }) => (isFlakes ? meshes : []))) {
    const { array } = geometry.attributes.color;
    array.forEach((linear, i) => { array[i] = linear ** (1 / 2.2); });
  }
  const crowd = Object.assign(new Crowd(figure, spec.figures.length), { errorPx: spec.lodPixels });
  const clip = pickClip([...figure.clips], spec.clip);
  const { rig } = await loadModel(spec); // for the scene's scale and lift
  spec.figures.forEach(({ x, z, yaw, phase }, i) => {
    crowd.place(i, new Matrix4().makeRotationY(yaw).scale(rig.scale).setPosition(x, rig.position.y, z));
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
