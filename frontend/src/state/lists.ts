/** Gives a list with or without an item. */
export const toggled = <T>(items: T[], item: T, isIn: boolean) => [
  ...items.filter((other) => other !== item),
  ...(isIn ? [item] : []),
];
