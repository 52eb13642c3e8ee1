const outDir = "../../../dist/pages";

export default {
  logLevel: "warn",
  // Makes `vite build` build each environment, in this order.
  builder: {},
  environments: {
    // The pages' content policy refuses a font that is written into the style sheet.
    client: { build: { outDir, emptyOutDir: true, modulePreload: false, assetsInlineLimit: 0 } },
    // Sites load it with a plain script tag, at an address that never changes.
    launcher: {
      consumer: "client",
      build: {
        outDir,
        emptyOutDir: false,
        modulePreload: false,
        rolldownOptions: {
          input: `${import.meta.dirname}/launcher/main.ts`,
          output: { format: "iife", entryFileNames: "chat.js" },
        },
      },
    },
  },
};
