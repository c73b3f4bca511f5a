"""Reads exports with OpenUSD, and compares them with what a stage draws.

Usage: check.py BIN_FOLDER SAMPLES_FOLDER [CASE...]
"""
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from pxr import Gf, Usd, UsdGeom, UsdSkel

BIN, SAMPLES = (Path(word).resolve() for word in sys.argv[1:3])
EXAMPLES = Path(__file__).resolve().parents[2] / "examples/scenes"
PROXIES = Usd.TraverseInstanceProxies()
EXACT = 0.01
# A shared pose is up to half a step away, in which a swung spear's tip goes a few centimetres.
SHARED = 0.05


def carried(points, matrix):
    return np.array(points) @ np.array(matrix)[:3, :3] + np.array(matrix)[3, :3]


def skinned_points(root, time):
    cache = UsdSkel.Cache()
    cache.Populate(root, PROXIES)
    (binding,) = cache.ComputeSkelBindings(root, PROXIES)
    (mesh,) = binding.GetSkinningTargets()
    points = UsdGeom.Mesh(mesh.GetPrim()).GetPointsAttr().Get()
    assert mesh.ComputeSkinnedPoints(cache.GetSkelQuery(binding.GetSkeleton()).ComputeSkinningTransforms(time), points)
    assert binding.GetSkeleton().GetPrim().IsInstanceProxy(), "the figure is not an instance"
    return carried(points, binding.GetSkeleton().ComputeLocalToWorldTransform(time))


def meshes_of(crowd, number, time):
    """Each mesh of one member and of its items, in the world, with its tolerance."""
    root = UsdSkel.Root(crowd.GetChild(f"member_{number}"))
    if root:
        assert root.ComputeVisibility(time) == "inherited"
        yield skinned_points(root, time), EXACT
        for item in root.GetPrim().GetChildren():
            if mesh := UsdGeom.Mesh(item.GetPrimAtPath("body/mesh")):
                yield carried(mesh.GetPointsAttr().Get(time), mesh.ComputeLocalToWorldTransform(time)), EXACT
    for instancer in filter(None, map(UsdGeom.PointInstancer, crowd.GetChildren())):
        for index in np.flatnonzero(np.array(instancer.GetIdsAttr().Get()) == number).tolist():
            assert number not in instancer.GetInvisibleIdsAttr().Get(time)
            places = instancer.ComputeInstanceTransformsAtTime(time, time, applyMask=instancer.IgnoreMask)
            path = instancer.GetPrototypesRel().GetTargets()[instancer.GetProtoIndicesAttr().Get(time)[index]]
            points = UsdGeom.Mesh.Get(crowd.GetStage(), path.AppendChild("mesh")).GetPointsAttr().Get(time)
            yield carried(points, places[index] * instancer.ComputeLocalToWorldTransform(time)), SHARED


def compare(stage, scene, frame, cache):
    """The largest distance for each tolerance."""
    worst = {}
    lines = subprocess.check_output([BIN / "usd_reference", scene, str(frame), cache], text=True).splitlines()
    assert lines
    for kind, entry, number, *numbers in map(str.split, lines):
        place, turn, size, points = np.split(np.array(numbers, float), [3, 7, 10])
        ours = points.reshape(-1, 3) * size @ np.array(Gf.Matrix3d(Gf.Quatd(*turn).GetNormalized())) + place
        crowds = [prim for prim in stage.GetPrimAtPath("/World/Crowds").GetChildren()
                  if prim.GetCustomDataByKey("throng:crowd") == int(entry)]
        distance, tolerance = min((np.linalg.norm(theirs - ours, axis=1).max(), tolerance) for crowd in crowds
                                  for theirs, tolerance in meshes_of(crowd, int(number), frame)
                                  if theirs.shape == ours.shape)
        assert distance < tolerance, f"{kind} {number} of crowd {entry} is {distance:.3f} m out in frame {frame}"
        worst[tolerance] = max(worst.get(tolerance, 0), distance)
    return worst


def check(name, scene, frames, sampled, most_bytes=None):
    with tempfile.TemporaryDirectory() as scratch:
        if isinstance(scene, dict):
            text, scene = json.dumps({"version": 1, **scene}), Path(scratch, "scene.json")
            scene.write_text(text)
        subprocess.check_call([BIN / "throng", "export", scene, "--for", "usd", "-o", scratch, "--frames", frames],
                              stdout=subprocess.DEVNULL, env={**os.environ, "XDG_CACHE_HOME": str(BIN.parent)})
        root = Path(scratch, f"{scene.stem}_usd/{scene.stem}.usda")
        size = sum(file.stat().st_size for file in root.parent.iterdir())
        assert size < (most_bytes or np.inf), f"{name} takes {size} bytes"
        subprocess.check_call([Path(sys.executable).with_name("usdchecker"), root], stdout=subprocess.DEVNULL)
        stage = Usd.Stage.Open(str(root))
        worst = [compare(stage, scene, frame, BIN.parent / "throng") for frame in sampled]
        figures = [f"{kind} poses within {1000 * max(one.get(tolerance, 0) for one in worst):.1f} mm"
                   for kind, tolerance in [("exact", EXACT), ("shared", SHARED)] if tolerance in worst[0]]
        print(f"{name}: {size / 1e6:.1f} MB, {', '.join(figures)}", flush=True)


def cases():
    square = "POLYGON ((0 0, 30 0, 30 20, 0 20, 0 0))"
    yield "walkers", {
        "floor": {"wkt": square},
        "areas": {"all": {"wkt": square}, "door": {"wkt": "POLYGON ((29 8, 30 8, 30 12, 29 12, 29 8))"}},
        "crowds": {"figure": "builtin:people", "count": 150, "layout": {"area": "all"}, "walk": {"route": "door"},
                   "gestures": {"clip": "phone", "share": 0.3}, "look_at": {"target": [15, 3, 0], "share": 0.4}},
    }, "60:119", [60, 97], 100e6
    yield "stadium", {
        "crowds": {"figure": "builtin:spectator", "count": 70000, "layout": {"kind": "bowl"},
                   "clips": {"sit": 2, "clap": 1}, "colours": {"shirt": ["#F2B705", "#1F5FD0"]}},
    }, "0:239", [0, 130, 239], 1e9
    yield "march", EXAMPLES / "march.json", "0:59", [3, 59]
    for model in ["CesiumMan.glb", "Fox.glb", "KayKitKnight.glb", "QuaterniusKnightFbx.fbx", "RobotExpressive.glb"]:
        files = list(SAMPLES.glob(f"models/**/{model}"))
        if not files:
            print(f"{model}: skipped, since the sample is absent")
        for file in files:
            yield model, {"figures": {"one": {"model": str(file), "height": 1.8}},
                          "crowds": {"figure": "one", "count": 12, "tint": ["#FFFFFF", "#FF8080"]}}, "0:20", [0, 17]


for case in cases():
    if len(sys.argv) == 3 or case[0] in sys.argv[3:]:
        check(*case)
