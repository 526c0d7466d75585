// Every lesson is done as a student would do it. What is expected comes from the stored course.

import type { Page } from '@playwright/test';
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Case, Course, Line } from '../src/lessons/course';
import { wrongPieces } from '../src/lessons/fault';
import { countsOf, scoreOf } from '../src/lessons/spectrum';
import { expect, program, repository, test, type App } from './app';
import { expectPictureOfScreen } from './pictures';

const course: Course = JSON.parse(readFileSync(join(repository, 'app/internal/teach/lesson/course.json'), 'utf8'));

const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });
const moralOn = (page: Page) => page.getByRole('status', { name: 'What this shows' });

/** Each is given the case that is in sight, and ends with all its steps done. */
const lessons: Record<string, (page: Page, bug: Required<Case>) => Promise<void>> = {
  async Guess(page, { answer }) {
    await expect(page.getByText('faulty', { exact: true })).toHaveCount(0);
    await page.getByRole('button', { name: new RegExp(`^${answer.line} `) }).click();
    await expect(page.getByText(`Right: it is line ${answer.line}.`)).toBeVisible();
    await button(page, 'Ochiai').click();
  },

  async Spectrum(page, { answer, tests, lines }) {
    const { failing, passing } = countsOf(answer.line, tests);
    await page.getByLabel('Failing tests').fill(String(failing));
    await page.getByLabel('Passing tests').fill(String(passing + 1));
    await expect(page.getByText('Not yet')).toBeVisible();
    await page.getByLabel('Passing tests').fill(String(passing));
    const row = page.getByRole('row', { name: new RegExp(`^${answer.line} `) });
    await expect(row).toContainText(lines[answer.line - 1]?.scores?.ochiai?.toFixed(2) ?? 'a score');
    await page.getByRole('radio', { name: 'Tarantula' }).check();
    for (const box of await page.getByRole('checkbox', { name: /passes$/ }).all()) await box.uncheck();
    await expect(row).toContainText(/\d+–\d+/);
  },

  async Surprisal(page) {
    const slider = page.getByRole('slider', { name: 'Token' });
    await slider.focus();
    for (let token = 1; token <= Number(await slider.getAttribute('max')); token++) {
      await slider.fill(String(token));
      if (await page.getByText('It should be').isVisible()) break;
    }
    const wrong = await slider.inputValue();
    await page.locator('.token[style*="--heat-23"]').first().click();
    await expect(page.getByRole('table', { name: 'This token' })).toContainText('number 1 of');
    await slider.fill(wrong);
  },

  async Attention(page) {
    for (const name of ['attention', 'lines', 'Trained']) await page.getByRole('radio', { name, exact: true }).check();
  },

  async Trace(page, { trace }) {
    for (let block = 1; block < (trace.wrong?.number ?? 0); block++) {
      await button(page, 'It is wrong').click();
      await expect(page.getByText('the fixed code has the same values')).toBeVisible();
      await button(page, 'It is right').click();
    }
    await button(page, 'It is wrong').click();
    await expect(page.getByText('Right: this is the first wrong block')).toBeVisible();
  },

  async Patches(page, { patches }) {
    expect(patches.some(({ passes }) => passes.includes(false))).toBe(true);
    await expect(page.getByText(/✓ passes/)).toHaveCount(patches.length);
    await button(page, 'Accept').first().click();
    await button(page, 'Run them all').click();
    await expect(page.getByText(/✗ fails/)).toHaveCount(patches.filter(({ passes }) => passes.includes(false)).length);
  },

  async Placebo(page) {
    await page.getByRole('slider').fill('1');
    for (const name of ['Placebo', 'Baseline', 'Ochiai']) await page.getByRole('checkbox', { name }).check();
    const placebo = course.comparison.arms.find(({ witness: method, lines }) => method === 'placebo' && lines === 1);
    await expect(page.getByRole('row', { name: 'Random lines' })).toContainText(
      `${Math.round(100 * (placebo?.mended.mean ?? NaN))}%`,
    );
    await page.getByRole('checkbox', { name: 'Surprisal' }).check();
    await button(page, 'Check').click();
    await expect(moralOn(page)).toBeEmpty();
    const wrong = page.getByRole('row').filter({ hasText: 'No:' }).getByRole('checkbox');
    while ((await wrong.count()) > 0) await wrong.first().click();
  },
};

async function completeEveryLesson(app: App, look: (name: string) => Promise<void>) {
  const { page } = app;
  for (const [name, complete] of Object.entries(lessons)) {
    if (name !== 'Guess') await button(page, `Next: ${name}`).click();
    const example = name === 'Placebo' ? undefined : await page.getByLabel('Example').inputValue();
    await expect(moralOn(page)).toBeEmpty();
    await complete(page, course.cases.find((bug) => bug.name === example) as Required<Case>);
    await expect(moralOn(page)).not.toBeEmpty();
    expect(await page.locator('.sheet').evaluate((sheet) => sheet.scrollWidth - sheet.clientWidth), name).toBe(0);
    await look(name);
  }
  await expect(page.getByRole('navigation', { name: 'Lessons' }).getByRole('img', { name: 'Done:' })).toHaveCount(7);
}

