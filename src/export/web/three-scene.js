// The page's crowd in three.js.
import {
  Color, DirectionalLight, Fog, HemisphereLight, Matrix4, Mesh, MeshLambertMaterial, PerspectiveCamera, PlaneGeometry,
  Scene, Vector3, WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { Crowd, loadFigure } from './throng-three.js';

/** @type {import('./page.js').CreateView} */
export async function createView(canvas, url, { members, scale, lift, colours }) {
  const crowd = new Crowd(await loadFigure(url), members.length);
  const matrix = new Matrix4();
  const size = new Vector3().setScalar(scale);
  members.forEach(({ x, z, heading }, i) => {
    crowd.place(i, matrix.makeRotationY(heading).scale(size).setPosition(x, lift, z));
  });

  const renderer = new WebGLRenderer({ canvas, antialias: true });
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  renderer.shadowMap.enabled = true;
  const camera = new PerspectiveCamera(35);
  const controls = Object.assign(new OrbitControls(camera, canvas), { maxPolarAngle: 1.52 });

  const sun = Object.assign(new DirectionalLight('#fff3dd', 2.3), { castShadow: true });
  sun.shadow.mapSize.set(2048, 2048);
  const grass = new MeshLambertMaterial({ color: colours.ground });
  const ground = new Mesh(new PlaneGeometry().rotateX(-Math.PI / 2), grass);
  ground.receiveShadow = true;
  const fog = new Fog(colours.sky);
  const scene = Object.assign(new Scene(), { background: new Color(colours.sky), fog });
  scene.add(crowd, ground, sun, new HemisphereLight('#dbe8ff', '#a39c88', 1.6));

  const resize = () => {
    renderer.setSize(innerWidth, innerHeight, false);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
  };
  addEventListener('resize', resize);
  renderer.setAnimationLoop((milliseconds) => {
    crowd.update(milliseconds / 1000);
    renderer.render(scene, camera);
  });

  crowd.count = 0;
  return {
    show(count, radius) {
      crowd.count = count;
      const distance = 1.45 * radius + 3;
      camera.position.setFromSphericalCoords(distance, 1.33, 0.35).y += 0.9;
      Object.assign(camera, { near: distance / 100, far: 30 * distance });
      controls.target.set(0, 0.9, 0);
      controls.update();
      resize();
      Object.assign(fog, { near: distance, far: 7 * distance });
      ground.scale.setScalar(40 * distance);

      const reach = radius + 2;
      sun.position.set(-0.5, 0.7, 0.5).setLength(2 * reach);
      sun.shadow.normalBias = reach / 500;
      Object.assign(sun.shadow.camera, { left: -reach, right: reach, bottom: -reach, top: reach, far: 4 * reach })
        .updateProjectionMatrix();
    },
    play(clipOf) {
      const fade = crowd.count > 0 ? 0.4 : 0;
      members.forEach((member, i) => crowd.play(i, clipOf(member), { phase: member.phase, speed: member.speed, fade }));
    },
  };
}
