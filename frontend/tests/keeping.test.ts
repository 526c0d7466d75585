// The page keeps the user's place and work, and tells the truth after a change.

import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, tiny } from './app';
import { functionNamed, grades, gradeTests, longFile } from './samples';

test('Reload, Back and a link keep the place, and a restart keeps what was typed', async ({ app, page }) => {
  app.write({ 'a.py': longFile(50), 'b.py': functionNamed('other') });
  await app.start([...tiny, app.project]);
  await app.scanned();
  await app.findings.filter({ hasText: 'other' }).click();
  await app.command('a.py');
  await app.painted();
  await app.source.getByRole('textbox').focus();
  await app.press('ControlOrMeta+Home', ...Array<string>(12).fill('ArrowDown'));
  await expect(app.why).toContainText('Why line 13');
  const link = new URL(page.url()).hash;
  await app.press('c');
  await page.keyboard.type('half a thought');

  await page.reload();
  await expect(app.why).toContainText('Why line 13');
  await expect(app.why.getByLabel('Comment')).toHaveValue('half a thought');
  await page.goBack();
  await expect(page.getByRole('heading', { name: 'b.py' })).toBeVisible();

  await app.command('Test options');
  await app.dialog.getByLabel('Budget').fill('77');
  await app.dialog.getByRole('button', { name: 'Save' }).click();
  await expect(app.dialog).toBeHidden();
  await page.reload();
  await page.getByRole('button', { name: 'Options' }).click();
  await expect(app.dialog.getByLabel('Budget')).toHaveValue('77');
  await app.press('Escape');

  await app.command('Go to the lessons');
  await page.getByRole('button', { name: /^68 / }).click();
  await page.getByRole('button', { name: 'Ochiai', exact: true }).click();
  await app.command('Go to the scratch pad');
  await page.getByRole('textbox', { name: 'Scratch pad' }).fill('kept = 1');
  await expect.poll(() => readFileSync(join(app.home, 'bugmap/drafts.json'), 'utf8')).toContain('kept = 1');

  await app.stop();
  await app.start([...tiny, app.project]);
  await app.command('Go to the scratch pad');
  await expect(page.getByRole('textbox', { name: 'Scratch pad' })).toHaveText('kept = 1');
  await app.command('Go to the lessons');
  await expect(page.getByText('Right: it is line 68.')).toBeVisible();
  await expect(page.getByRole('navigation', { name: 'Lessons' }).getByRole('img', { name: 'Done:' })).toHaveCount(1);
  await page.goto(new URL(link, page.url()).href);
  await expect(app.why).toContainText('Why line 13');
});

test('after a save from outside, the cursor and a comment stay with their function', async ({ app, page }) => {
  app.write({ 'a.py': longFile(400) });
  await app.start([...tiny, app.project]);
  await app.scanned();
  await app.command('a.py');
  await app.painted();
  await app.press('ControlOrMeta+End', 'ArrowUp', 'ArrowUp');
  await expect(app.why).toContainText('step_79');
  await app.press('c');
  await page.keyboard.type('looks ');
  app.write({ 'a.py': functionNamed('added') + longFile(400) });
  await expect(app.why).toContainText('Why line 403');
  await page.keyboard.type('bad');
  await app.press('Enter');
  await expect(app.why).toContainText('step_79');
  await expect(app.source.getByText('step_79')).toBeInViewport();
  await expect.poll(() => app.decisions()).toMatchObject([{ function: 'step_79', comment: 'looks bad' }]);
});

