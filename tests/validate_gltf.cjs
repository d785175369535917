// Prints one line for each error that the Khronos validator finds in the given files.
const fs = require("fs");
const validator = require("gltf-validator");

(async () => {
  for (const path of process.argv.slice(2)) {
    const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(path)), { maxIssues: 0 });
    for (const issue of report.issues.messages) {
      if (issue.severity === 0) console.log(`${path}: ${issue.code} ${issue.pointer} ${issue.message}`);
    }
  }
})();
