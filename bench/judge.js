// Works out each row's figures from its runs, and holds them against the targets.
import { messageOf } from './command.js';
import { compare, hasSameOutline, showsSameCrowd } from './picture.js';
import { readPng } from './png.js';

/**
 * @import { Likeness } from './picture.js'
 * @import { PictureCheck, Ratio, Run } from './rows.js'
 * @import { Outcome } from './runner.js'
 */

/** @typedef {(run: Run) => Outcome} OutcomeOf */

/**
 * What could not be measured is left out.
 * @typedef {Ratio & { name: string, ours?: number, other?: number, value?: number, met?: boolean }} JudgedRatio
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
  const [ours, other] = [ratio.run, ratio.baseline].map((run) => outcomeOf(run).result?.[ratio.field] ?? undefined);
  const value = ratio.of(ours, other);
  if (!Number.isFinite(value)) return { name, ...ratio, ours, other };
  const met = 'least' in ratio.target ? value >= ratio.target.least : value <= ratio.target.most;
  return { name, ...ratio, ours, other, value, met };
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
