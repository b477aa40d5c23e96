import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

// The build is committed, so names are fixed, and the libraries, which seldom change, stand apart.
export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "../src/reknit/server/page",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    license: { fileName: "licenses.md" },
    rolldownOptions: {
      output: {
        entryFileNames: "assets/[name].js",
        chunkFileNames: "assets/[name].js",
        assetFileNames: "assets/[name][extname]",
        codeSplitting: { groups: [{ name: "libraries", test: /node_modules/ }] },
      },
    },
  },
});
