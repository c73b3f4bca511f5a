// The page's controls, and where its members stand. The engine's own file draws them.

/**
 * @typedef {{ name: string, triangles: number, bounds: { min: number[], max: number[] },
 *   clips: { name: string }[] }} Table
 * @typedef {{ x: number, z: number, heading: number, phase: number, speed: number, pick: number }} Member
 * @typedef {object} Field In metres, with the figure scaled to a person's size.
 * @property {Member[]} members
 * @property {number} scale
 * @property {number} lift What stands the scaled figure on the ground.
 * @property {{ sky: string, ground: string }} colours
 * @typedef {object} View
 * @property {(count: number, radius: number) => void} show Draws the first members, and frames a disc.
 * @property {(clipOf: (member: Member) => number) => void} play
 * @typedef {(canvas: HTMLCanvasElement, url: string, field: Field) => Promise<View>} CreateView
 */

const COUNTS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000, 20000, 50000];
const OPENING_TRIANGLES = 500000;
const SIZE = 1.8;
const SPACING = 1.05;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 */
const find = (selector) => /** @type {T} */ (document.querySelector(selector));

/**
 * A sunflower's spiral, so that any number of the first members fills a disc.
 * @param {Table} table
 * @returns {Field}
 */
function layOut({ bounds: { min, max } }) {
  let seed = 1;
  const random = () => (seed = seed * 16807 % 2147483647) / 2147483647;
  const members = Array.from({ length: COUNTS[COUNTS.length - 1] }, (_, i) => ({
    x: SPACING * Math.sqrt(i) * Math.sin(i * GOLDEN_ANGLE),
    z: SPACING * Math.sqrt(i) * Math.cos(i * GOLDEN_ANGLE),
    pick: random(),
    heading: 1.6 * (random() - 0.5),
    phase: random(),
    speed: 0.85 + 0.3 * random(),
  }));
  const scale = SIZE / Math.max(...max.map((high, axis) => high - min[axis]));
  return { members, scale, lift: -min[1] * scale, colours: { sky: '#d5e1ec', ground: '#93a57c' } };
}

/**
 * Names come from a model, so they only ever become text.
 * @param {Table} table
 * @param {View} view
 */
function addControls({ name, clips, triangles }, view) {
  document.title = find('form h1').textContent = name;
  /** @type {HTMLInputElement} */
  const slider = find('#count');
  /** @type {HTMLSelectElement} */
  const menu = find('#clip');
  clips.forEach((clip, i) => menu.add(new Option(clip.name || `Clip ${i}`, String(i))));
  slider.max = String(COUNTS.length - 1);
  slider.valueAsNumber = Math.max(0, COUNTS.findLastIndex((n) => n <= 500 && n * triangles <= OPENING_TRIANGLES));

  const show = () => {
    const count = COUNTS[slider.valueAsNumber];
    find('output').textContent = count.toLocaleString('en');
    find('form small').textContent = `${(count * triangles).toLocaleString('en')} triangles. Drag to look round.`;
    view.show(count, SPACING * Math.sqrt(count) + SIZE / 2);
  };
  const play = () => view.play(({ pick }) => (menu.value === '-1' ? Math.floor(pick * clips.length) : +menu.value));
  slider.addEventListener('input', show);
  menu.addEventListener('change', play);
  play();
  show();
  find('form').hidden = false;
}

async function start() {
  const { engine, figure = '' } = document.body.dataset;
  const status = Object.assign(find('#status'), { textContent: 'Loading…', hidden: false });
  find('#help').hidden = true;

  /** @type {CreateView} */
  let createView;
  try {
    ({ createView } = await import(`./${engine}-scene.js`));
  } catch (error) {
    find('#help small').textContent = String(error);
    find('#help').hidden = false;
    status.hidden = true;
    return;
  }
  try {
    const response = await fetch(figure, { cache: 'no-cache' });
    if (!response.ok) throw new Error(`${figure}: the server answered ${response.status}`);
    const table = await response.json();
    addControls(table, await createView(find('canvas'), figure, layOut(table)));
    status.hidden = true;
  } catch (error) {
    status.textContent = String(error);
  }
}

await start();

export {};
