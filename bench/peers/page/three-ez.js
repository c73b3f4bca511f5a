// three.js + InstancedMesh2: instanced skinning, BVH culling, LODs and throttled animation.
import { InstancedMesh2 } from '@three.ez/instanced-mesh';
import { Bone, MathUtils } from 'three';
import { buildLevels } from './lod.js';
import { createStage, loadFigure } from './three-stage.js';

/**
 * Poses a second, by the rule of the library's own skinning example.
 * @param {number} distance In metres.
 */
const poseRate = (distance) => MathUtils.clamp(70 - distance, 5, 60);

/** @type {import('./measure.js').CreatePeer} */
export async function create(canvas, spec) {
  const { renderer, scene, camera } = createStage(canvas, spec);
  const { mesh, clip, mixer, poses, bounds } = await loadFigure(spec);
  const { figures, shadow } = spec;
  const levels = buildLevels(mesh.geometry, poses, spec.lodPixels);

  mesh.geometry.boundingBox = bounds; // what the BVH is built from
  const crowd = new InstancedMesh2(mesh.geometry, mesh.material, { capacity: figures.length, renderer });
  crowd.frustumCulled = false; // culled per instance instead
  crowd.initSkeleton(mesh.skeleton, false);
  crowd.addInstances(figures.length, (instance, i) => {
    instance.position.set(figures[i].x, 0, figures[i].z);
    instance.quaternion.setFromAxisAngle(crowd.up, figures[i].yaw);
  });
  for (const { geometry, distance } of levels.slice(1)) crowd.addLOD(geometry, mesh.material.clone(), distance);
  if (shadow) {
    // Detail finer than a shadow-map texel cannot be seen at any distance.
    levels.slice(levels.findLastIndex(({ error }) => error <= shadow.texel))
      .forEach(({ geometry, distance }, i) => crowd.addShadowLOD(geometry, i && distance));
    crowd.traverse((level) => { level.receiveShadow = true; });
  }
  crowd.computeBVH();
  scene.add(crowd);

  let now = 0;
  const rootBones = mesh.skeleton.bones.filter((bone) => !(bone.parent instanceof Bone));
  /** @param {number} i */
  const pose = (i) => {
    mixer.setTime(now + figures[i].phase * clip.duration);
    for (const bone of rootBones) bone.updateWorldMatrix(false, true);
    crowd.setBonesAt(i, false);
  };
  figures.forEach((_, i) => pose(i));

  // Only figures inside a frustum are posed. Their turns are staggered by index, so every frame
  // does the same amount of work and uploads neighbouring rows of the bone texture.
  const lastTurn = new Int32Array(figures.length);
  crowd.onFrustumEnter = (i) => {
    const { x, y, z } = camera.position;
    const distance = Math.sqrt((figures[i].x - x) ** 2 + y ** 2 + (figures[i].z - z) ** 2);
    const turn = Math.floor(now * poseRate(distance) + (i + 0.5) / figures.length);
    if (turn !== lastTurn[i]) pose(i);
    lastTurn[i] = turn;
    return true;
  };

  return {
    draw(time) {
      now = time;
      renderer.render(scene, camera);
    },
    stats: () => ({
      triangles: renderer.info.render.triangles,
      lod_pixels: spec.lodPixels,
      lods: levels.map(({ triangles, distance }, i) => ({
        triangles,
        from_m: Math.round(distance),
        drawn: crowd.LODinfo?.render?.count[i] ?? crowd.count,
      })),
    }),
  };
}
