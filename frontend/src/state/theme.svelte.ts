import { MediaQuery } from 'svelte/reactivity';
import { Ramp } from '../heat/ramp';
import { bench } from './bench.svelte';

class Theme {
  #systemIsDark = new MediaQuery('prefers-color-scheme: dark');
  readonly #setting = $derived(bench.settings?.theme ?? 'system');
  readonly isDark = $derived(this.#setting === 'system' ? this.#systemIsDark.current : this.#setting === 'dark');
  readonly ramp = $derived(new Ramp(this.isDark));

  apply(root: HTMLElement) {
    root.dataset.theme = this.isDark ? 'dark' : 'light';
    this.ramp.colours.forEach((colour, step) => root.style.setProperty(`--heat-${step}`, colour));
  }
}

export const theme = new Theme();
