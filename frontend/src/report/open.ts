// A report is the app's page with no server: what it holds replaces the server.

import { answerLocally } from '../service/client';
import { unpack } from '../service/packed';
import type { Heatmap } from '../service/types';
import { noTokens } from '../source/layer';
import { store } from '../state/store.svelte';
import type { Report, Source } from './data';

/** It has only the tokens to check, and does not know how lines rank within their functions. */
function heatmapOf({ text, lines, surprises }: Source): Heatmap {
  return {
    text,
    lines: lines.map((line) => ({ ...line, function: '', rank: Infinity, among: 0, hottest: 0 })),
    units: { statement: [], block: [], function: [] },
    tokens: {
      ...noTokens,
      from: surprises.map(({ start }) => start),
      to: surprises.map(({ end }) => end),
      expected: surprises.map(({ expected }) => expected),
      expectedChance: surprises.map(({ chance }) => chance),
    },
  };
}

export async function openReport() {
  const report = await unpack<Report>('report');
  const ids = new Map(report.files.map(({ path, source }) => [path, source]));
  async function sourceOf(path: string) {
    const id = ids.get(path);
    if (!id) throw new Error('Its source was left out of this report. “About” says which files are in it.');
    return unpack<Source>(id);
  }
  answerLocally({
    read: async (path) => (await sourceOf(path)).text,
    inspect: async ({ path }) => heatmapOf(await sourceOf(path)),
  });
  store.showStatic(
    report.files.map((file) => ({ ...file, version: 0 })),
    report.methods,
  );
  return report;
}
