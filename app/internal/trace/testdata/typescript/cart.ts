interface Item {
  price: number;
}

// Its variable has its name, which makes esbuild rename that.
export function total(items: Item[]): number {
  let sum: number = 0;
  for (const item of items) {
    const total = item.price;
    sum += total;
  }
  return sum;
}

export async function* prices(items: Promise<Item[]>): AsyncGenerator<number> {
  const [first] = await items;
  yield first.price;
}

export const cheapest = async (items: Promise<Item[]>): Promise<number> => (await items)[0].price;
