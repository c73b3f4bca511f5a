// Says whether a fast picture of the benchmark scene shows the same crowd as a full-detail one.
// Both are drawn with one sample a pixel. A picture's two commonest colours are its sky and ground;
// every other pixel is crowd or shadow.

/** @import { Picture } from './png.js' */

/**
 * @typedef {object} Likeness
 * @property {number} cover Crowd pixels, as a share of the reference's: is anyone thinned out or fattened?
 * @property {number} band The same for the worst of six horizontal bands with equally many crowd pixels.
 * @property {number} colour The difference of 16 x 16 blocks, as a share of the crowd's contrast with the ground.
 * @property {number} detail The difference of 4 x 4 blocks, over that of the reference moved by one pixel.
 * @property {number} overlap Crowd pixels in both pictures over those in either.
 */

/** @typedef {ReturnType<typeof findCrowd>} CrowdPicture */

const LIMITS = { cover: 0.08, band: 0.15, colour: 0.2, detail: 1.8, overlap: 0.93 };
const BANDS = 6;

/** @param {number} colour */
const channels = (colour) => [colour >> 16, (colour >> 8) & 255, colour & 255];

/** @param {Iterable<number>} values */
function sum(values) {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** @param {Picture} picture */
function findCrowd({ width, height, pixels }) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const colour of pixels) counts.set(colour, (counts.get(colour) ?? 0) + 1);
  const background = [...counts].sort((a, b) => b[1] - a[1]).slice(0, 2).map(([colour]) => colour);
  const crowd = Uint8Array.from(pixels, (colour) => (background.includes(colour) ? 0 : 1));
  const rows = Array.from({ length: height }, (_, y) => sum(crowd.subarray(y * width, (y + 1) * width)));
  const ground = background.find((colour) => colour !== pixels[0]) ?? pixels[0];
  return { width, height, pixels, crowd, rows, ground };
}

/**
 * @param {CrowdPicture} reference
 * @param {CrowdPicture} picture
 */
function worstBand(reference, picture) {
  const total = sum(reference.rows);
  const bands = Array.from({ length: BANDS }, () => ({ wanted: 0, drawn: 0 }));
  let seen = 0;
  reference.rows.forEach((count, y) => {
    const band = bands[Math.min(BANDS - 1, Math.floor((BANDS * seen) / total))];
    band.wanted += count;
    band.drawn += picture.rows[y];
    seen += count;
  });
  return bands.map(({ wanted, drawn }) => drawn / wanted).sort((a, b) => Math.abs(b - 1) - Math.abs(a - 1))[0];
}

/**
 * @param {CrowdPicture} reference
 * @param {Uint32Array} pixels
 * @param {number} size The side of a block.
 */
function colourError(reference, pixels, size) {
  const columns = Math.ceil(reference.width / size);
  const blocks = new Float64Array(3 * columns * Math.ceil(reference.height / size));
  const ground = channels(reference.ground);
  let contrast = 0;
  reference.pixels.forEach((colour, i) => {
    const block = Math.floor(i / reference.width / size) * columns + Math.floor((i % reference.width) / size);
    const drawn = channels(pixels[i]);
    channels(colour).forEach((value, c) => {
      blocks[3 * block + c] += value - drawn[c];
      contrast += reference.crowd[i] * Math.abs(value - ground[c]);
    });
  });
  return sum(blocks.map(Math.abs)) / contrast;
}

/**
 * @param {Picture} wanted
 * @param {Picture} drawn
 * @returns {Likeness}
 */
export function compare(wanted, drawn) {
  if (wanted.width !== drawn.width || wanted.height !== drawn.height) throw new Error('the pictures differ in size');
  const [reference, picture] = [wanted, drawn].map(findCrowd);
  if (sum(reference.rows) === 0) throw new Error('the reference picture shows no crowd');

  const both = sum(reference.crowd.map((inside, i) => inside & picture.crowd[i]));
  // The sky does not move with the crowd, or the horizon would count as detail.
  const moved = reference.pixels.map((colour, i, all) => {
    const from = i - reference.width - 1;
    return from >= 0 && (reference.crowd[i] || reference.crowd[from]) ? all[from] : colour;
  });
  return {
    cover: sum(picture.rows) / sum(reference.rows),
    band: worstBand(reference, picture),
    colour: colourError(reference, picture.pixels, 16),
    detail: colourError(reference, picture.pixels, 4) / colourError(reference, moved, 4),
    overlap: both / (sum(reference.rows) + sum(picture.rows) - both),
  };
}

/** @param {Likeness} likeness */
export function showsSameCrowd({ cover, band, colour, detail }) {
  return Math.abs(cover - 1) <= LIMITS.cover && Math.abs(band - 1) <= LIMITS.band
    && colour <= LIMITS.colour && detail <= LIMITS.detail;
}

/**
 * For full-detail pictures from two renderers that light differently.
 * @param {Likeness} likeness
 */
export const hasSameOutline = ({ overlap }) => overlap >= LIMITS.overlap;
