// Loads a figure from `throng export --for babylon` into Babylon.js's own BakedVertexAnimationManager.
import { BakedVertexAnimationManager } from '@babylonjs/core/BakedVertexAnimation/bakedVertexAnimationManager.js';
import { VertexAnimationBaker } from '@babylonjs/core/BakedVertexAnimation/vertexAnimationBaker.js';
import { LoadAssetContainerAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import '@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_emissive_strength.js';
import '@babylonjs/loaders/glTF/2.0/Extensions/KHR_materials_unlit.js';
import '@babylonjs/loaders/glTF/2.0/glTFLoader.js';

/** @import { Mesh, Scene } from '@babylonjs/core' */
/** @typedef {{ name: string, duration: number, first: number, last: number, fps: number }} Clip */

/** @param {URL} url */
async function download(url) {
  const response = await fetch(url, { cache: 'no-cache' });
  if (!response.ok) throw new Error(`${url}: the server answered ${response.status}`);
  return response;
}

/**
 * Adds the figure to the scene, as one mesh for each material. Give each of them the same thin instances, and in the
 * buffer `bakedVertexAnimationSettingsInstanced` each instance's `first`, `last`, offset in frames and `fps`. Then set
 * `manager.time`, in seconds, before each frame. Rejects if the files are not of one export.
 * @param {string | URL} url Of NAME.json.
 * @param {Scene} scene
 * @returns {Promise<{ meshes: Mesh[], manager: BakedVertexAnimationManager, clips: Clip[] }>}
 */
export async function loadFigure(url, scene) {
  const base = new URL(url, globalThis.document?.baseURI ?? location.href);
  const table = await (await download(base)).json();
  if (table.format !== 'throng-babylon' || table.version !== 1) {
    throw new Error(`${base} is not version 1 of throng's export for Babylon.js`);
  }
  const [glb, data] = await Promise.all([
    download(new URL(table.mesh, base)).then((response) => response.arrayBuffer()),
    download(new URL(table.data, base)).then((response) => response.json()),
  ]);

  let meshBake;
  const container = await LoadAssetContainerAsync(new Uint8Array(glb), scene, {
    pluginExtension: '.glb',
    pluginOptions: { gltf: { onParsed: ({ json }) => { meshBake = Object(json).extras?.throngBake; } } },
  });
  const [skeleton] = container.skeletons;
  if (meshBake !== table.bake || data.bake !== table.bake || data.width !== 4 * (skeleton?.bones.length + 1)) {
    container.dispose();
    throw new Error(`${table.mesh} and ${table.data} do not both belong to ${base}. Export the figure again.`);
  }
  container.addAllToScene();

  const baker = new VertexAnimationBaker(scene, skeleton);
  const manager = new BakedVertexAnimationManager(scene);
  manager.texture = baker.textureFromBakedVertexData(baker.loadBakedVertexDataFromObject(data));
  const meshes = /** @type {Mesh[]} */ (container.meshes.filter((mesh) => mesh.skeleton));
  for (const mesh of meshes) {
    mesh.bakedVertexAnimationManager = manager;
    // Babylon.js knows only the rest pose's bounds, which a clip may leave.
    mesh.alwaysSelectAsActiveMesh = mesh.doNotSyncBoundingInfo = true;
  }
  return { meshes, manager, clips: table.clips };
}
