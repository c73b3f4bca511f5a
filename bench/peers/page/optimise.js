// The usual asset-pipeline clean-up, given to every peer. It does not change the picture.
import { MeshoptEncoder } from 'meshoptimizer/encoder';

await MeshoptEncoder.ready;

/** @typedef {{ name: string, size: number, data: Float32Array }} Attribute */

/**
 * Welds identical vertices, drops unused ones and orders the rest for the vertex cache.
 * @param {Attribute[]} attributes
 * @param {Iterable<number> | null | undefined} indices Absent for unindexed triangles.
 */
export function optimiseMesh(attributes, indices) {
  /** @type {(attribute: Attribute, vertex: number) => Float32Array} */
  const read = ({ size, data }, vertex) => data.slice(vertex * size, (vertex + 1) * size);
  const firstSeen = new Map();
  const canonical = Array.from({ length: attributes[0].data.length / attributes[0].size }, (_, vertex) => {
    const key = attributes.map((attribute) => read(attribute, vertex)).join();
    if (!firstSeen.has(key)) firstSeen.set(key, vertex);
    return firstSeen.get(key);
  });

  const welded = Uint32Array.from(indices ?? canonical, (vertex) => canonical[vertex]);
  const [remap, vertexCount] = MeshoptEncoder.reorderMesh(welded, true, false);
  return {
    indices: vertexCount < 0xffff ? Uint16Array.from(welded) : welded,
    attributes: attributes.map((attribute) => {
      const data = new Float32Array(vertexCount * attribute.size);
      remap.forEach((to, from) => to < vertexCount && data.set(read(attribute, from), to * attribute.size));
      return { ...attribute, data };
    }),
  };
}
