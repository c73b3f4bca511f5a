// What the benchmark measures, and the targets, which are stated for CesiumMan on lavapipe.

/** @typedef {{ path: string, clip: string }} Model */

/**
 * One program drawing the scene once.
 * @typedef {object} Run
 * @property {'throng' | 'three-ez' | 'three-export' | 'babylon-vat' | 'detour' | 'earlier'} program `three-export`
 *   is throng's export in three.js, and `earlier` is another build.
 * @property {Model} model
 * @property {number} count
 * @property {'field' | 'street' | 'gpu-swarm' | 'cpu-swarm'} view A swarm's steps are timed, and nothing is drawn.
 * @property {boolean} [shadows]
 * @property {boolean} [stereo]
 * @property {number} [samples]
 * @property {number} [crowds] Among which the members are dealt out.
 * @property {boolean} [move] The host places every member anew in each frame.
 * @property {keyof typeof import('./jobs.js').JOBS} [job] Time a film's frame or a bake instead.
 * @property {boolean} [fade] Every member is fading.
 * @property {boolean} [gestures] Every member has a gesture and a gaze.
 * @property {string[]} [items] The sockets or joints on which every member carries something.
 * @property {number} [edits] Members changed in each frame.
 * @property {boolean} [actors] Every member is a live rig.
 * @property {boolean} [reference] Every member at full detail, for the picture alone.
 * @property {'steady' | 'loading'} [layer] Time a layer of voxel trees instead, and perhaps its loading.
 * @property {boolean} [board] Time a battle's ticks on the board, and draw nothing.
 * @property {'steps' | 'drawing'} [walk] Time walkers' steps, or drawing them.
 * @property {number} [frames] Timed frames, if not the usual five.
 */

/**
 * A figure worked out from one field of two runs' results.
 * @typedef {object} Ratio
 * @property {Run} run
 * @property {Run} baseline
 * @property {'median_ms' | 'cpu_ms' | 'edit_ms' | 'gpu_bytes' | 'uploaded_bytes' | 'commit_ms' | 'warm_ms'
 *   | 'worst_upload_ms' | 'staged_ms'} field
 * @property {'cold_ms' | 'budget_ms' | 'standing_ms'} [baselineField] If it is not the same.
 * @property {(ours: number, baseline: number) => number} of
 * @property {string} unit
 * @property {{ least: number } | { most: number }} [target]
 */

/**
 * How many members of a plain crowd fit in the frame time of `run`.
 * @typedef {object} Fit
 * @property {Run} run
 * @property {Run[]} ladder Ever larger crowds. They are run until one takes longer.
 */

/**
 * @typedef {object} PictureCheck
 * @property {Run} run
 * @property {Run} reference
 * @property {boolean} [outline] Judge the outline alone.
 * @property {Run} [peer] Its cover is reported too, since a thinned crowd is cheaper to draw.
 */

/** @typedef {{ name: string, ratio?: Ratio, fit?: Fit, picture?: PictureCheck }} Row */

/**
 * @param {Run} run
 * @returns {PictureCheck}
 */
const againstReference = (run) => ({ run, reference: { ...run, reference: true } });

/**
 * @param {Run} run
 * @param {Run} baseline
 * @param {number} least
 * @returns {Ratio}
 */
const faster = (run, baseline, least) => (
  { run, baseline, field: 'median_ms', of: (ours, theirs) => theirs / ours, unit: 'times as fast', target: { least } });

/**
 * @param {Run} run
 * @param {Run} baseline
 * @param {number} most
 * @returns {Ratio}
 */
const longer = (run, baseline, most) => (
  { run, baseline, field: 'median_ms', of: (ours, other) => ours / other, unit: 'times as long', target: { most } });

/**
 * @param {string} name
 * @param {Run} run
 * @param {number} least
 * @returns {Row}
 */
function beatsThreeEz(name, run, least) {
  /** @type {Run} */
  const peer = { ...run, program: 'three-ez' };
  return { name, ratio: faster(run, peer, least), picture: { ...againstReference(run), peer } };
}

/**
 * Babylon.js draws every triangle, so its picture shows whether throng's reference is of the same scene.
 * @param {Run} run
 * @returns {Row}
 */
const matchesBabylon = (run) => ({
  name: `outline-${run.view}`,
  picture: { run: { ...run, reference: true }, reference: { ...run, program: 'babylon-vat' }, outline: true },
});

/**
 * @param {string} name
 * @param {Model} model
 * @param {string[]} items
 * @returns {Row}
 */
function carries(name, model, items) {
  /** @type {Run} */
  const plain = { program: 'throng', model, count: 1e5, view: 'field' };
  return { name, ratio: longer({ ...plain, items }, plain, 2) };
}

/**
 * @param {(count: number) => Run} field
 * @returns {Row[]}
 */
