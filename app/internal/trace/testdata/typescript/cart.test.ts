import { test } from "node:test";
import { cheapest, prices, total } from "./cart.ts";

test("sums", async () => {
  total([{ price: 3 }]);
  for await (const price of prices(Promise.resolve([{ price: 4 }]))) await cheapest(Promise.resolve([{ price }]));
});
