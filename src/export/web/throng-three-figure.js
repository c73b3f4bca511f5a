// Loads an export's three files.
import { BufferGeometry, DataTexture, Float32BufferAttribute, FloatType, Mesh, RGBAFormat, Texture } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** @import { Material } from 'three' */
/** @import * as Api from './throng-three.js' */

const BAKE_ID_BYTES = 16;

/** @param {URL} url */
async function download(url) {
  const response = await fetch(url, { cache: 'no-cache' });
  if (!response.ok) throw new Error(`${url}: the server answered ${response.status}`);
  return response;
}

/** @type {typeof Api.loadFigure} */
export async function loadFigure(url) {
  const base = new URL(url, globalThis.document?.baseURI ?? location.href);
  const table = await (await download(base)).json();
  if (table.format !== 'throng-three' || table.version !== 2) {
    throw new Error(`${base} is not version 2 of throng's export for three.js. Export the figure again.`);
  }
  const [glb, data] = await Promise.all([table.mesh, table.data].map(
    async (name) => (await download(new URL(name, base))).arrayBuffer()));
  const gltf = await new GLTFLoader().parseAsync(glb, new URL('.', base).href);

  const { width, height } = table.layout;
  const dataBake = new TextDecoder().decode(data.slice(16 * width * height, 16 * width * height + BAKE_ID_BYTES));
  if (gltf.userData.throngBake !== table.bake || dataBake !== table.bake) {
    throw new Error(`${table.mesh} and ${table.data} do not both belong to ${base}. Export the figure again.`);
  }
  const levels = gltf.scenes.map((scene) => ({
    error: Number(scene.userData.throngError ?? table.error),
    meshes: /** @type {Mesh[]} */ (scene.getObjectsByProperty('isMesh', true)),
    isFlakes: false,
  }));
  const { meshes } = levels[0];
  if (!levels.every((level) => level.meshes.every(({ geometry }) => geometry.hasAttribute('_vertex')))) {
    throw new Error(`${table.mesh} has lost its _VERTEX attribute. Have the tool that rewrote it keep that.`);
  }

  const texture = new DataTexture(new Float32Array(data, 0, 4 * width * height), width, height, RGBAFormat, FloatType);
  texture.needsUpdate = true;
  for (let i = 0, first = 0; i < table.flakes.length; first += table.flakes[i++].corners[0].length / 4) {
    const { error, corners } = table.flakes[i];
    const variants = corners.map((/** @type {number[]} */ numbers) => flakesOf(numbers, first, table.roles));
    levels.push({ error, meshes: variants, isFlakes: true });
  }
  const paints = await Promise.all(meshes.map((mesh) => paintsOf(mesh, gltf.parser)));
  const dispose = () => {
    const used = paints.flat().flatMap(({ material, mask }) => [mask, ...Object.values(material)]);
    for (const value of [texture, ...used]) {
      if (value instanceof Texture) value.dispose();
    }
  };
  const { name, clips, sockets, roles, variants, bounds, reach, error, layout, interpolates } = table;
  return {
    name, clips, sockets, roles, variants, bounds, reach, error, layout, interpolates, meshes, levels, paints, texture,
    dispose,
  };
}

/**
 * @param {number[]} numbers Red, green, blue and a role, from 1, for each corner.
 * @param {number} first The number of the first corner, among those of all levels.
 * @param {Api.Figure['roles']} roles
 */
function flakesOf(numbers, first, roles) {
  const corners = Array.from({ length: numbers.length / 4 }, (_, i) => numbers.slice(4 * i, 4 * i + 4));
  /** @type {Record<string, (corner: number[], i: number) => number[]>} */
  const attributes = {
    position: () => [0, 0, 0],
    normal: () => [0, 1, 0],
    _vertex: (_, i) => [first + i],
    color: (corner) => corner.slice(0, 3),
    throngSwatch([r, g, b, role]) {
      const mean = roles[role - 1]?.luminance;
      return [role - 1, mean > 1e-3 ? (0.2126 * r + 0.7152 * g + 0.0722 * b) / mean : 1];
    },
  };
  const geometry = new BufferGeometry();
  for (const [name, valueOf] of Object.entries(attributes)) {
    geometry.setAttribute(name, new Float32BufferAttribute(corners.flatMap(valueOf), valueOf(corners[0], 0).length));
  }
  return new Mesh(geometry);
}

/**
 * A mesh's material in each variant, with what a member's colours need of it.
 * @param {Mesh} mesh
 * @param {import('three/addons/loaders/GLTFLoader.js').GLTFParser} parser
 * @returns {Promise<Api.Paint[]>}
 */
async function paintsOf(mesh, parser) {
  /** @type {{ material: number }[]} */
  const others = mesh.userData.gltfExtensions?.KHR_materials_variants.mappings.slice(1) ?? [];
  const materials = await Promise.all(others.map(async ({ material }) => {
    const other = new Mesh(mesh.geometry, await parser.getDependency('material', material));
    parser.assignFinalMaterial(other);
    return other.material;
  }));
  return Promise.all([/** @type {Material} */ (mesh.material), ...materials].map(async (material) => {
    const { throngRoles = [0], throngRoleMask } = material.userData;
    const mask = throngRoleMask && await parser.assignTexture({}, 'mask', throngRoleMask);
    return { material, mask, roles: throngRoles.map((/** @type {number} */ role) => role - 1) };
  }));
}