function layerRows(field) {
  /** @type {Run[]} */
  const [few, many] = [1e4, 1e6].map((count) => ({ ...field(count), layer: 'steady' }));
  /** @type {Run} */
  const loading = { ...field(1e5), layer: 'loading' };
  return [
    { name: 'layer-commit', ratio: { ...longer(many, few, 2), field: 'commit_ms' } },
    {
      name: 'layer-memory',
      ratio: {
        run: many,
        baseline: few,
        field: 'gpu_bytes',
        of: (more, fewer) => (more - fewer) / (many.count - few.count),
        unit: 'bytes a placement',
        target: { most: 128 },
      },
    },
    {
      name: 'layer-swap',
      ratio: {
        ...longer(loading, loading, 1), field: 'worst_upload_ms', baselineField: 'budget_ms', unit: 'times the budget',
      },
    },
    { name: 'layer-cache', ratio: { ...faster(loading, loading, 5), field: 'warm_ms', baselineField: 'cold_ms' } },
  ];
}

/**
 * Both sides take steps of 0.1 s. DetourCrowd holds 16,000 at most, so each is compared for one person.
 * @param {string} name
 * @param {Run} run
 * @returns {Row}
 */
function beatsDetour(name, run) {
  const ratio = faster({ ...run, walk: 'steps' }, { ...run, program: 'detour', count: 1e4, walk: 'steps' }, 30);
  const of = (/** @type {number} */ ours, /** @type {number} */ theirs) => (theirs / 1e4) / (ours / run.count);
  return { name, ratio: { ...ratio, of, unit: 'times as fast a person' } };
}

/**
 * @param {string} name
 * @param {Run} run
 * @param {'median_ms' | 'staged_ms'} field
 * @returns {Row}
 */
function drawsWalkers(name, run, field) {
  /** @type {Run} */
  const drawn = { ...run, walk: 'drawing' };
  return { name, ratio: { ...longer(drawn, drawn, 1.5), field, baselineField: 'standing_ms' } };
}

/**
 * @param {Model} model
 * @returns {Row[]}
 */
export function rowsFor(model) {
  /** @type {(count: number) => Run} */
  const field = (count) => ({ program: 'throng', model, count, view: 'field' });
  /** @type {(count: number) => Run} */
  const street = (count) => ({ ...field(count), view: 'street' });
  /** @type {(count: number) => Run} */
  const swarm = (count) => ({ ...field(count), view: 'gpu-swarm' });
  // An edit takes so little time that five frames give no steady median.
  /** @type {(count: number) => Run} */
  const edited = (count) => ({ ...field(count), edits: 1e3, frames: 25 });
  /** @type {Run} */
  const person = { ...street(1e4), model: { path: 'builtin:person-1', clip: 'walk' }, frames: 15 };
  const editing = longer(edited(1e6), edited(1e4), 1);
  return [
    beatsThreeEz('1k-field', field(1e3), 1.5),
    beatsThreeEz('1k-street', street(1e3), 1.5),
    beatsThreeEz('10k-field', field(1e4), 4),
    beatsThreeEz('10k-street', street(1e4), 2.5),
    ...[field(1e4), street(1e4)].map((run) => ({
      name: `10k-${run.view}-web`,
      ratio: faster({ ...run, program: 'three-export' }, { ...run, program: 'three-ez' }, 1),
    })),
    // On two cores each of its frames takes over ten seconds.
    { name: '10k-babylon', ratio: faster(field(1e4), { ...field(1e4), program: 'babylon-vat', frames: 1 }, 20) },
    beatsThreeEz('100k-street', street(1e5), 6),
    beatsThreeEz('100k-shadows', { ...field(1e5), shadows: true }, 15),
    beatsThreeEz('100k-field', field(1e5), 20),
    // three-ez does not run at a million.
    {
      name: '1m-field',
      ratio: faster(field(1e6), { ...field(1e5), program: 'three-ez' }, 8),
      picture: againstReference(field(1e6)),
    },
    beatsThreeEz('10k-street-shadows', { ...street(1e4), shadows: true }, 7),
    beatsThreeEz('100k-street-shadows', { ...street(1e5), shadows: true }, 15),
    {
      name: '1m-shadows',
      ratio: faster({ ...field(1e6), shadows: true }, { ...field(1e5), shadows: true, program: 'three-ez' }, 16),
    },
    { name: '100k-samples', ratio: longer({ ...field(1e5), samples: 4 }, field(1e5), 2.5) },
    { name: '10k-crowds', ratio: longer({ ...field(1e4), crowds: 1e3 }, field(1e4), 1.5) },
    { name: '10k-crowds-street', ratio: longer({ ...street(1e4), crowds: 1e3 }, street(1e4), 1.5) },
    { name: '1m-moved', ratio: longer({ ...field(1e6), move: true }, field(1e6), 2) },
    { name: '1m-street', ratio: longer(street(1e6), street(1e5), 2), picture: againstReference(street(1e6)) },
    { name: '10m-field', ratio: longer(field(1e7), field(1e6), 10) },
    { name: '100k-stereo', ratio: longer({ ...field(1e5), stereo: true }, field(1e5), 1.6) },
    { name: '1m-stereo', ratio: longer({ ...field(1e6), stereo: true }, field(1e6), 1.6) },
    { name: 'cpu', ratio: { ...longer(field(1e5), field(1e3), 2), field: 'cpu_ms', unit: 'times the CPU time' } },
    {
      name: 'memory',
      ratio: {
        run: field(1e6),
        baseline: field(1e5),
        field: 'gpu_bytes',
        of: (more, fewer) => (more - fewer) / (1e6 - 1e5), // The figure and the targets cancel out.
        unit: 'bytes a member',
        target: { most: 128 },
      },
    },
    { name: '10k-fading', ratio: longer({ ...street(1e4), fade: true }, street(1e4), 1.3) },
    { name: '10k-gestures', ratio: longer({ ...person, gestures: true }, person, 1.3) },
    // The model's joints may have any names, and the built-in figure's sockets are known.
    carries('100k-items', { path: 'builtin:blocky', clip: '0' }, ['head', 'hand.r']),
    { name: 'edit-cpu', ratio: { ...editing, field: 'edit_ms', unit: 'times the CPU time' } },
    { name: 'edit-upload', ratio: { ...editing, field: 'uploaded_bytes', unit: 'times the upload' } },
    { name: 'actors', fit: { run: { ...field(1e3), actors: true }, ladder: [1e3, 1e4, 1e5, 1e6, 1e7].map(field) } },
    ...layerRows(field),
    { name: 'board', ratio: longer({ ...field(1e5), board: true }, { ...field(1e4), board: true }, 12) },
    beatsDetour('walk-10k', field(1e4)),
    beatsDetour('walk-100k', field(1e5)),
    beatsDetour('walk-1m', field(1e6)),
    drawsWalkers('walk-drawn', field(1e5), 'median_ms'),
    drawsWalkers('walk-staged', field(1e5), 'staged_ms'),
    matchesBabylon(field(1e3)),
    matchesBabylon(street(1e3)),
    { name: 'swarm-1m', ratio: longer(swarm(1e6), swarm(1e5), 12) },
    { name: 'swarm-cpu', ratio: longer(swarm(1e5), { ...swarm(1e5), view: 'cpu-swarm' }, 1) },
  ];
}

