// Holds a saved picture to what the browser itself draws.

import { expect, test, type Page } from '@playwright/test';
import { readFileSync } from 'node:fs';

/** In pixels of the page. A ticked box fills a cell, and a letter that moves by a pixel hardly changes one. */
const cell = 12;
/** Of 255, for the mean of a colour over a cell. */
const tolerance = 48;

/** Gives the largest difference between the cells of two PNG files of one shape, and where it is. */
async function compare([saved, drawn, cell]: readonly [string, string, number]) {
  const decode = (bytes: string) =>
    createImageBitmap(new Blob([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))]));
  const [picture, screen] = await Promise.all([decode(saved), decode(drawn)]);
  const columns = Math.floor(screen.width / cell);
  const rows = Math.floor(screen.height / cell);
  // On a projector the page is enlarged, and the picture is not.
  const zoom = screen.width / picture.width;
  function meansOf(image: ImageBitmap, scale: number) {
    const context = new OffscreenCanvas(columns * cell, rows * cell).getContext('2d');
    context?.drawImage(image, 0, 0, image.width * scale, image.height * scale);
    const means = Array<number>(4 * columns * rows).fill(0);
    context?.getImageData(0, 0, columns * cell, rows * cell).data.forEach((value, index) => {
      const pixel = index >> 2;
      const row = Math.floor(pixel / (columns * cell * cell));
      const at = 4 * (row * columns + (Math.floor(pixel / cell) % columns)) + (index % 4);
      means[at] = (means[at] ?? 0) + value / cell ** 2;
    });
    return means;
  }
  const ours = meansOf(picture, zoom);
  const theirs = meansOf(screen, 1);
  const gaps = ours.map((value, index) => Math.abs(value - (theirs[index] ?? 0)));
  const worst = gaps.reduce((a, b) => Math.max(a, b));
  const index = Math.floor(gaps.indexOf(worst) / 4);
  return {
    worst,
    place: `${(index % columns) * cell},${Math.floor(index / columns) * cell}`,
    sizeGap: Math.abs(picture.height * zoom - screen.height),
  };
}

/** A page hears of its new size with its next frame, and a projector's scale follows from that size. */
async function resize(page: Page, size: { width: number; height: number }) {
  await page.setViewportSize(size);
  await page.waitForFunction((height) => window.innerHeight === height, size.height);
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
}

/** Saves the view, compares it with the screen, and gives the file's name. */
export async function expectPictureOfScreen(page: Page, name: string) {
  const size = page.viewportSize() ?? { width: 0, height: 0 };
  const lesson = page.locator('[data-picture]');
  const isLesson = (await lesson.count()) > 0;
  // A lesson comes out whole, so the screen is made to hold it all.
  if (isLesson) await resize(page, { ...size, height: 5000 });
  const saving = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Save a picture' }).dispatchEvent('click');
  const download = await saving;
  const path = test.info().outputPath(`picture-${name}.png`);
  await download.saveAs(path);

  const subject = isLesson ? lesson : page.locator('body');
  await subject.evaluate((element) => element.classList.add('pictured'));
  const screen = await subject.screenshot({ path: test.info().outputPath(`screen-${name}.png`) });
  await subject.evaluate((element) => element.classList.remove('pictured'));
  await resize(page, size);

  const files = [readFileSync(path, 'base64'), screen.toString('base64'), cell] as const;
  const { worst, place, sizeGap } = await page.evaluate(compare, files);
  expect.soft(sizeGap, `the size of ${name}`).toBeLessThanOrEqual(4);
  expect.soft(worst, `${name} at ${place}`).toBeLessThan(tolerance);
  expect(download.suggestedFilename()).toMatch(/^bugmap-[a-z]+.*\.png$/);
  return download.suggestedFilename();
}
