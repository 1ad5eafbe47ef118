// For the Node.js programs outside ui/: the examples, and the scripts that tests run.
import js from "@eslint/js";
import globals from "globals";
import ts from "typescript-eslint";

export default ts.config(js.configs.recommended, ts.configs.strict, {
  languageOptions: { globals: globals.node },
});
