import { createRequire, stripTypeScriptTypes } from "node:module";

// Unlike `import`, this also looks in $NODE_PATH, where `./dev` has ESLint.
const { builtinRules } = createRequire(import.meta.url)("eslint/use-at-your-own-risk");

// conda-forge has ESLint without its plugins. So Node replaces the types with blanks,
// which keeps every position, and tsc checks the types and the names.
const withoutTypes = {
  preprocess: (text) => [stripTypeScriptTypes(text)],
  postprocess: (messages) => messages.flat(),
};
const recommended = [...builtinRules].filter(([, rule]) => rule.meta.docs.recommended);

export default [
  { ignores: ["out"] },
  {
    rules: {
      ...Object.fromEntries(recommended.map(([name]) => [name, "error"])),
      curly: "error",
      eqeqeq: "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "require-await": "error",
    },
  },
  {
    files: ["src/*.ts"],
    processor: withoutTypes,
    rules: { "no-undef": "off", "no-unused-vars": "off" },
  },
];
