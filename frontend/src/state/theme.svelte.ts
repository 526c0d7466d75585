import { MediaQuery } from 'svelte/reactivity';
import { innerHeight, innerWidth } from 'svelte/reactivity/window';
import { Ramp } from '../heat/ramp';
import { store } from './store.svelte';

/** A projector enlarges the page until it has the room of the smallest window, or so many times. */
const [leastWidth, leastHeight, mostScale] = [900, 510, 1.8];

class Theme {
  /** Larger, with stronger colours, for a room. */
  isProjected = $state(false);
  #systemIsDark = new MediaQuery('prefers-color-scheme: dark');
  readonly #setting = $derived(store.settings?.theme ?? 'system');
  readonly isDark = $derived(this.#setting === 'system' ? this.#systemIsDark.current : this.#setting === 'dark');
  readonly ramp = $derived(new Ramp(this.isDark));
  readonly scale = $derived.by(() => {
    const fitting = Math.min((innerWidth.current ?? 0) / leastWidth, (innerHeight.current ?? 0) / leastHeight);
    return this.isProjected ? Math.min(Math.max(fitting, 1), mostScale) : 1;
  });

  apply(root: HTMLElement) {
    root.dataset.theme = this.isDark ? 'dark' : 'light';
    root.toggleAttribute('data-projected', this.isProjected);
    root.style.setProperty('--scale', String(this.scale));
    this.ramp.colours.forEach((colour, step) => root.style.setProperty(`--heat-${step}`, colour));
    this.ramp.inks.forEach((ink, step) => root.style.setProperty(`--ink-${step}`, ink));
  }
}

export const theme = new Theme();
