// Prints where Node is, and which of the packages named as arguments are not installed for the current folder.

const { existsSync, readdirSync, realpathSync } = require("node:fs");
const path = require("node:path");

/** @param {string} folder @returns {string[]} */
const upwards = (folder) => (path.dirname(folder) === folder ? [folder] : [folder, ...upwards(path.dirname(folder))]);

const [original, ...packages] = process.argv.slice(2);
/** @param {string} start */
const modulesAbove = (start) => upwards(start).map((folder) => path.join(folder, "node_modules")).filter(existsSync);
const modules = modulesAbove(process.cwd());
const node = realpathSync(process.execPath);
/** Gives where the links among packages lead, as `npm link` and shared stores make them. @param {string} folder @returns {string[]} */
const linked = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const name = path.join(folder, entry.name);
    if (entry.isDirectory()) return entry.name.startsWith("@") ? linked(name) : [];
    return entry.isSymbolicLink() && existsSync(name) ? [realpathSync(name).replace(/([\\/]node_modules)[\\/].*/, "$1")] : [];
  });
const show = new Set([path.dirname(node), path.join(node, "../../lib"), ...modules.flatMap((folder) => [realpathSync(folder), ...linked(folder)])]);
const absent = packages.filter((name) => !modules.some((folder) => existsSync(path.join(folder, name))));

console.log(JSON.stringify({
  node,
  major: parseInt(process.versions.node),
  show: [...show].filter(existsSync),
  absent,
  above: absent.some((name) => modulesAbove(path.dirname(original)).some((folder) => existsSync(path.join(folder, name)))),
  plugAndPlay: upwards(process.cwd()).some((folder) => existsSync(path.join(folder, ".pnp.cjs"))),
}));
