// Plain three.js: one SkinnedMesh and one AnimationMixer per figure.
import { AnimationMixer, Sphere } from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { createStage, loadFigure } from './three-stage.js';

/** @type {import('./measure.js').CreatePeer} */
export async function create(canvas, spec) {
  const { renderer, scene, camera } = createStage(canvas, spec);
  const { rig, mesh, clip, bounds } = await loadFigure(spec);

  // Clones copy this sphere, so each is culled without skinning its vertices on the CPU.
  mesh.boundingSphere = bounds.getBoundingSphere(new Sphere()).applyMatrix4(mesh.matrixWorld.clone().invert());

  const mixers = spec.figures.map(({ x, z, yaw }) => {
    const figure = clone(rig);
    figure.position.setX(x).setZ(z);
    figure.rotation.y = yaw;
    scene.add(figure);
    const mixer = new AnimationMixer(figure);
    mixer.clipAction(clip).play();
    return mixer;
  });

  return {
    draw(time) {
      mixers.forEach((mixer, i) => mixer.setTime(time + spec.figures[i].phase * clip.duration));
      renderer.render(scene, camera);
    },
    stats: () => ({ triangles: renderer.info.render.triangles }),
  };
}
