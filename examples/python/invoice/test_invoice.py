import pytest
from invoice import Invoice, format_money


def test_empty_invoice_costs_nothing() -> None:
    assert Invoice("A-1").totals().due == 0


def test_small_order_pays_shipping() -> None:
    invoice = Invoice("A-2")
    invoice.add("Notebook", 450, 4)
    assert invoice.totals().due == 2_550


def test_large_order_gets_a_discount() -> None:
    invoice = Invoice("A-3")
    invoice.add("Desk", 50_000, 2)
    assert invoice.totals().due == 90_000


def test_tax_rounds_to_the_nearest_cent() -> None:
    invoice = Invoice("A-4", tax_percent=7)
    invoice.add("Stapler", 1_250)
    assert invoice.totals().tax == 88


def test_tax_on_a_discounted_order() -> None:
    invoice = Invoice("A-5", tax_percent=20)
    invoice.add("Chair", 15_000, 4)
    assert invoice.totals().tax == 11_400


def test_amount_due_with_discount_and_tax() -> None:
    invoice = Invoice("A-6", tax_percent=8)
    invoice.add("Monitor", 25_000, 4)
    assert invoice.totals().due == 97_200


def test_quantity_must_be_positive() -> None:
    with pytest.raises(ValueError, match="quantity"):
        Invoice("A-7").add("Pen", 120, 0)


def test_format_money() -> None:
    assert format_money(123_405) == "$1,234.05"
    assert format_money(-50) == "-$0.50"


def test_render_leaves_out_empty_charges() -> None:
    invoice = Invoice("A-8")
    invoice.add("Shelf", 12_000, 2)
    assert invoice.render().splitlines() == [
        "Invoice A-8",
        "2 x Shelf                $240.00",
        "Due                      $240.00",
    ]
