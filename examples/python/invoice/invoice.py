"""Invoices with volume discounts, sales tax and shipping. Amounts are in cents."""

from dataclasses import dataclass, field

# (smallest subtotal, percent off), from the largest tier down.
DISCOUNT_TIERS = ((100_000, 10), (50_000, 5))
FREE_SHIPPING_FROM = 20_000
SHIPPING_FEE = 750


@dataclass(frozen=True)
class Item:
    description: str
    unit_price: int
    quantity: int


@dataclass(frozen=True)
class Totals:
    subtotal: int
    discount: int
    tax: int
    shipping: int
    due: int


def percent_of(amount: int, percent: int) -> int:
    """Return a percentage of an amount, rounding half a cent up."""
    return (amount * percent + 50) // 100


def volume_discount(subtotal: int) -> int:
    for threshold, percent in DISCOUNT_TIERS:
        if subtotal >= threshold:
            return percent_of(subtotal, percent)
    return 0


def shipping_fee(subtotal: int) -> int:
    if subtotal == 0 or subtotal >= FREE_SHIPPING_FROM:
        return 0
    return SHIPPING_FEE


def format_money(cents: int) -> str:
    sign = "-" if cents < 0 else ""
    dollars, rest = divmod(abs(cents), 100)
    return f"{sign}${dollars:,}.{rest:02d}"


@dataclass
class Invoice:
    number: str
    tax_percent: int = 0
    items: list[Item] = field(default_factory=list)

    def add(self, description: str, unit_price: int, quantity: int = 1) -> None:
        if quantity < 1:
            raise ValueError("quantity must be at least 1")
        self.items.append(Item(description, unit_price, quantity))

    def totals(self) -> Totals:
        subtotal = sum(item.unit_price * item.quantity for item in self.items)
        discount = volume_discount(subtotal)
        net = subtotal - discount
        tax = 0
        if self.tax_percent:
            tax = percent_of(subtotal, self.tax_percent)
        shipping = shipping_fee(subtotal)
        return Totals(subtotal, discount, tax, shipping, net + tax + shipping)

    def render(self) -> str:
        totals = self.totals()
        rows = [
            (f"{item.quantity} x {item.description}", item.unit_price * item.quantity)
            for item in self.items
        ]
        extras = [
            ("Discount", -totals.discount),
            ("Tax", totals.tax),
            ("Shipping", totals.shipping),
        ]
        rows += [(label, amount) for label, amount in extras if amount]
        rows.append(("Due", totals.due))
        lines = [f"{label:<20}{format_money(amount):>12}" for label, amount in rows]
        return "\n".join([f"Invoice {self.number}", *lines])
