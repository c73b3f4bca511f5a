// Plays a figure from `throng export --for three` on instances. throng-three.d.ts describes the calls.
import {
  Color, DataTexture, DoubleSide, FloatType, Frustum, Group, InstancedMesh, LOD, Matrix4, MeshBasicMaterial,
  MeshDepthMaterial, MeshDistanceMaterial, MeshLambertMaterial, RGBAFormat, Sphere, Vector3,
} from 'three';
import { Batch, STATE_FLOATS, TRACKS } from './throng-three-batch.js';
import { COLOURS_WIDTH, patch } from './throng-three-shaders.js';

export { loadFigure } from './throng-three-figure.js';

/** @import { Camera, Material, Object3D, PointLight, WebGLRenderer } from 'three' */
/** @import * as Api from './throng-three.js' */

/** The shader's time is a float, so it counts from a moment that is never further off than this many seconds. */
const EPOCH_SECONDS = 240;
/** The picture's height is known only once something has been drawn. */
const USUAL_HEIGHT = 1080;
const MATRIX = new Matrix4();
const SPHERE = new Sphere();
const WHITE = new Color(1, 1, 1);

/**
 * @param {string} kind
 * @param {string | number} wanted
 * @param {readonly string[]} names
 */
function select(kind, wanted, names) {
  const index = typeof wanted === 'number' ? wanted : names.indexOf(wanted);
  if (names[index] !== undefined) return index;
  throw new RangeError(`no ${kind} ${JSON.stringify(wanted)}. The ${kind}s: ${names.join(', ') || 'none'}.`);
}

/** @param {number} value */
const saturate = (value) => Math.min(Math.max(value, 0), 1);

/**
 * For each light of the scene that casts shadows, what its shadows cover.
 * @param {Object3D} object
 * @returns {(Frustum | Sphere)[]}
 */
function shadowedVolumes(object) {
  let root = object;
  while (root.parent) root = root.parent;
  /** @type {(Frustum | Sphere)[]} */
  const volumes = [];
  root.traverseVisible((other) => {
    const light = /** @type {PointLight} */ (other);
    if (!light.isLight || !light.castShadow) return;
    if (light.isPointLight) {
      volumes.push(new Sphere(light.getWorldPosition(new Vector3()), light.distance || light.shadow.camera.far * 2));
    } else {
      light.shadow.updateMatrices(light);
      volumes.push(light.shadow.getFrustum());
    }
  });
  return volumes;
}

/** @implements {Api.Crowd} */
export class Crowd extends Group {
  errorPx = 1;
  #now = 0;
  #epoch = 0;
  #height = USUAL_HEIGHT;
  #uniforms = { throngTime: { value: 0 }, throngColours: { value: /** @type {DataTexture | null} */ (null) } };
  #clipNames;
  #roleNames;
  /** As the shader's attributes, but in doubles, so that moving the epoch adds up no error. */
  #states;
  #variants;
  /** For each part, in each variant but the first, which is in `meshes`. */
  #materials;
  #flakes;
  /** For each level, in each variant. */
  #batches;

