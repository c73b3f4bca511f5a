// Babylon.js: a baked vertex animation texture and thin instances, in one draw call.
import {
  BakedVertexAnimationManager, Color3, Color4, DirectionalLight, Engine, FreeCamera, ImportMeshAsync,
  Matrix, MeshBuilder, Scene, ShadowGenerator, StandardMaterial, Vector3, VertexAnimationBaker,
} from '@babylonjs/core';
import '@babylonjs/loaders/glTF/2.0/index.js';
import { optimiseMesh } from './optimise.js';
import * as S from './scene.js';

/** @import { AnimationGroup, BaseTexture, Mesh, PBRMaterial, Skeleton } from '@babylonjs/core' */
/** @typedef {Mesh & { skeleton: Skeleton }} SkinnedMesh */

const FPS = 60; // of the glTF loader's frame numbers, and of the bake

/**
 * @param {Scene} scene
 * @param {Color3} colour
 * @param {BaseTexture | null} texture
 */
function lambert(scene, colour, texture = null) {
  return Object.assign(new StandardMaterial('lambert', scene), {
    diffuseColor: colour, ambientColor: colour, diffuseTexture: texture, specularColor: Color3.Black(),
  });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {S.Spec} spec
 */
function createStage(canvas, spec) {
  const engine = new Engine(canvas.getContext('webgl2'), false);
  const scene = Object.assign(new Scene(engine), {
    useRightHandedSystem: true,
    clearColor: new Color4(...S.SKY, 1),
    ambientColor: Color3.White().scale(S.AMBIENT),
  });

  const { eye, target, near, far } = spec.camera;
  const camera = new FreeCamera('camera', new Vector3(...eye), scene);
  Object.assign(camera, { fov: S.FOV_Y, minZ: near, maxZ: far });
  camera.setTarget(new Vector3(...target));

  const sun = Object.assign(new DirectionalLight('sun', new Vector3(...S.SUN_DIRECTION), scene), { intensity: S.SUN });
  return { engine, scene, sun };
}

/**
 * @param {Scene} scene
 * @param {S.Spec['ground']} ground
 */
function addGround(scene, { size, z }) {
  const ground = MeshBuilder.CreateGround('ground', { width: size, height: size }, scene);
  ground.position.z = z;
  ground.material = lambert(scene, new Color3(...S.GROUND));
  return ground;
}

/**
 * @param {DirectionalLight} sun
 * @param {Mesh} caster
 * @param {NonNullable<S.Spec['shadow']>} shadow
 */
function addShadows(sun, caster, { eye, halfWidth, halfHeight, near, far, texel }) {
  Object.assign(sun, {
    position: new Vector3(...eye), autoUpdateExtends: false, shadowOrthoScale: 0, shadowMinZ: near, shadowMaxZ: far,
    orthoLeft: -halfWidth, orthoRight: halfWidth, orthoBottom: -halfHeight, orthoTop: halfHeight,
  });
  Object.assign(new ShadowGenerator(S.SHADOW_MAP_SIZE, sun), {
    usePercentageCloserFiltering: true, filteringQuality: ShadowGenerator.QUALITY_LOW, bias: 4 * texel / (far - near),
  }).addShadowCaster(caster);
}

/** @param {Mesh} mesh */
function optimise(mesh) {
  const { attributes, indices } = optimiseMesh(
    mesh.getVerticesDataKinds().map((name) => ({
      name,
      size: mesh.getVertexBuffer(name)?.getSize() ?? 1,
      data: Float32Array.from(mesh.getVerticesData(name) ?? []),
    })),
    mesh.isUnIndexed ? null : mesh.getIndices());
  for (const { name, size, data } of attributes) mesh.setVerticesData(name, data, false, size);
  mesh.isUnIndexed = false;
  mesh.setIndices(indices, attributes[0].data.length / attributes[0].size);
}

/**
 * Bakes the clip. Returns the texture, its frame count and the mesh-to-figure matrix.
 * @param {Scene} scene
 * @param {SkinnedMesh} mesh
 * @param {AnimationGroup} clip
 */
function bake(scene, mesh, clip) {
  /** @param {number} frame */
  const poseAt = (frame) => {
    clip.goToFrame(frame);
    mesh.skeleton.prepare(true);
    return mesh.skeleton.getTransformMatrices(mesh);
  };
  clip.start().pause();

  // VertexAnimationBaker cannot play glTF animation groups, so its data is filled in here.
  const frames = Math.round(clip.to);
  const stride = poseAt(0).length;
  const data = new Float32Array(frames * stride);
  for (let frame = 0; frame < frames; frame++) data.set(poseAt(clip.to * frame / frames), frame * stride);

  poseAt(0);
  const world = mesh.computeWorldMatrix(true).clone();
  const positions = mesh.getPositionData(true) ?? [];
  const heights = Array.from({ length: positions.length / 3 },
    (_, i) => Vector3.TransformCoordinates(Vector3.FromArray(positions, 3 * i), world).y).sort((a, b) => a - b);
  const { scale, lift } = S.fitFigure(heights[0], heights[heights.length - 1]);
  clip.stop();

  return {
    texture: new VertexAnimationBaker(scene, mesh).textureFromBakedVertexData(data),
    frames,
    toFigure: world.multiply(Matrix.Scaling(scale, scale, scale)).multiply(Matrix.Translation(0, lift, 0)),
  };
}

/** @type {import('./measure.js').CreatePeer} */
export async function create(canvas, spec) {
  const { engine, scene, sun } = createStage(canvas, spec);
  const model = await ImportMeshAsync(spec.modelUrl, scene,
    { pluginOptions: { gltf: { animationStartMode: 0, useSRGBBuffers: false } } });
  const mesh = /** @type {SkinnedMesh} */ (S.onlyMesh(model.meshes.filter(({ skeleton }) => skeleton)));
  const clip = S.pickClip(model.animationGroups, spec.clip);

  const { albedoColor, albedoTexture, backFaceCulling } = /** @type {PBRMaterial} */ (mesh.material);
  if (albedoTexture) albedoTexture.anisotropicFilteringLevel = 1;
  mesh.material = Object.assign(lambert(scene, albedoColor, albedoTexture), { backFaceCulling });
  optimise(mesh);

  const { texture, frames, toFigure } = bake(scene, mesh, clip);
  const animation = Object.assign(new BakedVertexAnimationManager(scene), { texture });
  mesh.bakedVertexAnimationManager = animation;

  const matrices = new Float32Array(16 * spec.figures.length);
  const settings = new Float32Array(4 * spec.figures.length);
  spec.figures.forEach(({ x, z, yaw, phase }, i) => {
    toFigure.multiply(Matrix.RotationY(yaw)).multiply(Matrix.Translation(x, 0, z)).copyToArray(matrices, 16 * i);
    settings.set([0, frames - 1, phase * frames, FPS * frames / clip.to], 4 * i);
  });
  mesh.parent = null;
  mesh.freezeWorldMatrix(Matrix.Identity());
  mesh.alwaysSelectAsActiveMesh = mesh.doNotSyncBoundingInfo = true;
  mesh.thinInstanceSetBuffer('matrix', matrices, 16, true);
  mesh.thinInstanceSetBuffer('bakedVertexAnimationSettingsInstanced', settings, 4, true);

  const ground = addGround(scene, spec.ground); // last, so that the depth test rejects what the crowd covers
  if (spec.shadow) {
    addShadows(sun, mesh, spec.shadow);
    mesh.receiveShadows = ground.receiveShadows = true;
  }
  await scene.whenReadyAsync(true);

  return {
    draw(time) {
      animation.time = time;
      engine.beginFrame();
      scene.render();
      engine.endFrame();
    },
    stats: () => ({ triangles: scene.getActiveIndices() / 3 }),
  };
}
