// The app from first start to triage, with the real model and by keyboard alone.

import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { noTokens } from '../src/source/layer';
import { surprisesOn } from '../src/why/surprises';
import { expect, program, test, type App } from './app';

async function openInvoice(app: App) {
  await app.start();
  await app.command('Try the example python/invoice');
  await app.scanned();
  return join(app.home, 'bugmap/examples/python/invoice');
}

test('an example is scanned, and ranked as the command line ranks it', async ({ app, page }) => {
  await app.start();
  await expect(page.getByRole('contentinfo')).toContainText('CPU');
  await app.audit('home');
  const invoice = page.getByRole('button', { name: /^invoice/ });
  for (let tabs = 0; tabs < 12 && !(await invoice.evaluate((button) => button === document.activeElement)); tabs++)
    await app.press('Tab');
  await app.press('Enter');
  await app.scanned();
  await app.audit('map');

  const cwd = join(app.home, 'bugmap/examples/python/invoice');
  const { findings } = JSON.parse(
    execFileSync(program, ['scan', '--device', 'cpu', '--format', 'json'], { cwd }).toString(),
  );
  expect(findings).toHaveLength(10);
  for (const [index, { path, line }] of findings.entries())
    await expect(app.findings.nth(index)).toContainText(`${path}:${line}`);

  await expect(app.map).toBeFocused();
  await app.press('ArrowRight');
  await expect(app.onTheMap).toContainText('.py · best finding #');
  await app.press('Enter');
  await app.painted();
  await expect(app.source.getByRole('textbox')).toBeFocused();

  await app.command('Go to the start page');
  await expect(page.getByRole('region', { name: 'Recent' }).getByRole('button')).toContainText(cwd);
  await app.press('ControlOrMeta+k');
  await app.audit('palette');
});

test('a line says why it is hot, by each method and at each grain', async ({ app, page }) => {
  await openInvoice(app);
  await app.command('invoice.py');
  await app.painted();
  await expect(app.why).toContainText(/Rank 1 of \d+ lines?/);
  await expect(app.why).toContainText(/a line of this rank is the fault\s+\d+% of the time/);
  await expect(app.why.getByRole('region').first()).toContainText('What to check');
  await expect(app.why.getByText(/nats/)).toBeHidden();
  await app.audit('plain');
  await app.showDetails();
  const shares = await app.why
    .getByRole('meter')
    .evaluateAll((meters) => meters.map((meter) => Number(meter.ariaValueNow)));
  expect(shares).toHaveLength(3);
  expect(Math.abs(shares.reduce((a, b) => a + b) - 100)).toBeLessThanOrEqual(2);
  await app.audit('source');

  await app.press('ControlOrMeta+Home');
  await expect(app.why).toContainText('This line is unscored');
  await expect(app.source.locator('.cm-unscored').first()).toBeVisible();
  await app.press(...Array<string>(67).fill('ArrowDown'));
  await expect(app.why).toContainText('Why line 68');
  const written = await app.why.locator('tbody td:first-child').allInnerTexts();
  expect(written.length).toBeGreaterThan(0);
  for (const token of written) expect('tax = percent_of(subtotal, self.tax_percent)').toContain(token);

  const paint = () =>
    app.source
      .locator('.cm-content [style]')
      .evaluateAll((tinted) => tinted.map((part) => part.getAttribute('style')).join());
  const seen = [await paint()];
  async function expectNewPaint() {
    await expect.poll(async () => seen.includes(await paint())).toBe(false);
    await app.painted();
    seen.push(await paint());
  }
  for (const grain of ['block', 'function', 'token']) {
    await app.command(`Heat by ${grain}`);
    await expectNewPaint();
  }
  await app.audit('tokens');
  await app.press('w');
  await expect(app.source.getByLabel('Method')).toHaveValue('head');
  await app.painted();
  seen.push(await paint()); // all methods together may be this one alone
  await app.press('w');
  await app.painted();
  await expectNewPaint();
  await app.source.getByLabel('Attention head').press('End');
  await expect(app.source.getByLabel('Attention head').locator(':checked')).toHaveText('Head 8');
  await expectNewPaint();

  await app.command('Two methods side by side');
  const second = page.getByRole('region', { name: 'second method' });
  await expect(second.getByLabel('Method')).toHaveValue('surprisal');
  await app.painted();
  await expect(second.locator('.cm-activeLine')).toContainText('tax = percent_of(subtotal');
  await expect(second.locator('.cm-activeLine')).toBeInViewport();
  await app.audit('side-by-side');
});

