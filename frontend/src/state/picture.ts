import { domToPng } from 'modern-screenshot';
import { call } from '../service/client';
import { native } from '../service/native';
import { messages } from './messages.svelte';

/** Pixels of the picture to one of the page, which is enough for a slide. */
const sharpness = 2;

/** A lesson comes out whole. Any other view is as it is on the screen. */
async function save() {
  if (document.querySelector('iframe')) throw new Error('A study’s report is a page of its own: print its HTML file.');
  const subject = document.querySelector<HTMLElement>('[data-picture]') ?? document.body;
  const picture = await domToPng(subject, {
    scale: sharpness,
    width: subject.offsetWidth,
    height: subject.offsetHeight,
    backgroundColor: getComputedStyle(document.body).backgroundColor,
    style: { margin: '0', scale: 'none' },
    features: { restoreScrollPosition: true },
    filter: (node) => !(node instanceof HTMLScriptElement),
  });
  if (native) await call('savePicture', picture.slice(picture.indexOf(',') + 1));
  else Object.assign(document.createElement('a'), { href: picture, download: 'bugmap.png' }).click();
}

export const savePicture = () => messages.attempt(save());
