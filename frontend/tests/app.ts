// A real `bugmap serve` with a home of its own, and a page on it.

import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';

export const repository = join(import.meta.dirname, '../..');
export const program = process.env.BUGMAP_TEST_PROGRAM as string;
/** A random model that is fast enough for very large inputs. It gets the portable probe. */
export const tiny = ['--model', join(repository, 'model/testdata/tiny')];

export class App {
  readonly home = mkdtempSync(join(tmpdir(), 'bugmap-home-'));
  readonly project = join(this.home, 'project');
  address = '';
  #server?: ChildProcess;

  readonly activity;
  readonly findings;
  readonly map;
  readonly onTheMap;
  readonly source;
  readonly why;
  readonly messages;
  readonly dialog;
  readonly run;
  readonly tests;
  readonly output;
  readonly matrix;

  constructor(readonly page: Page) {
    this.activity = page.getByRole('status', { name: 'Activity' });
    this.findings = page.getByRole('listbox', { name: 'Findings' }).getByRole('option');
    this.map = page.getByRole('application');
    this.onTheMap = page.getByRole('status', { name: 'On the map' });
    this.source = page.getByRole('region', { name: 'Source', exact: true });
    this.why = page.getByRole('complementary', { name: 'Why' });
    this.messages = page.getByRole('region', { name: 'Messages' });
    this.dialog = page.getByRole('dialog');
    this.run = page.getByRole('status', { name: 'Run' });
    this.tests = page.getByRole('listbox', { name: 'Tests' }).getByRole('option');
    this.output = page.getByRole('region', { name: 'Output' });
    this.matrix = page.getByRole('table', { name: 'Lines by tests' });
    mkdirSync(this.project);
  }

  write(files: Record<string, string | Buffer>) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.project, name)), { recursive: true });
      writeFileSync(join(this.project, name), content);
    }
  }

  async start(args: string[] = [], variables: Record<string, string> = {}) {
    await this.serve(args, variables);
    await this.page.goto(this.address);
    await expect(this.activity).toBeVisible();
  }

  async serve(args: string[], variables: Record<string, string> = {}) {
    const env = { ...process.env, XDG_CONFIG_HOME: this.home, BUGMAP_DISABLE: 'vulkan,gl', ...variables };
    const server = (this.#server = spawn(program, ['serve', ...args], { env, stdio: ['ignore', 'pipe', 'ignore'] }));
    [this.address] = await once(createInterface(server.stdout), 'line');
  }

  /** Ends the server as Ctrl-C does, and gives its exit code. */
  async stop() {
    if (this.#server?.exitCode === null && this.#server.kill('SIGINT')) await once(this.#server, 'exit');
    return this.#server?.exitCode;
  }

  async scanned() {
    await expect(this.activity).toHaveText('Scanned', { timeout: 240_000 });
  }

  /** Lets a search end by finding its fix, however slow the machine is. */
  async liftBudget() {
    await this.press('o');
    await this.dialog.getByLabel('Budget').fill('600');
    await this.press('Enter');
    await expect(this.dialog).toBeHidden();
  }

  async trustAndRun() {
    await this.press('x');
    await expect(this.dialog).toBeVisible();
    const bareEdits = this.dialog.getByLabel('Run edits too');
    if (await bareEdits.isVisible()) await bareEdits.check();
    await this.dialog.getByRole('button', { name: 'Trust and run' }).click();
    await expect(this.dialog).toBeHidden();
  }

  async ran() {
    await expect(this.run).toHaveText('Done', { timeout: 240_000 });
  }

  async press(...keys: string[]) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Runs a command, or opens a file, through the palette. */
  async command(title: string) {
    await this.press('ControlOrMeta+k');
    await this.page.keyboard.insertText(title);
    await expect(this.page.getByRole('dialog').getByRole('option', { selected: true })).toContainText(title);
    await this.press('Enter');
  }

  /** Opens the figures of Why, for every line from now on. */
  async showDetails() {
    await this.page.getByText('Details', { exact: true }).dispatchEvent('click'); // the source keeps the keyboard
  }

  /** Waits until every pane has its heat. */
  async painted() {
    await expect(this.source.locator('.cm-scored').first()).toBeVisible();
    await expect(this.page.locator('[aria-busy=true]')).toHaveCount(0);
  }

  /** Checks the screen with axe in both themes, and leaves a picture of each among the test's results. */
  async audit(name: string, themes: readonly ('dark' | 'light')[] = ['dark', 'light']) {
    for (const colorScheme of themes) {
      await this.page.emulateMedia({ colorScheme });
      await expect(this.page.locator('html')).toHaveAttribute('data-theme', colorScheme);
      await this.page.screenshot({
        path: test.info().outputPath(`${name}-${colorScheme}.png`),
        animations: 'disabled',
      });
      const { violations } = await new AxeBuilder({ page: this.page }).analyze();
      const faults = violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html}: ${node.failureSummary}`),
      );
      expect.soft(faults, `${name}, ${colorScheme}`).toEqual([]);
    }
  }

  decisions(project = this.project): Record<string, string>[] {
    return JSON.parse(readFileSync(join(project, '.bugmap/triage.json'), 'utf8')).decisions;
  }
}

/** Every test fails if its page throws, breaks its own security policy, or asks anything of another origin. */
export const test = base.extend<{ app: App }>({
  app: async ({ page }, use) => {
    const [app, faults]: [App, string[]] = [new App(page), []];
    page.on('pageerror', (error) => faults.push(String(error.stack)));
    page.on(
      'console',
      (message) => void (/Content Security Policy|svelte/.test(message.text()) && faults.push(message.text())),
    );
    page.on(
      'request',
      (request) => void (new URL(request.url()).origin !== new URL(app.address).origin && faults.push(request.url())),
    );
    await use(app);
    await app.stop();
    rmSync(app.home, { recursive: true });
    expect(faults).toEqual([]);
  },
});

export { expect };
