// The part of the page's address after the #. It says where the user is, so Reload, Back and a link keep the place.

import { untrack } from 'svelte';
import { progress } from '../lessons/progress.svelte';
import { store } from './store.svelte';
import { parts, testing } from './testing.svelte';
import { tracing } from './tracing.svelte';
import { screens, view } from './view.svelte';

function currentAddress() {
  const stepsByScreen: Partial<Record<typeof view.screen, number>> = {
    lessons: progress.step,
    timeline: tracing.number,
  };
  const fields = {
    view: view.screen,
    project: store.project?.name,
    folder: view.screen === 'map' && view.zoom,
    file: view.screen === 'file' && view.path,
    part: view.screen === 'tests' && testing.part,
    lesson: view.screen === 'lessons' && progress.page,
    example: view.screen === 'lessons' && progress.cases[progress.page ?? ''],
    step: stepsByScreen[view.screen]?.toString(),
    line: view.screen === 'file' && String(view.line),
  };
  return new URLSearchParams(
    Object.entries(fields).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  ).toString();
}

/** Goes to the place in the address, if it is one of this page's screens and of the open project. */
function goToAddress(available: readonly string[]) {
  const fields = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const screen = screens.find((name) => name === fields.view && available.includes(name));
  if (!screen || fields.project !== store.project?.name) return;
  if (screen === 'file') {
    if (fields.file) view.show(fields.file, Math.max(Number.parseInt(fields.line ?? '') || 1, 1));
    return;
  }
  view.screen = screen;
  if (screen === 'map') view.zoom = fields.folder ?? '';
  testing.part = parts.find((part) => part === fields.part) ?? testing.part;
  const step = Number.parseInt(fields.step ?? '') || undefined;
  if (screen === 'lessons') progress.step = step;
  if (screen === 'timeline' && step) tracing.goToNumber(step);
  if (fields.lesson) progress.page = fields.lesson;
  if (fields.lesson && fields.example) progress.cases[fields.lesson] = fields.example;
}

const withoutPosition = (address: string) => address.replace(/&(line|step)=\d+$/, '');

/** Keeps the address and the view in step while the calling component lives. A move within a file or a run is no step back. */
export function followAddress(available: readonly string[] = screens) {
  let hasStarted = false;
  $effect(() => {
    if (!hasStarted) untrack(() => goToAddress(available));
    const address = currentAddress();
    const shown = location.hash.slice(1);
    const isNewPlace = hasStarted && withoutPosition(address) !== withoutPosition(shown);
    hasStarted = true;
    try {
      if (isNewPlace) history.pushState(null, '', `#${address}`);
      else if (address !== shown) history.replaceState(null, '', `#${address}`);
    } catch {
      // A sandboxed frame has no address of its own, and Safari refuses a burst of changes.
    }
  });
  $effect(() => {
    function goBack() {
      goToAddress(available);
      history.replaceState(null, '', `#${currentAddress()}`); // else a place that is gone would block the way back
    }
    addEventListener('popstate', goBack);
    return () => removeEventListener('popstate', goBack);
  });
}
