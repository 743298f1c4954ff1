// Plotly's own source, with only what the charts draw: lines, markers and heat maps on x and y axes.
// The same lock file gives the same bytes.
import { writeFileSync } from "node:fs";
import { parse } from "acorn";
import { simple } from "acorn-walk";
import { build, transform } from "esbuild";
import plotly from "plotly.js/package.json" with { type: "json" };

const ENTRY = `
  window.Plotly = require("plotly.js/lib/core");
  Plotly.register(require("plotly.js/lib/heatmap"));
`;
// Plotly calls these components through its registry, which skips any method that is missing.
const UNUSED = /\/components\/(annotations3d|images|rangeselector|rangeslider|sliders|updatemenus)$/;
const MODE_BAR = /modebar[/\\]manage\.js$/;

const withoutUnused = {
  name: "without-unused",
  setup({ onResolve, onLoad }) {
    const exporting = (value) => ({ contents: `module.exports = ${value};` });
    onResolve({ filter: UNUSED }, ({ path }) => ({ path: path.split("/").at(-1), namespace: "unused" }));
    onLoad({ filter: /./, namespace: "unused" }, ({ path }) => exporting(`{moduleType: "component", name: "${path}"}`));
    onLoad({ filter: MODE_BAR }, () => exporting("() => {}"));
    onLoad({ filter: /(ploticon\.js|maplibre-gl\.css)$/ }, () => exporting("{}"));
  },
};

/** Each attribute carries its manual's text, which Plotly's own builds leave out too. */
function withoutManual(code) {
  const texts = [];
  simple(parse(code, { ecmaVersion: "latest" }), {
    Property: ({ key, value }) => key.name === "description" && texts.push(value),
  });
  let [kept, from] = ["", 0];
  for (const { start, end } of texts.sort((one, other) => one.start - other.start)) {
    if (start >= from) [kept, from] = [`${kept}${code.slice(from, start)}""`, end];
  }
  return kept + code.slice(from);
}

const { outputFiles } = await build({
  stdin: { contents: ENTRY, resolveDir: import.meta.dirname },
  bundle: true,
  minify: true,
  write: false,
  define: { global: "window", "define.amd": "false" },
  plugins: [withoutUnused],
});
const { code } = await transform(withoutManual(outputFiles[0].text), {
  banner: `/* plotly.js ${plotly.version}, by Plotly, Inc., under the MIT licence. Built by scripts/plotly/build.js. */`,
  legalComments: "eof",
  minify: true,
  target: "es2020",
});
writeFileSync(new URL("../../assets/vendor/plotly.min.js", import.meta.url), code);
