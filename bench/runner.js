// Starts throng or a peer for each run, one at a time and only once.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { dirname, extname, join, parse } from 'node:path';
import { fileURLToPath } from 'node:url';
import { messageOf } from './command.js';
import { timeJob } from './jobs.js';

/** @import { Model, Run } from './rows.js' */

/**
 * A run has a `result` and any `png`, or else a `problem`. Only throng's own problems count as `failed`.
 * @typedef {object} Outcome
 * @property {Record<string, any>} [result] The JSON that the program printed.
 * @property {string} [png]
 * @property {string} [problem]
 * @property {boolean} [failed]
 */

/** @typedef {{ throng: string, folder: string, against?: string, device?: string, gl?: string }} RunnerOptions */

const PEER_SCRIPT = fileURLToPath(new URL('peers/run.js', import.meta.url));
const TIME_LIMIT_MS = 20 * 60 * 1000;
const LEAST_PROGRESS = 0.9; // People who stand still would be quick to simulate.
const MOST_REFERENCE_TRIANGLES = 600e6; // Over a minute without a GPU.

/**
 * Tells runs apart, and names their pictures.
 * @param {Run} run
 */
export function nameOf(run) {
  const { program, model, count, view, shadows, stereo, fade, gestures, items, edits, actors, reference, frames } = run;
  if (run.job) return `${program}-${run.job}`;
  if (run.walk) return `${program}-walk-${run.walk}-${count}`;
  if (run.board) return `board-${count}`;
  if (run.layer) return `layer-${count}-${run.layer}`;
  const figure = parse(model.path).name.replace(/[^\w.]+/g, '_');
  return [program, figure, count, view, shadows && 'shadows', stereo && 'stereo', fade && 'fading',
    gestures && 'gestures', run.samples && `samples${run.samples}`, run.crowds && `crowds${run.crowds}`,
    run.move && 'moved',
    items && `items${items.length}`, edits && `edits${edits}`, actors && 'actors', reference && 'reference',
    frames && `frames${frames}`].filter(Boolean).join('-');
}

/** @param {Run} run */
export const canRun = ({ program, model, walk, job }) => program === 'throng' || walk || job
  || extname(model.path).toLowerCase() === '.glb';

/** @param {Run} run */
const sceneWords = ({ model, count, view, shadows, frames = 5 }) => ['--model', model.path, '--clip', model.clip,
  '--count', `${count}`, '--view', view, '--shadows', shadows ? 'on' : 'off', '--frames', `${frames}`];

/**
 * The arguments with which throng does a run, other than a job.
 * @param {Run} run
 * @param {string} [device]
 * @returns {string[]}
 */
export function wordsOf(run, device) {
  /** @type {(given: unknown, ...words: string[]) => string[]} */
  const when = (given, ...words) => (given ? words : []);
  const count = ['--count', `${run.count}`];
  const on = when(device, '--device', `${device}`);
  if (run.view.endsWith('swarm')) return ['bench', 'swarm', ...count, '--on', run.view.slice(0, 3), ...on];
  if (run.layer) return ['bench', 'layer', ...count, ...when(run.layer === 'loading', '--loading'), ...on];
  if (run.walk) return ['bench', 'walk', ...count, ...(run.walk === 'steps' ? ['--on', 'cpu'] : ['--draw', ...on])];
  if (run.board) return ['bench', 'board', ...count];
  return ['bench', 'crowd', ...sceneWords(run), ...when(run.stereo, '--stereo'), ...when(run.fade, '--fade'),
    ...when(run.items, '--items', `${run.items}`), ...when(run.edits, '--edit', `${run.edits}`),
    ...when(run.gestures, '--gesture', 'talk', '--look'), ...when(run.actors, '--mode', 'skinned'),
    ...when(run.samples, '--samples', `${run.samples}`), ...when(run.crowds, '--crowds', `${run.crowds}`),
    ...when(run.move, '--move'), ...when(run.reference, '--mode', 'reference', '--last-frame-only'), ...on];
}

