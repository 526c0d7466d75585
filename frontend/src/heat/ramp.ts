// The one colour ramp: inferno, which is ordered by lightness and so needs no colour vision. Heat runs
// from 0 to 1, away from the background: towards light on a dark theme, and towards dark on a light one.

import { interpolateInferno } from 'd3-scale-chromatic';

const steps = 24;

const stepOf = (heat: number) => Math.round(Math.min(Math.max(heat, 0), 1) * (steps - 1));

/** Mixes two colours like #rrggbb, into red, green and blue. */
function mix(from: string, to: string, share: number) {
  const channel = (colour: string, at: number) => parseInt(colour.slice(at, at + 2), 16);
  return [1, 3, 5].map((at) => Math.round(channel(from, at) * (1 - share) + channel(to, at) * share));
}

/** Black or white, whichever has more contrast by WCAG's measure. That is never less than 4.5. */
function inkOn(channels: number[]) {
  const [red = 0, green = 0, blue = 0] = channels.map((channel) => ((channel / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 ? 'black' : 'white';
}

export class Ramp {
  readonly colours: string[];
  readonly inks: string[];

  constructor(dark: boolean) {
    // The cold end fades to grey, so that only heat catches the eye.
    const channels = Array.from({ length: steps }, (_, step) => {
      const heat = step / (steps - 1);
      const hue = interpolateInferno(dark ? 0.16 + 0.68 * heat : 0.86 - 0.41 * heat);
      return mix(dark ? '#1f222d' : '#eceef2', hue, Math.min(heat * (dark ? 2.5 : 1.5), 1));
    });
    this.colours = channels.map((colour) => `rgb(${colour})`);
    this.inks = channels.map(inkOn);
  }

  colour(heat: number) {
    return this.colours[stepOf(heat)] as string;
  }

  /** The colour of text on that of a heat. */
  ink(heat: number) {
    return this.inks[stepOf(heat)] as string;
  }
}

/** A heat's colour in CSS, which follows the theme. */
export const heatColour = (heat: number) => `var(--heat-${stepOf(heat)})`;

/** The colour of text on that. */
export const heatInk = (heat: number) => `var(--ink-${stepOf(heat)})`;

/** A heat's colour, thin enough to read code through. */
export const heatTint = (heat: number) =>
  `color-mix(in srgb, ${heatColour(heat)} calc(${heat.toFixed(2)} * var(--tint)), transparent)`;

/** Scores are mostly tiny, so a project is coloured by rank: each tenfold step down cools as much. */
export const heatOfRank = (rank: number, among: number) => 1 - Math.log(rank) / Math.log(among + 1);