test('a project opens on its symptoms, whose evidence adds up', async ({ app, page }) => {
  app.write({ 'grades.py': grades, 'test_grades.py': gradeTests, 'other.py': functionNamed('same') });
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd: app.project });
  git('init', '-b', 'main');
  git('add', '.');
  git('commit', '-m', 'start');
  appendFileSync(join(app.project, 'other.py'), 'def fresh(n):\n    return n + 2\n');
  await app.start([...tiny, app.project]);
  await app.scanned();
  const bar = page.getByRole('region', { name: 'Evidence in force' });
  await app.audit('start');

  await test.step('my changes', async () => {
    await bar.getByRole('button', { name: 'Look at my changes' }).click();
    await expect(app.findings).toHaveText([/fresh/]);
    git('commit', '-am', 'more');
    await page.evaluate(() => window.dispatchEvent(new Event('focus')));
    await expect(page.getByText('None in your changes')).toBeVisible();
    git('reset', 'HEAD^');
    await bar.getByRole('button', { name: 'Look at my changes' }).click();
  });

  await test.step('a trace is told from a report', async () => {
    await bar.getByRole('button', { name: 'I have a trace or a report' }).click();
    await app.dialog
      .getByLabel('What goes wrong?')
      .fill('Traceback (most recent call last):\n  File "/srv/grades.py", line 2, in grade\nTypeError: no\n');
    await app.dialog.getByRole('button', { name: 'Find the code' }).click();
    await expect(page.getByRole('region', { name: 'Matches' })).toContainText('innermost frame');
    await app.ran();
    await expect(page.getByRole('main')).not.toContainText(/\btests?\b/i);
    await app.press('m');
    await expect(bar.getByRole('checkbox')).toHaveAccessibleName('Stack trace');
  });

  await test.step('two clicks start one run, and each part can be switched off', async () => {
    let runs = 0;
    page.on('request', (request) => void (request.url().endsWith('/api/test') && runs++));
    await bar.getByRole('button', { name: 'A test fails' }).click();
    await app.dialog.getByRole('button', { name: 'Trust and run' }).dblclick();
    await expect(app.tests).toHaveCount(3);
    await app.ran();
    expect(runs).toBe(1);
    await app.press('m');
    await app.audit('evidence');
    await bar.getByLabel('Stack trace').uncheck();
    await expect(bar.getByLabel('Tests')).toBeEnabled();
    await app.press('g');
    await app.ran();
    await page.getByRole('button', { name: 'Hottest: grades.py:2' }).click();
    await expect(app.why).toContainText('Run by 1 of 1 failing');
    await expect(app.why).not.toContainText('innermost frame');
  });

  await test.step('the link to the hottest line lands there on a slow machine too', async () => {
    const devTools = await page.context().newCDPSession(page);
    await devTools.send('Emulation.setCPUThrottlingRate', { rate: 6 });
    for (let turn = 0; turn < 8; turn++) {
      await app.press('g');
      await page.getByRole('button', { name: 'Hottest: grades.py:2' }).click();
      await app.painted();
      await expect(app.why).toContainText('Why line 2');
    }
    await devTools.send('Emulation.setCPUThrottlingRate', { rate: 1 });
  });

  await test.step('results say when they are of other code, and a refused undo has a way out', async () => {
    await app.press('i');
    await page.getByRole('article', { name: 'Patch 1' }).getByRole('button', { name: 'Apply' }).click();
    await expect(page.getByText('Before the change: 1 failed')).toBeVisible();
    await app.press('x');
    await expect(page.getByText(/^3 passed/)).toBeVisible();
    await app.ran();
    appendFileSync(join(app.project, 'grades.py'), '# mine\n');
    await expect(page.getByText('Before the change: 3 passed')).toBeVisible();
    await app.press('z');
    await page.getByRole('button', { name: 'Keep my changes' }).click();
    await expect(page.getByRole('button', { name: /^Undo in/ })).toBeHidden();
    expect(readFileSync(join(app.project, 'grades.py'), 'utf8')).toContain('# mine');
  });

  await test.step('a filter does not carry into the next folder', async () => {
    await page.getByLabel('Filter by decision').selectOption('bug');
    await app.command('Try the example go/pager');
    await expect(app.findings.first()).toBeVisible();
  });
});

test('a run that has no results gives its true cause', async ({ app, page }) => {
  app.write({ 'grades.py': grades, 'test_grades.py': `import time\ntime.sleep(50)\n${gradeTests}` });
  await app.start([...tiny, app.project]);
  await app.scanned();
  await app.trustAndRun();
  await page.getByRole('main').getByRole('button', { name: 'Stop', exact: true }).click();
  await expect(app.run).toHaveText('Stopped');
  await expect(page.getByRole('main')).toContainText('The run was stopped before any did.');

  app.write({ 'test_grades.py': `import missing_module\n${gradeTests}` });
  await app.press('i');
  await expect(app.run).toHaveText(/Done|The run failed/);
  await expect(page.getByRole('main')).toContainText('missing_module');
  await expect(page.getByRole('main')).not.toContainText('The tests that ran pass');
});

test('near-copies take one place in the list, until one has a decision of its own', async ({ app }) => {
  const copy = (name: string) =>
    `def total(items, rate):\n    value = 0\n    for item in items:\n        value += item.price * item.count\n` +
    `    if value > LIMIT and rate:\n        value -= value * rate / 100\n    log.debug('total', value)\n` +
    `    return round(value, 2)  # ${name}\n`;
  app.write({ 'a.py': copy('a'), 'b.py': copy('b'), 'c.py': copy('c'), 'other.py': grades });
  await app.start([...tiny, app.project]);
  await app.scanned();
  await expect(app.findings).toHaveCount(2);
  await app.findings.filter({ hasText: '+2' }).click();
  const copies = app.why.getByRole('region', { name: 'Near-copies' }).getByRole('button');
  await expect(copies).toHaveCount(2);
  await app.audit('copies');
  await copies.last().click();
  await app.painted();
  await app.press('b');
  await expect(app.findings).toHaveCount(3);
});

test('a link keeps the step of a lesson', async ({ app, page }) => {
  await app.start();
  await app.command('Go to the lessons');
  await page.getByRole('navigation', { name: 'Lessons' }).getByRole('button', { name: /Trace/ }).click();
  await page.getByRole('button', { name: 'It is right' }).click();
  await expect(page.getByRole('heading', { name: /^Block 2 of/ })).toBeVisible();
  await expect(page).toHaveURL(/&step=2$/);
  await page.goto(page.url().replace('step=2', 'step=1'));
  await expect(page.getByRole('heading', { name: /^Block 1 of/ })).toBeVisible();
  await page.reload();
  await expect(page.getByRole('heading', { name: /^Block 1 of/ })).toBeVisible();
});

test('at 1024 pixels a row keeps its line number, and a long line its badge', async ({ app, page }) => {
  const long = 'a_name_that_goes_on_and_on_'.repeat(4);
  app.write({ [`${long}.py`]: `def ${long}(values):\n    total = 0\n    return len(${long}) + len(values) - total\n` });
  await page.setViewportSize({ width: 1024, height: 700 });
  await app.start([...tiny, app.project]);
  await app.scanned();
  await app.findings.first().click();
  await app.painted();
  const place = app.findings.first().locator('.file');
  expect(await place.evaluate((element) => element.scrollWidth <= element.clientWidth)).toBe(true);
  await expect(place).toContainText(/:\d$/);
  await expect(app.source.locator('[data-label="#1"]')).toBeInViewport();
});
