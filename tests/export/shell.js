// Runs the real `throng`, whose path is a test file's first argument, in a scratch folder.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const COMMAND = resolve(process.argv[2]);
export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const FORMATS = { babylon: 'babylon', three: 'three', openvat: 'vat' };

/** @param {string} why */
function skipFile(why) {
  console.log(`skipped: ${why}`);
  process.exit(77);
}

export function needPackages() {
  if (!existsSync(join(PROJECT, 'node_modules/gltf-validator'))) skipFile('the npm packages are absent');
}

/** Returns the folder of samples, which is the second argument. */
export function needSamples() {
  const folder = resolve(process.argv[3] ?? '');
  if (!existsSync(join(folder, 'models'))) skipFile('the sample models are absent');
  return folder;
}

const scratch = mkdtempSync(join(tmpdir(), 'throng-export-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
export const WHERE = { cwd: scratch, env: { ...process.env, XDG_CACHE_HOME: join(scratch, 'cache') } };

/** @param {string[]} names */
export const at = (...names) => resolve(scratch, ...names);

/** @param {string} path */
export const readJson = (path) => JSON.parse(readFileSync(at(path), 'utf8'));

/** @param {(string | number)[]} words */
export const run = (...words) => spawnSync(COMMAND, words.map(String), { ...WHERE, encoding: 'utf8' });

/** @param {(string | number)[]} words */
export function throng(...words) {
  const { status, stdout, stderr } = run(...words);
  assert.equal(status, 0, stderr);
  return stdout;
}

/**
 * Returns the path of the export's files, up to their endings.
 * @param {string} model
 * @param {string} format
 * @param {string} parent
 * @param {(string | number)[]} flags
 */
export function exported(model, format, parent, ...flags) {
  const said = throng('export', model, '--for', format, '-o', parent, ...flags);
  const [, folder, stem] = /^Wrote (.*\/(.*)_\w+): /.exec(said) ?? assert.fail(said);
  return `${folder}/${stem}`;
}

/**
 * @param {RegExp} message
 * @param {(string | number)[]} words
 */
export function refuses(message, ...words) {
  const { status, stdout, stderr } = run(...words);
  assert.match(stderr, message);
  assert.deepEqual([status, stdout], [1, '']);
}
