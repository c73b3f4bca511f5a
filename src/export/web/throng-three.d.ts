// Plays a figure from `throng export --for three` on instances, with three.js's WebGLRenderer.
import { ColorRepresentation, DataTexture, Group, InstancedMesh, Material, Matrix4, Mesh, Texture } from 'three';

export interface Clip {
  readonly name: string;
  /** In seconds. */
  readonly duration: number;
  readonly first: number;
  readonly last: number;
  /** How far one cycle carries the figure, in its own units. Zero for a clip that stays in place. */
  readonly stride: readonly number[];
  /** How far one cycle turns the figure to its left, in radians. */
  readonly turn: number;
  /** Their times are seconds into the clip. */
  readonly events: readonly { readonly name: string; readonly time: number }[];
}

export interface Level {
  /** How far its surface lies from the model's, in the model's units. */
  readonly error: number;
  /** One for each material, or for flakes one for each variant. */
  readonly meshes: readonly Mesh[];
  /** It is a few triangles that face the camera, for members that are only pixels tall. */
  readonly isFlakes: boolean;
}

/** For this module alone. */
export interface Paint {
  readonly material: Material;
  readonly mask?: Texture;
  readonly roles: readonly number[];
}

export interface Figure {
  readonly name: string;
  /** A model with none has the one clip "rest". */
  readonly clips: readonly Clip[];
  readonly sockets: readonly string[];
  /** The parts that `Crowd.dress` can colour, such as "shirt". */
  readonly roles: readonly { readonly name: string; readonly luminance: number }[];
  /** Its sets of materials. The first is the model's own. */
  readonly variants: readonly string[];
  /** Finest first. */
  readonly levels: readonly Level[];
  /** The centre and the radius of a sphere that holds it in every clip. */
  readonly reach: readonly number[];
  /** At rest. */
  readonly bounds: { readonly min: number[]; readonly max: number[] };
  /** Of its finest level. */
  readonly error: number;
  /** One for each material. A crowd copies them, so a change shows in crowds that are made after it. */
  readonly meshes: readonly Mesh[];
  readonly texture: DataTexture;
  /** These three are for this module alone. */
  readonly paints: readonly (readonly Paint[])[];
  readonly layout: Readonly<
    Record<'width' | 'height' | 'influencePairs' | 'firstFrame' | 'frameTexels' | 'flakeTexels', number>>;
  readonly interpolates: boolean;
  /** Frees its textures on the GPU. */
  dispose(): void;
}

export interface Playback {
  /** Where in the clip to start, from 0 (the default) to 1. */
  phase?: number;
  /** 1 by default. 0 holds a pose, and a negative speed plays backwards. */
  speed?: number;
  /** In place of `speed`: how fast the member moves, in the figure's units a second, so that its feet do not slide. */
  pace?: number;
  /** Holds the last pose instead of looping. */
  once?: boolean;
  /** Seconds over which the clip takes over from what was playing. */
  fade?: number;
}

export interface Look {
  /** By role. Each part keeps its pattern, round this as its mean colour. */
  colours?: Record<string, ColorRepresentation>;
  /** Multiplies the whole member's colour. */
  tint?: ColorRepresentation;
  variant?: string | number;
}

/** Loads NAME.json and the two files that it names. Rejects if they are not of one export. */
export function loadFigure(url: string | URL): Promise<Figure>;

/**
 * Members start at the origin, looping the first clip. They cast and receive shadows. Each time that it is rendered,
 * the crowd leaves out the members that neither show nor cast a shadow, and picks a level for each of the rest.
 * A member, a clip, a role, a variant or a socket that does not exist,
 * or a number that is not finite, throws a RangeError.
 */
export class Crowd extends Group {
  constructor(figure: Figure, capacity: number);
  readonly figure: Figure;
  readonly capacity: number;
  /**
   * One for each material. They share their instances' matrices, and instance i is member i, also in a ray cast. Their
   * materials, shadow flags, layers and visibility count at every mesh level. `setColorAt` sets the colour of the mesh's
   * role, or tints a mesh that has none.
   */
  readonly meshes: readonly InstancedMesh[];
  /** How many of the first members are drawn. */
  count: number;
  /** How far, in pixels, a member's level may stray from its finest. 1 by default. */
  errorPx: number;
  /** How many members the last render showed at each level. */
  readonly drawn: readonly number[];

  /** As with any InstancedMesh, the matrix may not mirror. */
  place(member: number, matrix: Matrix4): void;
  /** Starts a clip, by name or index, at the time of the last `update`. A member blends up to three at once. */
  play(member: number, clip: string | number, playback?: Playback): void;
  /** Replaces a member's whole look. */
  dress(member: number, look?: Look): void;
  /**
   * The events of a member's newest clip, from one time up to but not including another, by default that of the last
   * `update`. A clip that plays once has the event "end".
   */
  events(member: number, from: number, to?: number): { name: string; clip: string; time: number }[];
  /** Sets the time, in seconds. */
  update(seconds: number): void;
  /** Sets `target` to where a member's socket now is, in the crowd's own space, and returns it. */
  socket(member: number, socket: string | number, target: Matrix4): Matrix4;
  /** Frees what it holds on the GPU, but not its figure. */
  dispose(): void;
}
