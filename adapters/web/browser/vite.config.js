export default {
  logLevel: "warn",
  build: { outDir: "../../../dist/pages", emptyOutDir: true, modulePreload: false },
};
