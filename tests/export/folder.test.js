import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, renameSync, statSync, symlinkSync, utimesSync, watch,
  writeFileSync,
} from 'node:fs';
import { test } from 'node:test';
import { COMMAND, FORMATS, WHERE, at, exported, refuses, throng } from './shell.js';

// Two bakes of one name, whose files differ.
for (const [folder, clips] of [['old', 'wave'], ['new', 'walk,dance']]) {
  mkdirSync(at(folder));
  throng('bake', 'builtin:blocky', '--clips', clips, '-o', `${folder}/man.throng`);
}

/** Makes man.throng one of them, as an artist's saving does. @param {string} version */
function saved(version) {
  copyFileSync(at(version, 'man.throng'), at('man.throng'));
  return 'man.throng';
}

/** @param {string} folder */
const contents = (folder) => JSON.stringify(readdirSync(at(folder)).sort().map(
  (name) => [name, readFileSync(at(folder, name), 'latin1')]));

for (const [format, suffix] of Object.entries(FORMATS)) {
  const folder = `${format}/man_${suffix}`;
  const words = ['export', 'man.throng', '--for', format, '-o', format];
  const exportOld = () => {
    exported(saved('old'), format, format);
    saved('new');
  };
  const withSmallDisk = () => spawnSync('sh',
    ['-c', 'ulimit -f 8; exec "$@"', 'sh', COMMAND, ...words], { ...WHERE, encoding: 'utf8' });

  test(`${format}: a write past the file size limit fails cleanly, and leaves the earlier export`, () => {
    exportOld();
    writeFileSync(at(folder, 'notes.txt'), 'mine');
    const before = contents(folder);

    const failed = withSmallDisk();
    assert.equal(failed.status, 1);
    assert.match(failed.stderr, /man_\w+\/man.*: cannot write it: File too large/);
    assert.ok(contents(folder) === before);
    assert.deepEqual(readdirSync(at(format)), [`man_${suffix}`]);

    const litter = `.man_${suffix}.throng-part-0`;  // As a killed export leaves.
    mkdirSync(at(format, litter));
    utimesSync(at(format, litter), 0, 0);
    exportOld();
    assert.deepEqual(readdirSync(at(format)), [`man_${suffix}`]);
  });

  test(`${format}: killed at any moment, it leaves the old export or the new`, async () => {
    throng(...words);
    const fresh = contents(folder);
    exportOld();
    const earlier = contents(folder);
    assert.ok(fresh !== earlier);
    let kills = 0;
    for (const delay of [0, 0, 1, 2, 3, 5, 8, 13, 21, 34]) {
      const child = spawn(COMMAND, words, { ...WHERE, stdio: 'ignore' });
      const watcher = watch(at(format)).once('change', () => setTimeout(() => child.kill('SIGKILL'), delay));
      const [, signal] = await once(child, 'exit');
      watcher.close();
      kills += Number(signal === 'SIGKILL');
      // Where folders cannot be swapped in one step, the earlier one may be waiting beside its place.
      const left = contents(existsSync(at(folder)) ? folder : `${format}/.man_${suffix}.throng-earlier`);
      assert.ok(left === earlier || left === fresh);
      if (left === fresh) exportOld();
    }
    assert.ok(kills > 0);
  });
}

test('an export drops the files of the last one, and keeps everything else', () => {
  exported('builtin:spectator', 'openvat', 'kept', '--coarser', 1);
  mkdirSync(at('kept/spectator_vat/materials'));
  const mine = ['readme.txt', 'spectator_vat/spectator.glb.import', 'spectator_vat/materials/skin.tres'];
  for (const name of mine) writeFileSync(at('kept', name), name);
  symlinkSync('../readme.txt', at('kept/spectator_vat/link'));
  assert.ok(existsSync(at('kept/spectator_vat/spectator_lod1.glb')));

  exported('builtin:spectator', 'openvat', 'kept');
  assert.ok(!existsSync(at('kept/spectator_vat/spectator_lod1.glb')));
  for (const name of mine) assert.equal(readFileSync(at('kept', name), 'utf8'), name);
  assert.equal(statSync(at('kept/spectator_vat/link')).ino, statSync(at('kept/readme.txt')).ino);
});

test('a file that no export wrote is not replaced', () => {
  mkdirSync(at('taken/man_three'), { recursive: true });
  writeFileSync(at('taken/man_three/index.html'), 'mine');
  refuses(/index.html is in the way/, 'export', 'old/man.throng', '--for', 'three', '-o', 'taken');
  assert.equal(contents('taken/man_three'), '[["index.html","mine"]]');
  refuses(/is not a folder/, 'export', 'old/man.throng', '--for', 'three', '-o', 'old/man.throng/below');
});

test('an export that was set aside by a swap in two steps comes back', () => {
  exported(saved('old'), 'three', 'aside');
  writeFileSync(at('aside/man_three/notes.txt'), 'mine');
  renameSync(at('aside/man_three'), at('aside/.man_three.throng-earlier'));
  exported(saved('new'), 'three', 'aside');
  assert.equal(readFileSync(at('aside/man_three/notes.txt'), 'utf8'), 'mine');
});

test('an edited file is kept, or else the export is refused', () => {
  exported(saved('old'), 'three', 'edited');
  writeFileSync(at('edited/man_three/index.html'), 'my page');
  exported(saved('new'), 'three', 'edited');
  assert.equal(readFileSync(at('edited/man_three/index.html'), 'utf8'), 'my page');

  writeFileSync(at('edited/man_three/man.json'), 'my clips');
  const before = contents('edited/man_three');
  refuses(/man.json is in the way, and has been edited/, 'export', saved('old'), '--for', 'three', '-o', 'edited');
  assert.ok(contents('edited/man_three') === before);
});

test("another model's export of the same name is not replaced", () => {
  exported('old/man.throng', 'three', 'shared');
  const before = contents('shared/man_three');
  refuses(/another model of this name/, 'export', 'new/man.throng', '--for', 'three', '-o', 'shared');
  assert.ok(contents('shared/man_three') === before);
  assert.ok(!before.includes('old/man'), 'no path is published');
});
