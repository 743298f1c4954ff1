// The oldest browsers are in package.json. tsconfig.json keeps out the methods that they lack.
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

export default [
  js.configs.recommended,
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
  { files: ["tests/scripts/**/*.js"], languageOptions: { globals: globals.node } },
];
