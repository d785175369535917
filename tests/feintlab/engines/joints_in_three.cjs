// Usage: JOBS.json OUT.json. Notes where three.js puts each node of `file` at `times` of `clip`.
// With `over`, it plays over that clip: on the joints of `mask`, or without one added to it.
const fs = require("fs");
const { pathToFileURL } = require("url");

const load = (name) => import(pathToFileURL(require.resolve(name).replace(/\.cjs$/, ".module.js")));

async function read({ file, clip }) {
  const data = new Uint8Array(fs.readFileSync(file)).buffer;
  if (file.endsWith(".bvh")) {
    const { BVHLoader } = await load("three/addons/loaders/BVHLoader.js");
    const parsed = new BVHLoader().parse(fs.readFileSync(file, "utf8"));
    return [parsed.skeleton.bones[0], parsed.clip];
  }
  if (file.endsWith(".fbx")) {
    const { FBXLoader } = await load("three/addons/loaders/FBXLoader.js");
    const scene = new FBXLoader().parse(data, "");
    return [scene, scene.animations.find((found) => found.name === clip)];
  }
  const { GLTFLoader } = await load("three/addons/loaders/GLTFLoader.js");
  const { scene, animations } = await new GLTFLoader().parseAsync(data, "");
  return [scene, animations.find((found) => found.name === clip), animations];
}

(async () => {
  const three = await load("three");
  const [jobs, out] = process.argv.slice(2);
  if (!jobs) return;
  globalThis.self = globalThis.window = globalThis;
  three.TextureLoader.prototype.load = (url, done) => {
    const texture = new three.Texture();
    done?.(texture);
    return texture;
  };
  const results = [];
  for (const job of JSON.parse(fs.readFileSync(jobs, "utf8"))) {
    const [scene, clip, others] = await read(job);
    const mixer = new three.AnimationMixer(scene);
    if (job.over) {
      const base = others.find((found) => found.name === job.over);
      if (job.mask) {
        const mask = job.mask.map(three.PropertyBinding.sanitizeNodeName);
        const masked = (track) => mask.includes(track.name.split(".")[0]);
        clip.tracks = clip.tracks.filter(masked);
        base.tracks = base.tracks.filter((track) => !masked(track));
      } else three.AnimationUtils.makeClipAdditive(clip);
      mixer.clipAction(base).play();
    }
    mixer.clipAction(clip).play();
    const nodes = new Map();
    scene.traverse((node) => {
      const name = node.userData.name ?? node.userData.originalName ?? node.name;
      if (!nodes.has(name) || (node.isBone && !nodes.get(name).isBone)) nodes.set(name, node);
    });
    const joints = Object.fromEntries([...nodes.keys()].map((name) => [name, []]));
    for (const time of job.times) {
      mixer.setTime(time);
      for (const [name, node] of nodes) {
        joints[name].push(node.getWorldPosition(new three.Vector3()).toArray());
      }
    }
    results.push({ joints, duration_s: clip.duration });
  }
  fs.writeFileSync(out, JSON.stringify(results));
})();
