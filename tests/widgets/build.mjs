// Bundles each page here into dist/, where the harness's `t.widget(NAME)` finds it.
// A page draws into <main>, and only then defines `state()`, which returns the library's own state.
import { build } from "esbuild";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL(".", import.meta.url));

await build({
  absWorkingDir: folder,
  entryPoints: readdirSync(folder).filter((name) => /\.jsx?$/.test(name)),
  outdir: "dist",
  bundle: true,
  format: "esm",
  minify: true,
  jsx: "automatic",
  loader: { ".ttf": "dataurl" },
  logLevel: "warning",
});
