import { domToPng } from 'modern-screenshot';
import { progress } from '../lessons/progress.svelte';
import { call } from '../service/client';
import { native } from '../service/native';
import { baseName } from '../words';
import { messages } from './messages.svelte';
import { view } from './view.svelte';

/** Pixels of the picture to one of the page, which is enough for a slide. */
const sharpness = 2;

/** The picture is of a copy of the page, which has the attributes of its controls and not their state. */
function writeStateToAttributes(subject: HTMLElement) {
  for (const input of subject.querySelectorAll('input')) input.toggleAttribute('checked', input.checked);
  for (const option of subject.querySelectorAll('option')) option.toggleAttribute('selected', option.selected);
}

function fileName() {
  const subjects: Partial<Record<typeof view.screen, unknown[]>> = {
    lessons: [progress.page, progress.cases[progress.page ?? '']],
    file: [baseName(view.path ?? ''), view.line],
    map: ['map', view.zoom],
  };
  const words = ['bugmap', ...(subjects[view.screen] ?? [view.screen])].filter(Boolean).join('-');
  return `${words.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-')}.png`;
}

/** A lesson comes out whole. Any other view is as it is on the screen. */
async function capture(subject: HTMLElement) {
  writeStateToAttributes(subject);
  subject.classList.add('pictured');
  try {
    return await domToPng(subject, {
      scale: sharpness,
      width: subject.offsetWidth,
      height: subject.offsetHeight,
      backgroundColor: getComputedStyle(document.body).backgroundColor,
      style: { margin: '0', scale: 'none' },
      features: { restoreScrollPosition: true },
      filter: (node) => !['SCRIPT', 'NOSCRIPT'].includes(node.nodeName),
    });
  } finally {
    subject.classList.remove('pictured');
  }
}

async function save() {
  if (document.querySelector('iframe')) throw new Error('A study’s report is a page of its own: print its HTML file.');
  const picture = await capture(document.querySelector<HTMLElement>('[data-picture]') ?? document.body);
  if (native) await call('savePicture', { name: fileName(), bytes: picture.slice(picture.indexOf(',') + 1) });
  else Object.assign(document.createElement('a'), { href: picture, download: fileName() }).click();
}

export const savePicture = () => messages.attempt(save());
