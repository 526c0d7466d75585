export const Sum = ({ a }: { a: number }) => <b>{a + 1}</b>;

«if (import.meta.vitest) {
  const { it, expect } = import.meta.vitest;
  it("renders", () => { expect(<Sum a={1} />).toBeTruthy(); });
}»
