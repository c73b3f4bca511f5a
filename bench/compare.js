// Compares two pictures of the benchmark scene. Exits with 0 if they show the same crowd, and 1 if not.
import { parseArgs } from 'node:util';
import { runCommand, UsageError } from './command.js';
import { compare, hasSameOutline, showsSameCrowd } from './picture.js';
import { readPng } from './png.js';

await runCommand('usage: node bench/compare.js REFERENCE.png PICTURE.png [--outline]', () => {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { outline: { type: 'boolean' } } });
  if (positionals.length !== 2) throw new UsageError('two pictures are needed');
  const likeness = compare(readPng(positionals[0]), readPng(positionals[1]));
  const passes = values.outline ? hasSameOutline(likeness) : showsSameCrowd(likeness);
  const figures = Object.entries(likeness).map(([name, value]) => `${name} ${value.toFixed(3)}`);
  console.log(passes ? 'ok  ' : 'FAIL', figures.join('  '));
  return passes;
});
