import js from "@eslint/js";
import globals from "globals";

// The later of two functions of one name silently replaces the other, and tsc allows that.
const definedIn = new Map();
const oneDefinition = {
  create: (context) => ({
    "Program > FunctionDeclaration"({ id }) {
      const other = definedIn.get(id.name) ?? context.filename;
      definedIn.set(id.name, other);
      if (other !== context.filename) context.report({ node: id, message: `Also defined in ${other}.` });
    },
  }),
};

export default [
  { ignores: ["**/target/", "tests/widgets/dist/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "smart"],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["*.js", "**/*.mjs", "xtask/bench/*.js"],
    languageOptions: { globals: globals.node },
  },
  {
    files: ["{cli,extension,wasm,xtask/*/src}/**/*.js", "tests/**/*.{js,jsx}"],
    languageOptions: {
      globals: { ...globals.browser, ...globals.serviceworker, chrome: "readonly" },
    },
  },
  {
    files: ["tests/**/*.{js,jsx}"],
    languageOptions: {
      globals: { record: "readonly" },
      parserOptions: { ecmaFeatures: { jsx: true } },
    },
  },
  {
    // Classic scripts that share one global scope, whose top-level functions the engine calls by
    // name. tsc sees them together, and reports a name that none of them defines.
    files: ["extension/{probe,page}/*.js"],
    languageOptions: { sourceType: "script" },
    plugins: { probe: { rules: { "one-definition": oneDefinition } } },
    rules: {
      "probe/one-definition": "error",
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
    },
  },
];
