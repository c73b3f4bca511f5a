// Plays a figure from `throng export --for three` on instances, with three.js's WebGLRenderer.
import { DataTexture, Group, InstancedMesh, Matrix4, Mesh } from 'three';

export interface Clip {
  readonly name: string;
  /** In seconds. */
  readonly duration: number;
  readonly first: number;
  readonly last: number;
}

export interface Figure {
  readonly name: string;
  /** A model with none has the one clip "rest". */
  readonly clips: readonly Clip[];
  readonly sockets: readonly string[];
  /** At rest. */
  readonly bounds: { readonly min: number[]; readonly max: number[] };
  /** How far this level's surface lies from the model's, in the model's units. */
  readonly error: number;
  /** One for each material. A crowd copies them, so a change shows in crowds that are made after it. */
  readonly meshes: readonly Mesh[];
  readonly texture: DataTexture;
  /** For this module alone. */
  readonly layout: Readonly<Record<'width' | 'height' | 'influencePairs' | 'firstFrame' | 'frameTexels', number>>;
  readonly interpolates: boolean;
  /** Frees its textures on the GPU. */
  dispose(): void;
}

export interface Playback {
  /** Where in the clip to start, from 0 (the default) to 1. */
  phase?: number;
  /** 1 by default. 0 holds a pose, and a negative speed plays backwards. */
  speed?: number;
  /** Holds the last pose instead of looping. */
  once?: boolean;
  /** Seconds over which the clip takes over from what was playing. */
  fade?: number;
}

/** Loads NAME.json and the two files that it names. Rejects if they are not of one export. */
export function loadFigure(url: string | URL): Promise<Figure>;

/**
 * Members start at the origin, looping the first clip. They cast and receive shadows, and are never culled.
 * A member, a clip or a socket that does not exist, or a number that is not finite, throws a RangeError.
 */
export class Crowd extends Group {
  constructor(figure: Figure, capacity: number);
  readonly figure: Figure;
  readonly capacity: number;
  /** One for each material. They share their instances' matrices. */
  readonly meshes: readonly InstancedMesh[];
  /** How many of the first members are drawn. */
  count: number;

  /** As with any InstancedMesh, the matrix may not mirror. */
  place(member: number, matrix: Matrix4): void;
  /** Starts a clip, by name or index, at the time of the last `update`. A member blends up to three at once. */
  play(member: number, clip: string | number, playback?: Playback): void;
  /** Sets the time, in seconds. Every four minutes this rewrites all members; otherwise it sets one uniform. */
  update(seconds: number): void;
  /** Sets `target` to where a member's socket now is, in the crowd's own space, and returns it. */
  socket(member: number, socket: string | number, target: Matrix4): Matrix4;
  /** Frees what it holds on the GPU, but not its figure. */
  dispose(): void;
}
