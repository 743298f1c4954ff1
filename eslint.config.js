// The oldest browsers are in package.json. tsconfig.json keeps out the methods that they lack.
import css from "@eslint/css";
import js from "@eslint/js";
import compat from "eslint-plugin-compat";
import globals from "globals";

const forbidden = {
  StaticBlock: "Safari has static blocks only from 16.4.",
  "Literal[regex.pattern=/\\(\\?<[=!]/]": "Safari has lookbehind only from 16.4.",
  "MemberExpression[object.name='AbortSignal']": "Safari has AbortSignal's static methods only from 16.",
  "MemberExpression[property.name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]": "Build elements with `el`.",
  // What components/shell/bundles.py cannot link.
  "ImportDefaultSpecifier, ImportNamespaceSpecifier, ImportExpression": "Import by name.",
  "ExportDefaultDeclaration, ExportAllDeclaration, ExportSpecifier": "Put `export` before a declaration.",
  "ExportNamedDeclaration > VariableDeclaration[kind!='const']": "What changes belongs in the state.",
  "ExportNamedDeclaration > VariableDeclaration > VariableDeclarator[id.type!='Identifier']": "Export one name.",
};

// Safari 15.4 has all that every browser had by 2021. It also has these, or looks fine without them.
const styles = {
  available: 2021,
  allowProperties:
    `accent-color appearance backdrop-filter color-scheme contain forced-color-adjust hyphens mask outline
    overscroll-behavior paint-order print-color-adjust resize rotate scale scroll-behavior scrollbar-gutter
    scrollbar-width text-wrap translate user-select`.split(/\s+/),
  allowPropertyValues: {
    "align-self": ["start", "end"],
    "font-family": ["ui-monospace", "math"],
    "overflow-wrap": ["anywhere"],
  },
  allowFunctions: ["fit-content"],
  allowSelectors: ["has", "focus-visible", "backdrop", "marker"],
  allowUnits: ["dvh", "svh"],
};
const PREFIXED = /^(user-select|backdrop-filter|hyphens|text-size-adjust|mask(-[a-z]+)?)$/;
const prefixes = {
  create: (context) => ({
    Block({ children }) {
      const names = children.map((child) => child.property);
      for (const node of children.filter(({ property }) => PREFIXED.test(property))) {
        const message = `Write -webkit-${node.property} beside it.`;
        if (!names.includes(`-webkit-${node.property}`)) context.report({ node, message });
      }
    },
  }),
};

// With one such rule Chrome styles the whole page again whenever a plot gains an element.
const namedSubjects = {
  create: (context) => ({
    Selector(node) {
      const split = node.children.findLastIndex(({ type }) => type === "Combinator");
      const nameless = node.children.slice(split + 1).every(({ name }) => /^(\*|.+-child|not)$/.test(name));
      if (
        nameless &&
        split > 0 &&
        node.children.slice(0, split).some((part) => JSON.stringify(part).includes('"name":"has"'))
      )
        context.report({ node, message: "After :has(), name the element to style by its tag, class or attribute." });
    },
  }),
};

export default [
  {
    files: ["assets/css/**/*.css"],
    language: "css/css",
    plugins: { css, webkit: { rules: { prefixes } }, speed: { rules: { namedSubjects } } },
    rules: { "css/use-baseline": ["error", styles], "webkit/prefixes": "error", "speed/namedSubjects": "error" },
  },
  { ...js.configs.recommended, files: ["**/*.js"] },
  {
    ...compat.configs["flat/recommended"],
    files: ["assets/js/**/*.js"],
    languageOptions: {
      ecmaVersion: 2022,
      globals: { ...globals.browser, Plotly: "readonly", dash_clientside: "readonly", dash_component_api: "readonly" },
    },
    rules: {
      "compat/compat": "error",
      eqeqeq: ["error", "smart"],
      "no-restricted-globals": ["error", "name", "status", "event", "length", "top", "closed", "fetch"],
      "no-restricted-syntax": [
        "error",
        ...Object.entries(forbidden).map(([selector, message]) => ({ selector, message })),
      ],
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
  { files: ["tests/scripts/**/*.js", "scripts/**/*.js"], languageOptions: { globals: globals.node } },
];
