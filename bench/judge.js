// Works out each row's figures from its runs, and holds them against the targets.
import { messageOf } from './command.js';
import { compare, hasSameOutline, showsSameCrowd } from './picture.js';
import { readPng } from './png.js';

/**
 * @import { Likeness } from './picture.js'
 * @import { Fit, PictureCheck, Ratio, Run } from './rows.js'
 * @import { Outcome } from './runner.js'
 */

/** @typedef {(run: Run) => Outcome} OutcomeOf */

/**
 * What could not be measured is left out.
 * @typedef {Omit<Ratio, 'of'> & { name: string, ours?: number, other?: number, value?: number,
 *   met?: boolean }} JudgedRatio
 * @typedef {PictureCheck & { name: string, likeness?: Likeness, peerCover?: number, passes?: boolean,
 *   problem?: string }} JudgedPicture
 */

/**
 * @param {string} name
 * @param {Ratio} ratio
 * @param {OutcomeOf} outcomeOf
 * @returns {JudgedRatio}
 */
export function judgeRatio(name, ratio, outcomeOf) {
  const ours = outcomeOf(ratio.run).result?.[ratio.field] ?? undefined;
  const other = outcomeOf(ratio.baseline).result?.[ratio.baselineField ?? ratio.field] ?? undefined;
  const value = ratio.of(ours, other);
  if (!Number.isFinite(value)) return { name, ...ratio, ours, other };
  const { target } = ratio;
  const met = target && ('least' in target ? value >= target.least : value <= target.most);
  return { name, ...ratio, ours, other, value, met };
}

/**
 * Interpolates between the last rung that fits and the first that does not.
 * @param {string} name
 * @param {Fit} fit
 * @param {OutcomeOf} outcomeOf
 * @returns {JudgedRatio}
 */
export function judgeFit(name, { run, ladder }, outcomeOf) {
  /** @type {(timed: Run) => number | undefined} */
  const msOf = (timed) => outcomeOf(timed).result?.median_ms;
  const ours = msOf(run);
  /** @type {JudgedRatio} */
  let judged = { name, run, baseline: ladder[0], field: 'median_ms', unit: '', ours };
  if (ours === undefined) return judged;
  for (const rung of ladder) {
    const ms = msOf(rung);
    if (ms === undefined) break;
    if (ms > ours) {
      const { baseline: below, other: belowMs } = judged;
      if (belowMs === undefined) return { ...judged, other: ms };
      const count = Math.round(below.count + ((rung.count - below.count) * (ours - belowMs)) / (ms - belowMs));
      const unit = 'times as many, interpolated';
      return { ...judged, baseline: { ...rung, count }, other: ours, value: count / run.count, unit };
    }
    judged = { ...judged, baseline: rung, other: ms, value: rung.count / run.count, unit: 'times as many, or more' };
  }
  return judged;
}

/**
 * @param {string} name
 * @param {PictureCheck} check
 * @param {OutcomeOf} outcomeOf
 * @returns {JudgedPicture}
 */
export function judgePicture(name, check, outcomeOf) {
  const wanted = outcomeOf(check.reference).png;
  const drawn = wanted && outcomeOf(check.run).png;
  if (!wanted || !drawn) return { name, ...check };
  try {
    const reference = readPng(wanted);
    const likeness = compare(reference, readPng(drawn));
    const peer = check.peer && outcomeOf(check.peer).png;
    const peerCover = peer ? compare(reference, readPng(peer)).cover : undefined;
    return { name, ...check, likeness, peerCover, passes: (check.outline ? hasSameOutline : showsSameCrowd)(likeness) };
  } catch (error) {
    return { name, ...check, passes: false, problem: messageOf(error) };
  }
}
