// Stage and model loading shared by the two three.js peers.
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { optimiseMesh } from './optimise.js';
import * as S from './scene.js';

THREE.ColorManagement.enabled = false; // the scene is shaded on stored colour values

/**
 * @param {HTMLCanvasElement} canvas
 * @param {S.Spec} spec
 */
export function createStage(canvas, spec) {
  const renderer = new THREE.WebGLRenderer({ canvas, context: canvas.getContext('webgl2') ?? undefined });
  renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
  renderer.setClearColor(new THREE.Color(...S.SKY));

  const { eye, target, near, far } = spec.camera;
  const camera = new THREE.PerspectiveCamera(THREE.MathUtils.radToDeg(S.FOV_Y), S.WIDTH / S.HEIGHT, near, far);
  camera.position.set(...eye);
  camera.lookAt(...target);

  const ground = new THREE.Mesh(
    new THREE.PlaneGeometry(spec.ground.size, spec.ground.size).rotateX(-Math.PI / 2).translate(0, 0, spec.ground.z),
    new THREE.MeshLambertMaterial({ color: new THREE.Color(...S.GROUND) }));
  ground.renderOrder = 1; // last, so that the depth test rejects what the crowd covers

  // three.js divides Lambert reflectance by pi.
  const sun = new THREE.DirectionalLight(0xffffff, S.SUN * Math.PI);
  sun.position.set(...S.SUN_DIRECTION).negate();
  if (spec.shadow) {
    const { eye, target, halfWidth, halfHeight, near, far, texel } = spec.shadow;
    renderer.shadowMap.enabled = sun.castShadow = ground.receiveShadow = true;
    renderer.shadowMap.type = THREE.BasicShadowMap;
    sun.position.set(...eye);
    sun.target.position.set(...target);
    sun.shadow.mapSize.setScalar(S.SHADOW_MAP_SIZE);
    sun.shadow.bias = -texel / (far - near);
    Object.assign(sun.shadow.camera,
      { left: -halfWidth, right: halfWidth, bottom: -halfHeight, top: halfHeight, near, far });
  }

  const scene = new THREE.Scene();
  scene.add(ground, sun, sun.target, new THREE.AmbientLight(0xffffff, S.AMBIENT * Math.PI));
  return { renderer, scene, camera };
}

/**
 * A compact copy of `source` that holds the triangles in `indices`.
 * @param {THREE.BufferGeometry} source
 * @param {Iterable<number> | undefined} indices
 */
export function optimisedGeometry(source, indices) {
  const mesh = optimiseMesh(['position', 'normal', 'uv', 'skinIndex', 'skinWeight']
    .filter((name) => source.hasAttribute(name))
    .map((name) => {
      const attribute = source.getAttribute(name); // may be interleaved or quantised
      const size = attribute.itemSize;
      /** @type {(_: unknown, i: number) => number} */
      const component = (_, i) => attribute.getComponent(Math.floor(i / size), i % size);
      return { name, size, data: Float32Array.from({ length: attribute.count * size }, component) };
    }), indices);
  const geometry = new THREE.BufferGeometry().setIndex(new THREE.BufferAttribute(mesh.indices, 1));
  for (const { name, size, data } of mesh.attributes) {
    geometry.setAttribute(name, new THREE.BufferAttribute(data, size));
  }
  return geometry;
}

/**
 * Loads the model as `rig`, 1.8 m tall on y = 0. `poses` samples the clip; `bounds` encloses it.
 * @param {S.Spec} spec
 */
export async function loadFigure(spec) {
  const gltf = await new GLTFLoader().loadAsync(spec.modelUrl);
  const clip = S.pickClip(gltf.animations, spec.clip).optimize();
  const mesh = /** @type {THREE.SkinnedMesh<THREE.BufferGeometry, THREE.Material>} */ (
    S.onlyMesh(gltf.scene.getObjectsByProperty('isSkinnedMesh', true)));

  const { map, color, side } = /** @type {THREE.MeshStandardMaterial} */ (mesh.material);
  if (map) map.colorSpace = THREE.NoColorSpace;
  mesh.geometry = optimisedGeometry(mesh.geometry, mesh.geometry.index?.array);
  const flatShading = !mesh.geometry.hasAttribute('normal');
  mesh.material = new THREE.MeshLambertMaterial({ map, color, side, flatShading });
  mesh.castShadow = mesh.receiveShadow = Boolean(spec.shadow);

  const rig = new THREE.Group().add(gltf.scene);
  const mixer = new THREE.AnimationMixer(rig);
  mixer.clipAction(clip).play();
  /** @param {number} time */
  const verticesAt = (time) => {
    mixer.setTime(time);
    rig.updateMatrixWorld(true);
    return Array.from({ length: mesh.geometry.attributes.position.count },
      (_, i) => mesh.getVertexPosition(i, new THREE.Vector3()).applyMatrix4(mesh.matrixWorld));
  };

  const { min, max } = new THREE.Box3().setFromPoints(verticesAt(0));
  const { scale, lift } = S.fitFigure(min.y, max.y);
  rig.scale.setScalar(scale);
  rig.position.y = lift;

  const poses = Array.from({ length: 8 }, (_, i) => verticesAt(clip.duration * i / 8));
  const bounds = new THREE.Box3().setFromPoints(poses.flat()).expandByScalar(0.1);
  return { rig, mesh, clip, mixer, poses, bounds };
}
