import { svelte } from '@sveltejs/vite-plugin-svelte';
import { readFileSync } from 'node:fs';
import { defineConfig, type Plugin } from 'vite';

// Nothing comes from the network, and no script but the bundle runs. CodeMirror needs inline styles, and a picture of
// the page is drawn from data.
const policy =
  "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; base-uri 'self'; form-action 'none'";

const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [{ tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: policy } }],
};

// Vite lists the licences of scripts alone.
const fontLicences: Plugin = {
  name: 'font-licences',
  generateBundle() {
    for (const font of ['inter', 'jetbrains-mono']) {
      const source = readFileSync(`node_modules/@fontsource-variable/${font}/LICENSE`);
      this.emitFile({ type: 'asset', fileName: `LICENSE-${font}.txt`, source });
    }
  },
};

export default defineConfig({
  plugins: [svelte(), contentSecurityPolicy, fontLicences],
  // Under `wails dev` the page has a host name of its own, on which no socket is let through.
  server: { hmr: { host: 'localhost' }, fs: { allow: ['.', '../build'] } },
  build: {
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    license: { fileName: 'LICENSES.md' },
    // The bundle is committed. With fixed names and the libraries apart, a change of ours rewrites little of it.
    rolldownOptions: {
      output: {
        entryFileNames: '[name].js',
        chunkFileNames: '[name].js',
        assetFileNames: '[name][extname]',
        codeSplitting: { groups: [{ name: 'editor', test: /@codemirror|@lezer/ }] },
      },
    },
  },
});
