import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, program, test, tiny, type App } from './app';
import { expectPictureOfScreen } from './pictures';
import { withSlip } from './samples';

const markup = '</script><img src=x onerror=alert(1)>';
const risky = `def risky(values):\n    return "${markup}" + str(sum(values) / (len(values) - 1))\n`;
const plain = (name: string) => `def ${name}(values):\n    return values[0] + len("${name}")\n`;

function scan(app: App, ...args: string[]) {
  const env = { ...process.env, BUGMAP_DISABLE: 'vulkan,gl' };
  const { status, stdout, stderr } = spawnSync(program, ['scan', ...tiny, '--format', 'json', ...args], {
    cwd: app.project,
    env,
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout) as { findings: { function: string; rank: number; path: string; fingerprint: string }[] };
}

test('a report opens from a file with no network, and its text stays text', async ({ app, page, context }) => {
  app.write({
    '<b>/risky.py': risky,
    'cart.py': `${plain('fixed')}\n# bugmap:ignore ${markup}\n${plain('quiet')}`,
    'low.py': 'def low():\n    pass\n',
    'notes.md': 'Notes.',
  });
  const verdicts = { risky: 'later', low: 'bug' } as Record<string, string>;
  const decisions = scan(app, '--write-baseline').findings.flatMap(({ function: name, path, fingerprint }) =>
    verdicts[name] ? { path, fingerprint, verdict: verdicts[name], comment: markup } : [],
  );
  app.write({
    '.bugmap/triage.json': JSON.stringify({ version: 1, decisions }),
    'cart.py': `${plain('added')}\n# bugmap:ignore ${markup}\n${plain('quiet')}`,
  });
  const [whole, confirmed] = [join(app.home, 'whole.html'), join(app.home, 'confirmed.html')];
  scan(app, '-o', whole);
  const rank = scan(app, '-o', confirmed, '--only', 'confirmed').findings[0]?.rank;

  const asked: string[] = [];
  page.on('request', (request) => void (request.url().startsWith('data:') || asked.push(request.url())));
  await context.setOffline(true);
  // As in the sandboxed frame of a build server or a course's site.
  await page.addInitScript(() =>
    Object.defineProperty(window, 'localStorage', {
      get() {
        throw new DOMException('Access is denied', 'SecurityError');
      },
    }),
  );
  app.address = pathToFileURL(whole).href;
  await page.goto(app.address);
  const why = page.getByRole('region', { name: 'Why' });
  const expectNoMarkup = () => expect(page.locator('img')).toHaveCount(0);

  await expect(page).toHaveTitle('project – bugmap report');
  await expect(app.findings).toContainText([/risky.*Later/, /added.*New/, /low.*Bug/]);
  await app.map.focus();
  await app.press('ArrowRight');
  await expect(app.onTheMap).toContainText(/best finding #\d/);
  await app.audit('report-map');

  await app.findings.first().click();
  await app.painted();
  await expect(app.source.locator('.cm-line')).toHaveText(risky.trimEnd().split('\n'));
  await expect(app.source.locator('[data-label]')).toHaveAttribute('data-label', '#1 · Later');
  await expect(why).toContainText(markup);
  await page.setViewportSize({ width: 375, height: 740 });
  await page.reload();
  await expect(app.source.getByText('risky', { exact: true })).toBeInViewport({ ratio: 1 });
  await app.audit('phone', ['light']);
  await page.setViewportSize({ width: 1280, height: 720 });
  await expectPictureOfScreen(page, 'report');
  await expectNoMarkup();
  await app.audit('report-source');

  await page.getByLabel('Which findings').selectOption('suppressed');
  await app.findings.first().click();
  await expect(why).toContainText(`Suppressed in the source ${markup}`);
  await page.getByRole('radio', { name: 'skipped' }).check();
  await expect(page.getByRole('listbox')).toContainText('notes.md');
  await page.getByRole('button', { name: 'About' }).click();
  await expect(page.getByRole('region', { name: 'About' })).toContainText(
    /testdata\/tiny.*1 new, 2 still there, 1 fixed.*Fixed since the baseline\s*fixed/s,
  );
  await expectNoMarkup();

  // A report of confirmed findings keeps their ranks, and holds no other source.
  await page.goto(pathToFileURL(confirmed).href);
  await expect(app.findings).toHaveText([new RegExp(`^\\s*${rank}\\s+low`)]);
  await page.getByRole('radio', { name: 'files' }).check();
  await page.getByRole('treeitem', { name: 'cart.py' }).click();
  await expect(app.source).toContainText('Its source was left out');
  expect([rank, asked]).toEqual([3, [whole, whole, confirmed].map((file) => pathToFileURL(file).href)]);
});

test('a report is named for the scanned folder, and says first what to check', async ({ app, page }) => {
  app.write({ 'shapes/boxes.py': withSlip });
  const report = join(app.home, 'report.html');
  const env = { ...process.env, BUGMAP_DISABLE: 'vulkan,gl' };
  expect(spawnSync(program, ['scan', 'project/shapes', '-o', report], { cwd: app.home, env }).status).toBe(0);
  await page.goto((app.address = pathToFileURL(report).href));
  await expect(page).toHaveTitle('shapes – bugmap report');
  await app.findings.filter({ hasText: 'Slip?' }).click();
  await app.painted();
  const why = page.getByRole('group', { name: 'Evidence' });
  await expect(why).toHaveText(/^\s*What to check\s*low here; high fits far better/);
  await expect(app.source.locator('.cm-to-check')).toHaveText('low');
  await app.audit('report-slip');
});