/**
 * Whole jobs, against an earlier build.
 * @param {Model} model
 * @returns {Row[]}
 */
export function jobRows(model) {
  /** @type {[NonNullable<Run['job']>, number, number][]} */
  const jobs = [['film-stadium', 7e4, 2], ['film-derby', 3e4, 2], ['film-eye', 5e3, 2], ['bake', 100, 3]];
  return jobs.map(([job, count, least]) => {
    /** @type {Run} */
    const run = { program: 'throng', model, count, view: 'field', job };
    return { name: job, ratio: faster(run, { ...run, program: 'earlier' }, least) };
  });
}

/**
 * Pictures of other shapes of figure. RiggedFigure has so few triangles that a million can be drawn in full.
 * And items on CesiumMan.
 * @param {(file: string) => string} pathOf
 * @returns {Row[]}
 */
export function sampleRows(pathOf) {
  const samples = [
    { name: '10k-fox', file: 'Fox.glb', clip: 'Walk', count: 1e4 },
    { name: '10k-horse', file: 'QuaterniusHorse.glb', clip: 'AnimalArmature|Walk', count: 1e4 },
    { name: '10k-knight', file: 'KayKitKnight.glb', clip: 'Walking_A', count: 1e4 },
    { name: '1m-rigged', file: 'RiggedFigure.glb', clip: '0', count: 1e6 },
  ];
  const pictures = samples.map(({ name, file, clip, count }) => {
    const model = { path: pathOf(file), clip };
    return { name, picture: againstReference({ program: 'throng', model, count, view: 'field' }) };
  });
  const man = { path: pathOf('CesiumMan.glb'), clip: '0' };
  return [...pictures, carries('100k-items-man', man, ['Skeleton_neck_joint_2', 'Skeleton_arm_joint_R__3_'])];
}

/**
 * @param {Row} row
 * @returns {Run[]}
 */
export const runsOf = ({ ratio, fit, picture }) => [
  ...(ratio ? [ratio.run, ratio.baseline] : []),
  ...(fit ? [fit.run, ...fit.ladder] : []),
  ...(picture ? [picture.run, picture.reference] : []),
];

/** @param {Row} row */
export const isQuick = (row) => runsOf(row).every(({ program, count }) => count <= 1e4 && program !== 'babylon-vat');
