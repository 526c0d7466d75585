import { expect, test, tiny } from './app';

const markup = '<img src=x onerror=alert(1)>';

test('markup in source, names and comments stays text', async ({ app, page }) => {
  const code = `def f():\r\n    return "</script>${markup}"\r\n`;
  app.write({ [`<b>/${markup}.py`]: `\ufeff${code}`, [`${markup}.md`]: 'prose' });
  await app.start([app.project, ...tiny]);
  await app.scanned();
  const expectNoMarkup = () => expect(page.locator('img[src=x], body script')).toHaveCount(0);

  await app.press('ArrowRight');
  await expect(app.onTheMap).toContainText('<b> ·');
  await app.command(`${markup}.py`);
  await app.painted();
  await expect(app.source.locator('.cm-line')).toHaveText(code.trimEnd().split('\r\n'));
  await expect(app.findings).toContainText([`${markup}.py`]);
  await app.press('c');
  await page.keyboard.insertText(markup);
  await app.press('Enter');
  await expect(() => expect(app.decisions()).toMatchObject([{ path: `<b>/${markup}.py`, comment: markup }])).toPass();
  await expectNoMarkup();

  await app.press('t');
  await expect(page.getByRole('treeitem')).toContainText(['<b>', `${markup}.py`]);
  await expectNoMarkup();
  await app.command('Show what was skipped');
  await expect(page.getByRole('listbox')).toContainText(`${markup}.md`);
  await expectNoMarkup();
});

test('the address lets in one browser, once', async ({ app, page, browser }) => {
  await app.start(tiny);
  expect(app.address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=\w{26}$/);
  expect(page.url()).not.toContain('token');
  await expect(page.locator('meta[http-equiv=Content-Security-Policy]')).toHaveAttribute(
    'content',
    /^default-src 'self';/,
  );

  const stranger = await browser.newPage();
  await stranger.goto(app.address);
  await expect(stranger.getByText('This browser is not authorized')).toBeVisible();
  await stranger.close();

  await page.goto('about:blank');
  await page.goto(app.address);
  await expect(app.activity).toBeVisible();
});