/**
 * Returns the program's standard output, or throws the last thing that it said.
 * @param {string} program
 * @param {string[]} args
 */
function execute(program, args) {
  const { error, status, signal, stdout, stderr } = spawnSync(program, args,
    { encoding: 'utf8', timeout: TIME_LIMIT_MS, maxBuffer: 64 << 20 });
  if (error) throw error;
  if (signal) throw new Error(`ended by ${signal}`);
  if (status !== 0) throw new Error(lastLine(stderr).replace(/^error: /, '') || `exit status ${status}`);
  return stdout;
}

/** @param {string} text */
const lastLine = (text) => text.trim().split('\n').at(-1) ?? '';

export class Runner {
  /** @type {Map<string, Outcome>} */
  outcomes = new Map();
  /** @type {Map<string, number>} */
  #triangles = new Map();
  #options;

  /** @param {RunnerOptions} options */
  constructor(options) {
    this.#options = options;
  }

  /**
   * The triangles of the model's finest level. Throws if throng cannot read it.
   * @param {Model} model
   * @returns {number}
   */
  triangles({ path }) {
    const count = this.#triangles.get(path)
      ?? JSON.parse(execute(this.#options.throng, ['info', path, '--json'])).levels[0].triangles;
    this.#triangles.set(path, count);
    return count;
  }

  /**
   * @param {Run} run
   * @returns {Outcome}
   */
  outcomeOf(run) {
    const name = nameOf(run);
    let outcome = this.outcomes.get(name);
    if (!outcome) {
      process.stderr.write(`${name}: `);
      outcome = this.#attempt(run, join(this.#options.folder, `${name}.png`));
      console.error(outcome.problem ?? (run.reference ? 'drawn' : `${outcome.result?.median_ms} ms`));
      this.outcomes.set(name, outcome);
    }
    return outcome;
  }

  /**
   * @param {Run} run
   * @param {string} png
   * @returns {Outcome}
   */
  #attempt(run, png) {
    const { throng, against = throng, device, gl = 'auto' } = this.#options;
    /** @param {string[]} more */
    const ours = (...more) => JSON.parse(lastLine(execute(throng, [...wordsOf(run, device), ...more])));
    try {
      if (run.job) {
        /** @param {string[]} words */
        const command = (words) => execute(run.program === 'throng' ? throng : against,
          [...words, ...(device ? ['--device', device] : [])]);
        const result = { device: device ?? 'its default device', median_ms: timeJob(run.job, run, command) };
        return { result };
      }
      if (run.view.endsWith('swarm') || run.board) return { result: ours() };
      rmSync(png, { force: true }); // An earlier run's picture must not pass for this one's.
      if (!canRun(run)) return { problem: 'the peers read only .glb files' };
      if (run.layer) {
        const { swap, cache, ...steady } = ours();
        if (swap?.frames_without_scenery > 0) throw new Error(`${swap.frames_without_scenery} frames lacked scenery`);
        return { result: { ...steady, ...swap, ...cache } };
      }
      if (run.walk) {
        const result = run.program === 'throng' ? ours()
          : JSON.parse(execute(join(dirname(throng), 'detour_crowd'), [`${run.count}`]));
        if (result.progress < LEAST_PROGRESS) throw new Error(`people made only ${result.progress} m/s`);
        return { result };
      }
      const triangles = run.reference ? run.count * this.triangles(run.model) : 0;
      if (triangles > MOST_REFERENCE_TRIANGLES) {
        return { problem: `skipped: the reference would have ${Math.round(triangles / 1e6)} million triangles` };
      }
      if (run.program === 'throng') return { result: ours('--png', png), png };
      const words = [PEER_SCRIPT, '--peer', run.program, '--gl', gl, '--throng', throng, ...sceneWords(run),
        '--png', png];
      return { result: JSON.parse(lastLine(execute(process.execPath, words))), png };
    } catch (error) {
      return { problem: messageOf(error), failed: run.program === 'throng' };
    }
  }
}
