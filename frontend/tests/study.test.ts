import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, repository, test, tiny } from './app';

test('a study’s report is read in a frame where nothing runs', async ({ app, page }) => {
  const writer = '<img src=x onerror=alert(1)>';
  const lines = [
    { version: 1, study: { attempts: 1, localizer: 'spectrum' } },
    { version: 1, task: { writer, id: 'mean', left_out: 'no test fails' } },
  ];
  app.write({ 'study.jsonl': lines.map((line) => `${JSON.stringify(line)}\n`).join(''), 'bugs.jsonl': '{}\n' });
  await app.start(tiny);
  await page.getByRole('button', { name: 'Read a study’s report' }).click();
  await app.dialog.getByLabel('Path').fill(join(app.project, 'bugs.jsonl'));
  await app.press('Enter');
  await expect(app.dialog.getByRole('alert')).toContainText('not of the log of one study');
  await app.dialog.getByLabel('Path').fill(join(app.project, 'study.jsonl'));
  await app.press('Enter');

  const frame = page.getByTitle('The study’s report');
  const report = frame.contentFrame().locator('body');
  await expect(frame).toHaveAttribute('sandbox', '');
  await expect(report).toContainText(writer);
  await expect(report).toHaveCSS('background-color', 'rgb(255, 255, 255)');
  await app.command('Theme: dark');
  await expect(report).not.toHaveCSS('background-color', 'rgb(255, 255, 255)');
});

test('the pool’s success is the share of all its attempts that pass', async ({ app, page }) => {
  const log = join(repository, 'app/internal/lab/study/testdata/study.jsonl');
  const attempts = readFileSync(log, 'utf8')
    .trim()
    .split('\n')
    .flatMap((line) => JSON.parse(line).attempt ?? [])
    .filter(({ arm }) => arm === 'localized');
  const share = attempts.filter(({ outcome }) => outcome === 'passed').length / attempts.length;
  await app.start(tiny);
  await page.getByRole('button', { name: 'Read a study’s report' }).click();
  await app.dialog.getByLabel('Path').fill(log);
  await app.press('Enter');
  const rows = page.getByTitle('The study’s report').contentFrame().locator('tr:has(> th.localized)');
  await expect(rows.last().locator('td').first()).toHaveText((100 * share).toFixed(1));
});
