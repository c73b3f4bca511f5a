// Levels of detail from meshoptimizer, each used from the distance at which its error is `pixels`.
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { Triangle, Vector3 } from 'three';
import { FOV_Y, HEIGHT } from './scene.js';
import { optimisedGeometry } from './three-stage.js';

/** @import { BufferGeometry } from 'three' */

await MeshoptSimplifier.ready;

const ERROR_LIMITS = [0.01, 0.03, 0.07, 0.11, 0.18]; // metres, as the simplifier estimates them
const PIXEL_DISTANCE = HEIGHT / (2 * Math.tan(FOV_Y / 2)); // one metre covers one pixel this far away

/**
 * The distance from the simplified surface that 95% of the posed vertices stay within.
 * The simplifier's own estimate is several times too low once whole limbs collapse.
 * @param {Uint32Array} indices
 * @param {Vector3[][]} poses
 */
function measureError(indices, poses) {
  const closest = new Vector3();
  const distances = poses.flatMap((points) => {
    const triangles = Array.from({ length: indices.length / 3 },
      (_, t) => new Triangle(points[indices[3 * t]], points[indices[3 * t + 1]], points[indices[3 * t + 2]]));
    const samples = points.filter((_, i) => i % Math.ceil(points.length / 500) === 0);
    return samples.map((point) => triangles.reduce(
      (least, triangle) => Math.min(least, triangle.closestPointToPoint(point, closest).distanceTo(point)), Infinity));
  });
  return Float32Array.from(distances).sort()[Math.floor(0.95 * distances.length)];
}

/**
 * Finest level first.
 * @param {BufferGeometry} geometry
 * @param {Vector3[][]} poses The vertex positions, in metres, at several times of the clip.
 * @param {number} pixels
 */
export function buildLevels(geometry, poses, pixels) {
  const positions = Float32Array.from(poses[0].flatMap((point) => point.toArray()));
  const uvs = new Float32Array(geometry.attributes.uv?.array ?? Array(2 * poses[0].length).fill(0));
  const full = Uint32Array.from(geometry.index?.array ?? []);

  let levels = [{ geometry, triangles: full.length / 3, error: 0 }];
  for (const limit of ERROR_LIMITS) {
    const [indices] = MeshoptSimplifier.simplifyWithAttributes(
      full, positions, 3, uvs, 2, [1, 1], null, 0, limit, ['ErrorAbsolute', 'Permissive']);
    const triangles = indices.length / 3;
    if (triangles === 0 || triangles >= levels[levels.length - 1].triangles) continue;
    const error = Math.max(measureError(indices, poses), 0.001);
    levels = levels.filter((finer) => finer.error < error);
    levels.push({ geometry: optimisedGeometry(geometry, indices), triangles, error });
  }
  return levels.map((level) => ({ ...level, distance: level.error * PIXEL_DISTANCE / pixels }));
}
