// Usage: FILE CLIP TIMES. Prints where three.js puts each node and some vertices at each time.
const fs = require("fs");
const { pathToFileURL } = require("url");

const load = (name) => import(pathToFileURL(require.resolve(name).replace(/\.cjs$/, ".module.js")));

(async () => {
  const [path, clipName, times] = process.argv.slice(2);
  const three = await load("three");
  if (!path) return;
  globalThis.self = globalThis.window = globalThis;
  three.TextureLoader.prototype.load = (url, done) => {
    const texture = new three.Texture();
    done?.(texture);
    return texture;
  };
  const data = new Uint8Array(fs.readFileSync(path)).buffer;
  let scene, animations;
  if (path.endsWith(".fbx")) {
    const { FBXLoader } = await load("three/addons/loaders/FBXLoader.js");
    scene = new FBXLoader().parse(data, "");
    animations = scene.animations;
  } else {
    const { GLTFLoader } = await load("three/addons/loaders/GLTFLoader.js");
    ({ scene, animations } = await new GLTFLoader().parseAsync(data, ""));
  }
  const mixer = new three.AnimationMixer(scene);
  mixer.clipAction(animations.find((clip) => clip.name === clipName)).play();
  const frames = JSON.parse(times).map((time) => {
    mixer.setTime(time);
    scene.updateMatrixWorld(true);
    const frame = { nodes: [], vertices: [] };
    const point = new three.Vector3();
    scene.traverse((node) => {
      frame.nodes.push(node.getWorldPosition(point).toArray());
      const count = node.isMesh ? node.geometry.attributes.position.count : 0;
      for (let i = 0; i < count; i += Math.ceil(count / 1000)) {
        frame.vertices.push(node.localToWorld(node.getVertexPosition(i, point)).toArray());
      }
    });
    return frame;
  });
  console.log(JSON.stringify(frames));
})();
