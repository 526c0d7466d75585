// Following a project, cancelling, and what can go wrong on the way to a scan.

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { expect, program, test, tiny } from './app';
import { functionNamed, longFile } from './samples';

test('a scan starts with a map from the text, lets the scratch pad in, and can be cancelled', async ({ app, page }) => {
  // Many minutes of work for the real model.
  app.write({ 'b/long.py': longFile(8_000), 'b/longer.py': longFile(12_000, 'more') });
  await app.start([app.project]);
  await expect(app.findings.first()).toContainText('Unread');
  await expect(page.getByText('4,000 findings')).toBeVisible();
  await expect(page.getByRole('contentinfo')).toContainText(/Scanning\s*0 of 2 files.*left/);

  await app.press('p');
  await page.keyboard.insertText('x = 1');
  await expect(app.why).toContainText('Rank 1');
  await app.command('Go to the map');
  await expect(app.activity).toHaveText('Scanning');
  await page.screenshot({ path: test.info().outputPath('scanning.png') });

  await app.press('ControlOrMeta+.');
  await expect(app.activity).toHaveText('Cancelled');
  await expect(page.getByText('with 2 files not reached')).toBeVisible();
  await expect(page.getByText('4,000 findings')).toBeVisible();
  await app.audit('cancelled');

  await page.getByRole('button', { name: 'Resume' }).press('Enter');
  await expect(app.activity).toHaveText('Scanning');
  app.write({ 'z.py': functionNamed('saved') });
  await expect(page.getByRole('contentinfo'), 'a saved file goes first').toContainText('1 of 3 files');
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(app.activity).toHaveText('Cancelled');
});

test('saved files are scored again, and the tree and the map follow', async ({ app, page }) => {
  app.write({ 'src/cart.py': functionNamed('before'), 'logo.py': '\0', 'notes.md': 'Hello', 'run.lua': 'print(1)' });
  await app.start([app.project, ...tiny]);
  await app.scanned();
  await expect(app.messages).toContainText('has no probe');
  await app.command('Show what was skipped');
  await expect(page.getByRole('listbox').getByRole('option')).toHaveText([
    /logo.py\s*binary/,
    /notes.md\s*not source/,
    /run.lua\s*scored, but no plugin/,
  ]);
  await app.audit('skipped');
  await app.press('Escape');
  await expect(app.messages).toBeEmpty();

  await app.press('t', 'ArrowDown', 'ArrowRight', 'ArrowRight', 'Enter');
  await expect(app.why).toContainText('before');
  await app.audit('tree');
  app.write({ 'src/cart.py': functionNamed('after'), 'src/new/tax.py': functionNamed('added') });
  await expect(app.source).toContainText('def after');
  await expect(app.why).toContainText('after');
  await expect(page.getByRole('treeitem')).toHaveText([/src/, /new/, /cart.py/, /run.lua/]);

  rmSync(join(app.project, 'src/cart.py'));
  await expect(page.getByText('This file cannot be shown')).toBeVisible();
  await app.audit('deleted');

  await app.press('m', 'ArrowRight', 'Enter', 'ArrowRight', 'Enter');
  await expect(page.getByRole('navigation', { name: 'Folders' }).getByRole('button')).toHaveText([
    'project',
    'src',
    'new',
  ]);
  await app.map.hover();
  await expect(app.onTheMap).toContainText(/added · src\/new\/tax.py:\d/);
  await app.press('Backspace');
  await expect(app.onTheMap).toContainText('src/new · best finding');
  await app.map.click();
  await expect(app.source).toContainText('def added');
});

test('keys that come faster than the service answers lose nothing', async ({ app, page }) => {
  const recent = [app.home, app.home];
  mkdirSync(join(app.home, 'bugmap'));
  writeFileSync(join(app.home, 'bugmap/settings.json'), JSON.stringify({ version: 1, recent }));
  app.write({ 'a.py': functionNamed('first') });
  await app.start([app.project, ...tiny]);
  await app.scanned();
  await app.press('ControlOrMeta+o');
  await expect(app.dialog.locator('datalist option'), 'a folder may be listed twice').toHaveCount(3);
  await app.press('Escape');

  await page.route('**/api/read', () => {});
  await app.press('j', 'c');
  await page.keyboard.insertText('Look');
  await app.press('Enter', 'b');
  await expect(() => expect(app.decisions()).toMatchObject([{ verdict: 'bug', comment: 'Look' }])).toPass();

  await page.route('**/api/watch', (route) => setTimeout(() => route.continue().catch(() => {}), 1500));
  await app.press('u'); // which ends the call that was let through
  await expect(() => expect(app.decisions()[0]?.verdict).toBeUndefined()).toPass();
  await app.press('ControlOrMeta+,');
  await app.dialog.getByLabel('Editor', { exact: true }).fill('ed {file}');
  await app.press('Enter');
  await expect(app.dialog).toBeHidden();
  await app.command('Theme: dark');
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  expect(readFileSync(join(app.home, 'bugmap/settings.json'), 'utf8')).toContain('ed {file}');
});

test('a wrong path, an empty folder and a wrong reader each say what to do', async ({ app, page }) => {
  await app.start(['--model', 'no such model']);
  await expect(page.getByRole('region', { name: 'Reader' })).toContainText('not a file, a folder, a hub name');
  await app.press('ControlOrMeta+o');
  await page.keyboard.insertText(join(app.project, 'missing'));
  await app.press('Enter');
  await expect(page.getByRole('alert')).toContainText('no such file or directory');
  await app.audit('open');

  await page.getByLabel('Path').fill(` "${app.project}" `);
  await app.press('Enter');
  await expect(page.getByText('No source code here')).toBeVisible();
  await app.audit('empty');

  app.write({ 'a.py': functionNamed('late') });
  await expect(app.activity).toHaveText('The scan failed');
  await app.audit('failed');
  await app.press('ControlOrMeta+,');
  await page.getByLabel('Reader', { exact: true }).fill(tiny[1] as string);
  await app.press('Enter');
  await expect(app.findings).toHaveText([/late/]);
});

test('the model is downloaded only when asked for, with progress', async ({ app, page }) => {
  const cache = execFileSync(program, ['models'])
    .toString()
    .match(/^Models in (.*)/)?.[1] as string;
  let requests = 0;
  // It serves the real files, but stalls halfway through the second.
  const hub = createServer(({ url = '' }, response) => {
    requests++;
    const [, owner, name, , commit] = url.split('/');
    const content = readFileSync(join(cache, `models--${owner}--${name}/snapshots/${commit}`, basename(url)));
    response.writeHead(200, { 'Content-Length': content.length });
    if (url.endsWith('config.json')) response.end(content);
    else response.write(content.subarray(0, content.length / 2));
  }).listen(0, '127.0.0.1');
  await once(hub, 'listening');

  await app.start([], {
    HF_HUB_CACHE: join(app.home, 'hub'),
    HF_ENDPOINT: `http://127.0.0.1:${(hub.address() as AddressInfo).port}`,
    HF_TOKEN: 'none',
  });
  const download = page.getByRole('button', { name: 'Download it now' });
  await expect(download).toBeVisible();
  expect(requests).toBe(0);
  await download.press('Enter');
  await expect(page.getByRole('progressbar', { name: 'Download', exact: true })).toHaveAttribute('aria-valuenow', '50');
  await app.audit('download');
  await app.press('ControlOrMeta+.');
  await expect(download).toBeVisible();
  hub.close();
});
