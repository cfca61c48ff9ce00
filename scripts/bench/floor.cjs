// What no Node tool can beat: starting, and parsing the files. CommonJS, because it starts sooner.
for (const path of process.argv.slice(2)) JSON.parse(require("node:fs").readFileSync(path, "utf8"));
