import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, d3: "readonly", Prism: "readonly" } },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      // Names and source come from users, and must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "html"].map((property) => ({
          property,
        })),
      ],
    },
  },
  { files: ["testsuite/**", "benchmarks/**"], languageOptions: { globals: globals.node } },
];
