import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Builds bugmap with the bundle in dist, and fetches the model. The tests share one cache of scores, which starts empty. */
export default function setUp() {
  const folder = mkdtempSync(join(tmpdir(), 'bugmap-test-'));
  const program = join(folder, 'bugmap');
  Object.assign(process.env, {
    BUGMAP_TEST_PROGRAM: program,
    BUGMAP_CACHE: join(folder, 'cache'),
    BUGMAP_PLUGINS: join(folder, 'plugins'),
  });
  execFileSync('go', ['build', '-o', program, '.'], { cwd: join(import.meta.dirname, '../..'), stdio: 'inherit' });
  execFileSync(program, ['models', 'pull']);
  return () => rmSync(folder, { recursive: true });
}