  /**
   * @param {Api.Figure} figure
   * @param {number} capacity
   */
  constructor(figure, capacity) {
    super();
    if (!Number.isInteger(capacity) || capacity < 1) throw new RangeError(`a crowd cannot have ${capacity} members`);
    this.figure = figure;
    this.capacity = capacity;
    this.#clipNames = figure.clips.map(({ name }) => name);
    this.#roleNames = figure.roles.map(({ name }) => name);
    this.#states = new Float64Array(STATE_FLOATS * capacity);
    this.#variants = new Uint8Array(capacity);
    /** @type {(material: Material, paint: Api.Paint, part: number) => Material} */
    const own = (material, paint, part) => (
      patch(material.clone(), figure, this.#uniforms, { paint: { ...paint, part } }));
    this.#materials = figure.paints.map((all, part) => all.slice(1).map((paint) => own(paint.material, paint, part)));

    // These hold the members in their own order, for the host and for ray casts. The batches draw them.
    this.meshes = figure.meshes.map(({ geometry, material }, part) => {
      const [paint] = figure.paints[part];
      const slot = paint.roles.find((role) => role >= 0) ?? figure.roles.length + part;
      const patched = own(/** @type {Material} */ (material), paint, part);
      const mesh = new InstancedMesh(geometry, patched, part === 0 ? capacity : 0);
      return Object.assign(mesh, {
        customDepthMaterial: patch(new MeshDepthMaterial(), figure, this.#uniforms),
        customDistanceMaterial: patch(new MeshDistanceMaterial(), figure, this.#uniforms),
        castShadow: true, receiveShadow: true, count: capacity,
        /** @type {(member: number, colour: Color) => InstancedMesh} */
        setColorAt: (member, colour) => (this.#colour(member, slot, colour), mesh),
      });
    });
    for (const mesh of this.meshes) mesh.instanceMatrix = this.meshes[0].instanceMatrix;
    const isUnlit = figure.meshes.every(({ material }) => material instanceof MeshBasicMaterial);
    const material = new (isUnlit ? MeshBasicMaterial : MeshLambertMaterial)(
      { vertexColors: true, shadowSide: DoubleSide });
    this.#flakes = {
      material: patch(material, figure, this.#uniforms, { paint: { material, roles: [-1], part: 0 }, flakes: true }),
      customDepthMaterial: patch(new MeshDepthMaterial(), figure, this.#uniforms, { flakes: true }),
      customDistanceMaterial: patch(new MeshDistanceMaterial(), figure, this.#uniforms, { flakes: true }),
    };
    this.#batches = figure.levels.map(() => figure.variants.map(() => new Batch()));
    // The renderer tells a LOD of each camera, before it looks at the objects that follow.
    const sorter = Object.assign(new LOD(), { update: (/** @type {Camera} */ camera) => this.#sort(camera) });
    sorter.layers.enableAll();
    this.add(Object.assign(new Group(), { visible: false }).add(...this.meshes), sorter, ...this.#batches.flat());
    for (let member = 0; member < capacity; member++) {
      this.#states[STATE_FLOATS * (member + 1) - 1] = member;
      this.play(member, 0);
    }
  }

  get count() {
    return this.meshes[0].count;
  }

  set count(count) {
    if (count !== 0) this.#check(count - 1);
    for (const mesh of this.meshes) mesh.count = count;
  }

  get drawn() {
    return this.#batches.map((level) => level.reduce((sum, { seen }) => sum + seen.length, 0));
  }

  /** @type {Api.Crowd['place']} */
  place(member, matrix) {
    this.#check(member);
    this.meshes[0].setMatrixAt(member, matrix);
    for (const mesh of this.meshes) mesh.boundingSphere = null;
  }

  /** @type {Api.Crowd['dress']} */
  dress(member, { colours = {}, tint = WHITE, variant = 0 } = {}) {
    this.#check(member);
    const chosen = new Map(Object.entries(colours).map(
      ([role, colour]) => [select('role', role, this.#roleNames), new Color(colour)]));
    this.#variants[member] = select('variant', variant, this.figure.variants);
    if (chosen.size === 0 && tint === WHITE && !this.#uniforms.throngColours.value) return;
    this.#roleNames.forEach((_, role) => this.#colour(member, role, chosen.get(role)));
    this.meshes.forEach((_, part) => this.#colour(member, this.#roleNames.length + part, new Color(tint)));
  }

  /** @type {Api.Crowd['play']} */
  play(member, clip, { phase = 0, speed = 1, pace, once = false, fade = 0 } = {}) {
    this.#check(member);
    const { name, first, last, duration, stride } = this.figure.clips[select('clip', clip, this.#clipNames)];
    if (![phase, speed, pace ?? 0, fade].every(Number.isFinite)) {
      throw new RangeError('phase, speed, pace and fade must be finite');
    }
    const cycle = Math.hypot(...stride);
    if (pace !== undefined && cycle === 0) throw new RangeError(`clip ${JSON.stringify(name)} has no stride to pace`);
    const state = this.#states.subarray(STATE_FLOATS * member);
    const time = this.#now - this.#epoch;
    const rate = pace !== undefined ? pace / cycle : duration > 0 ? speed / duration : 0;
    const fades = 4 * TRACKS;
    state.copyWithin(4, 0, fades - 4).set([first, once ? first - last : last - first, phase - rate * time, rate]);
    state.copyWithin(fades + 2, fades, fades + 2).set(fade > 0 ? [-time / fade, 1 / fade] : [1, 0], fades);
  }

  /** @type {Api.Crowd['update']} */
  update(seconds) {
    if (!Number.isFinite(seconds)) throw new RangeError('the time must be finite');
    this.#now = seconds;
    const elapsed = seconds - this.#epoch;
    const states = this.#states;
    for (let at = 0; Math.abs(elapsed) > EPOCH_SECONDS && at < states.length; at += STATE_FLOATS) {
      for (let track = at; track < at + 4 * TRACKS; track += 4) {
        states[track + 2] += states[track + 3] * elapsed;
        if (states[track + 1] > 0) states[track + 2] %= 1;
      }
      for (const fade of [at + 4 * TRACKS, at + 4 * TRACKS + 2]) states[fade] += states[fade + 1] * elapsed;
      this.#epoch = seconds;
    }
    this.#uniforms.throngTime.value = seconds - this.#epoch;
  }

  /** @type {Api.Crowd['events']} */
  events(member, from, to = this.#now) {
    this.#check(member);
    if (![from, to].every(Number.isFinite)) throw new RangeError('the times must be finite');
    const [start, span, origin, rate] = this.#states.subarray(STATE_FLOATS * member);
    const clip = /** @type {Api.Clip} */ (this.figure.clips.find(({ first }) => first === start));
    if (rate === 0) return [];
    const marks = clip.events.map(({ name, time }) => ({ name, phase: time / clip.duration }));
    if (span < 0) marks.push({ name: 'end', phase: rate > 0 ? 1 : 0 });
    const period = span < 0 ? Infinity : 1 / Math.abs(rate);
    const found = [];
    for (const { name, phase } of marks) {
      let time = this.#epoch + (phase - origin) / rate;
      if (span > 0) time += Math.ceil((from - time) / period) * period;
      for (; time >= from && time < to; time += period) found.push({ name, clip: clip.name, time });
    }
    return found.sort((a, b) => a.time - b.time);
  }

  /** @type {Api.Crowd['socket']} */
  socket(member, socket, target) {
    this.#check(member);
    const { sockets, layout, texture, interpolates } = this.figure;
    const data = /** @type {Float32Array} */ (texture.image.data);
    // Sockets end each frame.
    const offset = layout.firstFrame + layout.frameTexels - 3 * (sockets.length - select('socket', socket, sockets));
    const time = this.#uniforms.throngTime.value;
    const state = this.#states.subarray(STATE_FLOATS * member);
    const sum = target.set(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1).elements;

    let left = 1;
    for (let i = 0; left > 0; i++) {
      const ramp = i < TRACKS - 1 ? saturate(state[4 * TRACKS + 2 * i] + state[4 * TRACKS + 2 * i + 1] * time) : 1;
      const weight = left * ramp * ramp * (3 - 2 * ramp);
      left -= weight;
      const [start, span, origin, rate] = state.subarray(4 * i);
      const phase = origin + rate * time;
      const exact = (span < 0 ? saturate(phase) : phase - Math.floor(phase)) * Math.abs(span);
      const first = Math.min(Math.floor(exact), Math.abs(span) - 1);
      const blend = interpolates ? exact - first : Math.round(exact - first);
      const a = 4 * (offset + (start + first) * layout.frameTexels);
      const b = a + 4 * layout.frameTexels;
      for (let n = 0; n < 12; n++) {
        sum[4 * (n % 4) + (n >> 2)] += weight * ((1 - blend) * data[a + n] + blend * data[b + n]);
      }
    }
    return target.premultiply(MATRIX.fromArray(this.meshes[0].instanceMatrix.array, 16 * member));
  }

  dispose() {
    for (const batch of this.#batches.flat()) batch.release();
    const materials = [...this.meshes, this.#flakes].flatMap(
      (mesh) => [mesh.material, mesh.customDepthMaterial, mesh.customDistanceMaterial]);
    for (const owned of [...materials, ...this.#materials.flat(), this.#uniforms.throngColours.value]) owned?.dispose();
  }

  /** @param {number} member */
  #check(member) {
    if (Number.isInteger(member) && member >= 0 && member < this.capacity) return;
    throw new RangeError(`no member ${member}. The crowd has room for ${this.capacity}.`);
  }

  /**
   * @param {number} member
   * @param {number} slot
   * @param {Color | undefined} colour
   */
  #colour(member, slot, colour) {
    this.#check(member);
    const slots = this.#roleNames.length + this.meshes.length;
    if (!this.#uniforms.throngColours.value) {
      const height = Math.ceil(slots * this.capacity / COLOURS_WIDTH);
      const plain = new Float32Array(4 * COLOURS_WIDTH * height).map((_, i) => (i % 4 < 3 ? 1 : 0));
      this.#uniforms.throngColours.value = new DataTexture(plain, COLOURS_WIDTH, height, RGBAFormat, FloatType);
      for (const material of [...this.meshes, this.#flakes].map((mesh) => mesh.material).concat(...this.#materials)) {
        material.needsUpdate = true;
      }
    }
    const texture = this.#uniforms.throngColours.value;
    texture.image.data?.set([...(colour ?? WHITE), colour ? 1 : 0], 4 * (slots * member + slot));
    texture.needsUpdate = true;
  }

  /**
   * Leaves out the members that neither show nor cast a shadow, and gives each of the rest its level.
   * @param {Camera} camera
   */
  #sort(camera) {
    const { levels, reach: [x, y, z, radius] } = this.figure;
    const view = new Frustum().setFromProjectionMatrix(
      MATRIX.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse), camera.coordinateSystem,
      camera.reversedDepth);
    const shadowed = this.meshes.some(({ castShadow }) => castShadow) ? shadowedVolumes(this) : [];
    const eye = new Vector3().setFromMatrixPosition(camera.matrixWorld);
    const lens = camera.projectionMatrix.elements;
    const unitsPerPixel = 2 / (lens[5] * this.#height);
    const ownScale = this.matrixWorld.getMaxScaleOnAxis();
    const matrices = this.meshes[0].instanceMatrix.array;
    const batches = this.#batches.flat();
    for (const { seen, casting } of batches) seen.length = casting.length = 0;

    for (let member = 0, { count } = this; member < count; member++) {
      const scale = MATRIX.fromArray(matrices, 16 * member).getMaxScaleOnAxis() * ownScale;
      SPHERE.center.set(x, y, z).applyMatrix4(MATRIX).applyMatrix4(this.matrixWorld);
      SPHERE.radius = radius * scale;
      const isSeen = view.intersectsSphere(SPHERE);
      if (!isSeen && !shadowed.some((volume) => volume.intersectsSphere(SPHERE))) continue;
      const distance = lens[11] === 0 ? 1 : SPHERE.distanceToPoint(eye);
      const allowed = this.errorPx * unitsPerPixel * distance / scale;
      let level = levels.length - 1;
      while (level > 0 && !(levels[level].error < allowed)) level--;
      const batch = this.#batches[level][this.#variants[member]];
      (isSeen ? batch.seen : batch.casting).push(member);
    }

    this.#batches.forEach((variants, level) => variants.forEach((batch, variant) => {
      const { meshes, isFlakes } = levels[level];
      batch.fill(isFlakes ? [meshes[variant]] : meshes, matrices, this.#states);
      for (const mesh of batch.meshes) {
        this.#adopt(mesh, variant);
        if (isFlakes) Object.assign(mesh, this.#flakes);
      }
    }));
  }

  /**
   * Gives a batch's mesh what the host has set on the same part in `meshes`.
   * @param {InstancedMesh} mesh
   * @param {number} variant
   */
  #adopt(mesh, variant) {
    const part = Math.max(0, this.figure.meshes.findIndex(({ geometry }) => (
      geometry.userData.throngPart === mesh.geometry.userData.throngPart)));
    const { material, castShadow, receiveShadow, renderOrder, visible, layers } = this.meshes[part];
    const { customDepthMaterial, customDistanceMaterial } = this.meshes[part];
    Object.assign(mesh, {
      material: variant > 0 ? this.#materials[part][variant - 1] : material,
      castShadow, receiveShadow, renderOrder, visible, layers, customDepthMaterial, customDistanceMaterial,
      onBeforeRender: this.#measure,
    });
  }

  #measure = (/** @type {WebGLRenderer} */ renderer) => {
    this.#height = (renderer.getRenderTarget() ?? renderer.domElement).height;
  };
}
