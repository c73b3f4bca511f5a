// The instanced meshes that draw a crowd.
import {
  DynamicDrawUsage, Group, InstancedBufferAttribute, InstancedInterleavedBuffer, InstancedMesh,
  InterleavedBufferAttribute, Sphere,
} from 'three';

/** @import { Mesh } from 'three' */

/** A member's clips, newest first. Each fades in over all that are older. */
export const TRACKS = 3;
/** What the shader has of a member, besides its matrix: its tracks, its fades, and its index. */
export const STATE_FLOATS = 4 * TRACKS + 4 + 1;

/** The members that are at one level in one variant: first those in view, and then those that only cast shadows. */
export class Batch extends Group {
  /** @type {number[]} */
  seen = [];
  /** @type {number[]} */
  casting = [];
  /** @type {InstancedMesh[]} */
  meshes = [];

  /**
   * @param {readonly Mesh[]} sources
   * @param {number} room
   */
  reserve(sources, room) {
    this.release();
    this.matrices = new InstancedBufferAttribute(new Float32Array(16 * room), 16).setUsage(DynamicDrawUsage);
    const states = new InstancedInterleavedBuffer(new Float32Array(STATE_FLOATS * room), STATE_FLOATS);
    this.states = states.setUsage(DynamicDrawUsage);
    this.meshes = sources.map((source) => {
      const geometry = source.geometry.clone();
      ['Track0', 'Track1', 'Track2', 'Fades', 'Member'].forEach((name, i) => {
        geometry.setAttribute(`throng${name}`, new InterleavedBufferAttribute(states, i > TRACKS ? 1 : 4, 4 * i));
      });
      const mesh = new InstancedMesh(geometry, undefined, 0);
      return Object.assign(mesh, {
        instanceMatrix: this.matrices, frustumCulled: false, boundingSphere: new Sphere(), raycast() {},
        onBeforeShadow: () => { mesh.count = this.seen.length + this.casting.length; },
        onAfterShadow: () => { mesh.count = this.seen.length; },
      });
    });
    this.add(...this.meshes);
    this.updateWorldMatrix(false, true);
  }

  /**
   * @param {readonly Mesh[]} sources
   * @param {ArrayLike<number>} matrices All the members'.
   * @param {Float64Array} states Likewise.
   */
  fill(sources, matrices, states) {
    const count = this.seen.length + this.casting.length;
    this.visible = count > 0;
    if (count > (this.matrices?.count ?? 0)) this.reserve(sources, Math.ceil(1.5 * count));
    if (!this.visible || !this.matrices || !this.states) return;
    const [ownMatrices, ownStates] = [this.matrices.array, this.states.array];
    for (let i = 0; i < count; i++) {
      const member = i < this.seen.length ? this.seen[i] : this.casting[i - this.seen.length];
      for (let n = 0; n < 16; n++) ownMatrices[16 * i + n] = matrices[16 * member + n];
      for (let n = 0; n < STATE_FLOATS; n++) ownStates[STATE_FLOATS * i + n] = states[STATE_FLOATS * member + n];
    }
    for (const [buffer, floats] of /** @type {const} */ ([[this.matrices, 16], [this.states, STATE_FLOATS]])) {
      buffer.clearUpdateRanges();
      buffer.addUpdateRange(0, floats * count);
      buffer.needsUpdate = true;
    }
    for (const mesh of this.meshes) mesh.count = this.seen.length;
  }

  release() {
    for (const mesh of this.meshes) {
      mesh.geometry.dispose();
      mesh.removeFromParent().dispose();
    }
  }
}