test('a part of a character is not what the reader expected instead', () => {
  const tokens = { ...noTokens, from: [0, 2], to: [2, 3], expected: ['\ufffd', 'y'] };
  const units = { statement: [], block: [], function: [] };
  expect(surprisesOn({ text: '😀x\n', lines: [], units, tokens }, 1)).toMatchObject([{ found: 'x', expected: 'y' }]);
});

test('findings are triaged, and the decisions are there next time', async ({ app, page }) => {
  const project = await openInvoice(app);
  await app.press('j', 'b', 'c');
  await page.keyboard.type('Off by <one>; look, just fix it');
  // No state on the way equals the last, so the server is not stopped before every key is saved.
  await app.press('Enter', 'j', 'f', 'j', 'j', 'b', 'u', 'k', 'l');
  const kept = () => (existsSync(join(project, '.bugmap/triage.json')) ? app.decisions(project) : []);
  await expect
    .poll(() =>
      kept()
        .map(({ verdict, comment }) => [verdict, comment])
        .sort(),
    )
    .toEqual([
      ['bug', 'Off by <one>; look, just fix it'],
      ['false alarm', undefined],
      ['later', undefined],
    ]);

  expect(await app.stop()).toBe(0);
  await expect(page.getByText('bugmap is not answering')).toBeVisible();
  await app.audit('disconnected');
  await page.goto('about:blank');
  await app.start();
  await app.command('Reopen');
  await app.scanned();
  await app.press('r', 'ArrowDown');
  await expect(page.getByLabel('Comment', { exact: true })).toHaveValue('Off by <one>; look, just fix it');
  for (const [index, verdict] of ['Bug', 'False alarm', 'Later'].entries())
    await expect(app.findings.nth(index)).toContainText(verdict);
  await app.painted();
  await app.audit('triage');

  await page.getByLabel('Filter by decision').press('End');
  await expect(app.findings).toHaveText([/Later/]);
});

test('the scratch pad scores again as it is typed in', async ({ app, page }) => {
  await app.start();
  await app.press('p');
  await expect(page.getByRole('textbox', { name: 'Scratch pad' })).toBeFocused();
  await app.audit('empty-pad');
  await page.keyboard.insertText('def mean(values):\n    größe = "😀"  # unused\n    return sum(values) / len(values)');
  await expect(app.why).toContainText('of 3 lines');
  await app.showDetails();
  const surprise = async () => Number((await app.why.innerText()).match(/([\d.]+) nats/)?.[1] ?? 0);
  const before = await surprise();

  await page.keyboard.type(' - zebra');
  await expect.poll(surprise).toBeGreaterThan(before + 5);
  await expect(app.why.locator('tbody td:first-child').filter({ hasText: /^z/ })).toHaveCount(1);
  await app.command('Heat by token');
  await app.audit('pad');

  await page.reload();
  await expect(app.activity).toBeVisible();
  await page.getByRole('textbox', { name: 'Scratch pad' }).focus();
  await expect(page.getByRole('textbox', { name: 'Scratch pad' })).toContainText('len(values) - zebra');

  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate(() => navigator.clipboard.writeText('x = 1\r\n'.repeat(30_000)));
  await app.press('ControlOrMeta+v');
  await expect(app.source).toContainText('The scratch pad scores up to 128 KiB');
});

test('the editor and the theme are settings', async ({ app, page }) => {
  const project = await openInvoice(app);
  await app.command('invoice.py');
  await app.painted();
  await app.press('ControlOrMeta+Home', 'ArrowDown', 'e');
  const editor = page.getByLabel('Editor', { exact: true });
  await expect(page.getByRole('dialog')).toContainText('agrees with the reference');
  await editor.fill('vim');
  await editor.press('Enter');
  await expect(page.getByRole('alert')).toContainText('needs a program and then {file}');
  await app.audit('settings');

  await editor.fill(`cp {file} '${app.home}/opened at {line}'`);
  await editor.press('Enter');
  await expect(page.getByRole('dialog')).toBeHidden();
  await app.command('Theme: dark');
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await app.press('e');
  await expect(() =>
    expect(readFileSync(join(app.home, 'opened at 2'))).toEqual(readFileSync(join(project, 'invoice.py'))),
  ).toPass();
});