async function openExport(app: App, args: string[], variables = {}) {
  const file = join(app.home, 'lessons.html');
  const env = { ...process.env, BUGMAP_DISABLE: 'vulkan,gl', ...variables };
  const { status, stderr } = spawnSync(program, ['lesson', 'export', '-o', file, ...args], { cwd: app.project, env });
  expect(status, String(stderr)).toBe(0);
  const asked: string[] = [];
  app.page.on('request', (request) => void (request.url().startsWith('data:') || asked.push(request.url())));
  await app.page.context().setOffline(true);
  await app.page.goto((app.address = pathToFileURL(file).href));
  return asked;
}

test('the page’s formulas are the product’s', () => {
  const formulas = ['ochiai', 'tarantula', 'dstar'] as const;
  const gaps = course.cases.flatMap(({ lines, tests = [] }) =>
    lines.flatMap(({ number, scores }) =>
      scores
        ? formulas.map((formula) => Math.abs(scoreOf(formula, countsOf(number, tests)) - (scores[formula] ?? NaN)))
        : [],
    ),
  );
  expect(gaps.length).toBeGreaterThan(500);
  expect(Math.max(...gaps)).toBeLessThan(1e-4);
});

test('the token that Surprisal accepts is the one that each example’s fix changes', () => {
  const accepted = course.cases.map(({ name, lines, answer }) => {
    const line = lines.find(({ number }) => number === answer?.line) as Line;
    return [name, wrongPieces(line, answer?.fixed ?? '').map(({ text }) => text.trim())];
  });
  expect(Object.fromEntries(accepted)).toEqual({
    'python/invoice': ['sub', 'total'],
    'python/ratelimit': ['max'],
    'javascript/router': ['+', '1'],
    'go/pager': ['<'],
    'javascript/league': ['con', 'ced'],
    'python/changelog': ['r', '.', 'version'],
  });
});

test('the lessons are done in the app, on a projector, and their code can be edited', async ({ app, page }) => {
  await app.start();
  await button(page, 'Learn fault localization').click();
  await button(page, 'Projector mode').click();
  expect((await button(page, 'Projector mode').boundingBox())?.height).toBeGreaterThan(35);
  await completeEveryLesson(app, async (name) => {
    await app.audit(`projector-${name}`);
    await expectPictureOfScreen(page, name);
  });

  await button(page, /Surprisal/).click();
  await button(page, /^Edit the code/).click();
  const tokens = page.getByRole('region', { name: 'Your copy' }).locator('.cm-token');
  await expect(tokens.first()).toBeVisible();
  await page.getByRole('textbox', { name: 'Your copy' }).fill('def add(a, b):\n    return a + zebra\n');
  await expect(tokens.filter({ hasText: /z/ }).first()).toBeVisible();
  await app.audit('live');

  await app.command('Try the example python/invoice');
  await app.scanned();
  await app.audit('projector-map');
  await app.map.click({ position: { x: 100, y: 100 } });
  await app.painted();
  await app.audit('projector-source');
  expect(await expectPictureOfScreen(page, 'source')).toMatch(/^bugmap-invoice-py-\d+\.png$/);
});

test('the lessons are done on a phone, from a file, with no model and no network', async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 740 });
  const asked = await openExport(app, [], { HF_HUB_CACHE: app.home, HF_HUB_OFFLINE: '1' });
  await completeEveryLesson(app, (name) => app.audit(`phone-${name}`, ['light']));
  await expectPictureOfScreen(page, 'lesson');
  expect(asked).toEqual([app.address]);
});

test('a lecturer’s project and notes make lessons, and their text stays text', async ({ app, page }) => {
  const markup = '<img src=x onerror=alert(1)>';
  app.write({
    'grades.py': `def grade(score):\n    label = "${markup}é😀"\n    if score > 50:\n        return 'pass'\n    return 'fail'\n`,
    'test_grades.py': ['51) == "pass"', '49) == "fail"', '50) == "pass"']
      .map((check, index) => `def test_${index}(): assert grade(${check}\n`)
      .reduce((text, line) => text + line, 'from grades import grade\n'),
    'notes.md': `\ufeff# Week 3\r\n\r\n${markup} [a link](javascript:alert(1))\r\n\r\n![The icon](icon.png)\r\n`,
  });
  cpSync(join(repository, 'build/appicon.png'), join(app.project, 'icon.png'));
  const asked = await openExport(app, [
    '--trust',
    '--notes',
    'notes.md',
    '--title',
    markup,
    '--answer',
    'grades.py:3',
    '.',
  ]);

  await expect(page.getByRole('heading')).toHaveText([markup, 'Week 3']);
  await expect(page.getByRole('region', { name: 'Notes' })).toContainText(markup);
  await expect(page.locator('img, [href^=javascript]')).toHaveCount(1);
  await expect(page.getByAltText('The icon')).not.toHaveJSProperty('naturalWidth', 0);
  await app.audit('notes', ['light']);

  await button(page, 'Next: Guess').click();
  await page.getByRole('button', { name: `${markup}é😀` }).click();
  await expect(page.getByText('No: it is line 3.')).toBeVisible();
  await button(page, /Trace/).click();
  await button(page, 'It is wrong').click();
  await expect(page.getByText('It should have gone on to line 4.')).toBeVisible();
  await expect(page.locator('img')).toHaveCount(0);
  expect(asked).toEqual([app.address]);
});
