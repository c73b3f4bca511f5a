import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { compare, hasSameOutline, showsSameCrowd } from '../picture.js';
import { readPng } from '../png.js';

/** Six rows of figures, each four pixels by eight, in cells of 16 x 16 below a strip of sky. */
function crowd({ figureWidth = 4, colour = 0xc03020, shift = 0, missingRow = -1 } = {}) {
  const [width, height] = [128, 128];
  const pixels = Uint32Array.from({ length: width * height }, (_, i) => {
    const [x, y] = [(i % width) - shift, Math.floor(i / width) - 32];
    if (y < 0) return 0x99bfe5;
    const inside = x >= 0 && x % 16 < figureWidth && y % 16 < 8 && Math.floor(y / 16) !== missingRow;
    return inside ? colour : 0x707070;
  });
  return { width, height, pixels };
}

test('a picture is a perfect likeness of itself', () => {
  const likeness = compare(crowd(), crowd());
  assert.deepEqual(likeness, { cover: 1, band: 1, colour: 0, detail: 0, overlap: 1 });
  assert.ok(showsSameCrowd(likeness));
});

test('a thinned crowd fails', () => {
  const likeness = compare(crowd(), crowd({ figureWidth: 3 }));
  assert.equal(likeness.cover, 3 / 4);
  assert.ok(!showsSameCrowd(likeness));
});

test('a missing far row empties its band', () => {
  assert.equal(compare(crowd(), crowd({ missingRow: 0 })).band, 0);
});

test('another colour keeps the outline, but is not the same crowd', () => {
  const likeness = compare(crowd(), crowd({ colour: 0x2030c0 }));
  assert.ok(hasSameOutline(likeness));
  assert.ok(!showsSameCrowd(likeness));
});

test('a crowd moved by half a figure overlaps by a third', () => {
  const likeness = compare(crowd(), crowd({ shift: 2 }));
  assert.equal(likeness.overlap, 2 / 6);
  assert.ok(!hasSameOutline(likeness));
});

test('an empty reference proves nothing', () => {
  assert.throws(() => compare(crowd({ figureWidth: 0 }), crowd()), /no crowd/);
});

test('each PNG filter is undone, and a cut-off file is refused', () => {
  /** @type {(type: string, body: Buffer) => Buffer} */
  const chunk = (type, body) => Buffer.concat(
    [Buffer.of(0, 0, 0, body.length), Buffer.from(type), body, Buffer.alloc(4)]);
  // Two grey pixels a row, under the filters none, sub, up, average and Paeth.
  const rows = [[0, 10, 20], [1, 30, 10], [2, 20, 20], [3, 45, 15], [4, 20, 10]];
  const file = Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', Buffer.of(0, 0, 0, 2, 0, 0, 0, rows.length, 8, 2, 0, 0, 0)),
    chunk('IDAT', deflateSync(Buffer.from(rows.flatMap(([filter, a, b]) => [filter, a, a, a, b, b, b])))),
    chunk('IEND', Buffer.of()),
  ]);
  const folder = mkdtempSync(join(tmpdir(), 'throng-'));
  const path = join(folder, 'grey.png');
  try {
    writeFileSync(path, file);
    assert.deepEqual([...readPng(path).pixels], [10, 20, 30, 40, 50, 60, 70, 80, 90, 100].map((v) => v * 0x010101));
    writeFileSync(path, file.subarray(0, -20));
    assert.throws(() => readPng(path), /grey\.png: cut off/);
  } finally {
    rmSync(folder, { recursive: true });
  }
});
