import cypress from "eslint-plugin-cypress";
import playwright from "eslint-plugin-playwright";
import typescript from "typescript-eslint";

// The recommended rules of both plugins, without type information.
export default [
  { files: ["**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"], languageOptions: { parser: typescript.parser } },
  playwright.configs["flat/recommended"],
  cypress.configs.recommended,
];
