export default {
  logLevel: "warn",
  // The pages' content policy refuses a font that is written into the style sheet.
  build: { outDir: "../../../dist/pages", emptyOutDir: true, modulePreload: false, assetsInlineLimit: 0 },
};
