// The page's crowd in Babylon.js.
import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import '@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { Color3, Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import { Scene } from '@babylonjs/core/scene.js';
import { loadFigure } from './throng-babylon.js';

/** @type {import('./page.js').CreateView} */
export async function createView(canvas, url, { members, scale, lift, colours }) {
  const engine = new Engine(canvas, true, { limitDeviceRatio: 2 }, true);
  const scene = Object.assign(new Scene(engine), {
    useRightHandedSystem: true,
    clearColor: Color4.FromHexString(colours.sky),
    fogColor: Color3.FromHexString(colours.sky),
    fogMode: Scene.FOGMODE_LINEAR,
  });
  const camera = new ArcRotateCamera('camera', 0, 0, 1, new Vector3(0, 0.9, 0), scene);
  Object.assign(camera, { fov: 0.61, upperBetaLimit: 1.52, lowerRadiusLimit: 1, wheelDeltaPercentage: 0.01 });
  camera.attachControl();

  Object.assign(new HemisphericLight('sky', Vector3.Up(), scene), {
    diffuse: new Color3(0.71, 0.81, 1), groundColor: new Color3(0.37, 0.33, 0.25), specular: Color3.Black(),
    intensity: 0.51,
  });
  const sun = Object.assign(new DirectionalLight('sun', new Vector3(0.5, -0.7, -0.5).normalize(), scene), {
    diffuse: new Color3(1, 0.9, 0.72), intensity: 2.3, autoUpdateExtends: false, shadowOrthoScale: 0, shadowMinZ: 0,
  });
  const shadows = Object.assign(new ShadowGenerator(2048, sun), { usePercentageCloserFiltering: true, bias: 0.002 });
  const ground = Object.assign(CreateGround('ground', {}, scene), { receiveShadows: true });
  ground.material = Object.assign(new PBRMaterial('ground', scene), {
    albedoColor: Color3.FromHexString(colours.ground).toLinearSpace(), metallic: 0, roughness: 1, specularIntensity: 0,
  });

  const { meshes, manager, clips } = await loadFigure(url, scene);
  const matrices = new Float32Array(16 * members.length);
  const settings = new Float32Array(4 * members.length);
  const size = new Vector3().setAll(scale);
  members.forEach(({ x, z, heading }, i) => {
    Matrix.Compose(size, Quaternion.RotationYawPitchRoll(heading, 0, 0), new Vector3(x, lift, z))
      .copyToArray(matrices, 16 * i);
  });
  for (const mesh of meshes) {
    mesh.thinInstanceSetBuffer('matrix', matrices, 16);
    mesh.thinInstanceSetBuffer('bakedVertexAnimationSettingsInstanced', settings, 4, false);
    mesh.receiveShadows = true;
    shadows.addShadowCaster(mesh);
  }

  addEventListener('resize', () => engine.resize());
  engine.runRenderLoop(() => {
    manager.time = performance.now() / 1000;
    scene.render();
  });

  return {
    show(count, radius) {
      for (const mesh of meshes) mesh.thinInstanceCount = count;
      const distance = 1.45 * radius + 3;
      Object.assign(camera, { alpha: 1.22, beta: 1.33, radius: distance, minZ: distance / 100, maxZ: 30 * distance });
      Object.assign(scene, { fogStart: distance, fogEnd: 12 * distance });
      ground.scaling.setAll(40 * distance);

      const reach = radius + 2;
      Object.assign(sun, {
        orthoLeft: -reach, orthoRight: reach, orthoBottom: -reach, orthoTop: reach,
        position: sun.direction.scale(-2 * reach), shadowMaxZ: 4 * reach,
      });
      shadows.normalBias = reach / 500;
    },
    play(clipOf) {
      members.forEach((member, i) => {
        const { first, last, fps } = clips[clipOf(member)];
        settings.set([first, last, member.phase * (last - first), member.speed * fps], 4 * i);
      });
      for (const mesh of meshes) mesh.thinInstanceBufferUpdated('bakedVertexAnimationSettingsInstanced');
    },
  };
}
