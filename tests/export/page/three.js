// Draws an export through the module that came with it.
import * as THREE from 'three';

/** @import { Crowd } from '../../../src/export/web/throng-three.js' */

const SIDE = 256;
const renderer = new THREE.WebGLRenderer({ alpha: true });
renderer.setSize(SIDE, SIDE);
renderer.shadowMap.enabled = true;

/**
 * @param {string} stem
 * @param {import('../chromium.js').Shot} shot
 */
export async function open(stem, { eye, target, fov, normals = false, members = 1, wall }) {
  const module = await import(new URL('throng-three.js', new URL(stem, location.href)).href);
  const figure = await module.loadFigure(`${stem}.json`);
  const scene = new THREE.Scene();
  const range = Math.hypot(...eye.map((value, i) => value - target[i]));
  const camera = new THREE.PerspectiveCamera(fov, 1, range / 10, range * 10);
  camera.position.fromArray(eye);
  camera.lookAt(new THREE.Vector3(...target));

  // White and matt, under a red, a green and a blue light along the axes, a surface shows its normal's positive parts.
  for (const mesh of normals ? figure.meshes : []) {
    mesh.material = new THREE.MeshLambertMaterial({ side: mesh.material.side });
  }
  for (const axis of wall ? [] : [[1, 0, 0], [0, 1, 0], [0, 0, 1]]) {
    const light = new THREE.DirectionalLight(new THREE.Color(...axis), Math.PI);
    scene.add(light);
    light.position.fromArray(axis);
  }
  /** @type {Crowd} */
  const crowd = new module.Crowd(figure, members);
  scene.add(crowd);

  if (wall) { // The crowd casts its shadow on a white wall at z = -1, and is itself drawn only if it is white too.
    const light = wall.light === 'sun'
      ? new THREE.DirectionalLight('white', 9) : new THREE.PointLight('white', 9, 0, 0);
    Object.assign(light, { castShadow: true }).position.fromArray(wall.from);
    light.shadow.normalBias = normals ? 0.1 : 0;
    const plane = new THREE.Mesh(new THREE.PlaneGeometry(20, 20).translate(0, 0, -1), new THREE.MeshLambertMaterial());
    scene.add(light, Object.assign(plane, { receiveShadow: true }));
    for (const { material } of crowd.meshes) {
      Object.assign(material, { colorWrite: normals, depthWrite: normals, shadowSide: THREE.DoubleSide });
    }
  }

  return {
    crowd,
    THREE,
    camera,
    Matrix4: THREE.Matrix4,
    /** @type {(clip: string, seconds: number) => void} */
    seek(clip, seconds) {
      crowd.update(0);
      crowd.play(0, clip);
      crowd.update(seconds);
    },
    draw() {
      renderer.outputColorSpace = normals ? THREE.LinearSRGBColorSpace : THREE.SRGBColorSpace;
      renderer.render(scene, camera);
      return renderer.getContext();
    },
  };
}
