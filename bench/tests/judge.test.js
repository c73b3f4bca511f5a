import assert from 'node:assert/strict';
import { test } from 'node:test';
import { judgeFit, judgeRatio } from '../judge.js';
import { markdown } from '../report.js';
import { rowsFor, runsOf, sampleRows } from '../rows.js';
import { nameOf } from '../runner.js';

/** @import { OutcomeOf } from '../judge.js' */

const rows = rowsFor({ path: 'man.glb', clip: '0' });

/**
 * @param {string} name
 * @param {OutcomeOf} outcomeOf
 */
function judge(name, outcomeOf) {
  const ratio = rows.find((row) => row.name === name)?.ratio;
  assert.ok(ratio);
  return judgeRatio(name, ratio, outcomeOf);
}

test('a speed-up meets its target from the target upwards', () => {
  /** @param {number} ms */
  const at = (ms) => judge('10k-field', ({ program }) => ({ result: { median_ms: program === 'throng' ? ms : 100 } }));
  assert.deepEqual([at(20).value, at(20).met, at(25).met, at(26).met], [5, true, true, false]);
});

test('a cost meets its target from the target downwards', () => {
  /** @param {number} ms */
  const at = (ms) => judge('cpu', ({ count }) => ({ result: { cpu_ms: count === 1e3 ? 1 : ms } }));
  assert.deepEqual([at(1.5).value, at(2).met, at(2.1).met], [1.5, true, false]);
});

test('bytes a member leave out the fixed cost', () => {
  assert.equal(judge('memory', ({ count }) => ({ result: { gpu_bytes: 50e6 + 80 * count } })).value, 80);
});

test('the crowd that fits in the time of some actors is read between two rungs, and no larger one is run', () => {
  const fit = rows.find(({ name }) => name === 'actors')?.fit;
  assert.ok(fit);
  let largest = 0;
  /** @param {number} ms */
  const within = (ms) => judgeFit('actors', fit, ({ actors, count }) => {
    largest = Math.max(largest, count);
    return { result: { median_ms: actors ? ms : 10 + count / 1000 } };
  });
  assert.deepEqual([within(60).baseline.count, within(60).value, within(60).met, largest], [5e4, 50, undefined, 1e5]);
  assert.deepEqual([within(5).value, within(1e9).value], [undefined, 1e4]);
  assert.match(within(1e9).unit, /or more/);
});

test('a peer that cannot run gives dashes and its reason, and no verdict', () => {
  const refusal = { problem: 'no clip "A|B"' };
  const ratio = judge('1k-field', ({ program }) => (program === 'throng' ? { result: { median_ms: 12.5 } } : refusal));
  const text = markdown({ title: '', ratios: [ratio], pictures: [], runs: { peer: refusal } }).replace(/ +/g, ' ');
  assert.ok(text.includes('| 1k-field | 1,000, field | 12.5 ms | three-ez | – | – | ≥ 1.5 | – |'), text);
  assert.ok(text.includes('- peer: no clip "A\\|B"'), text);
});

test('only equal runs share a name, and with it a result', () => {
  const seen = new Map();
  for (const run of [...rows, ...sampleRows((file) => file)].flatMap(runsOf)) {
    assert.deepEqual(seen.get(nameOf(run)) ?? run, run);
    seen.set(nameOf(run), run);
  }
});
