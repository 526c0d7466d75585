«""">>> area(1, 1)
1
"""»
import unittest
from unittest import TestCase as Base


def area(w, h):
    «r"""Multiplies.

    >>> area(2, 3)
    6
    """»
    return w * h


def shift(a):
    """Gives a >>> 1, as Java writes it."""
    return a >> 1


def test_connection(host):
    assert host
    connect(host, 80)


def test_prime():
    assert limit > 0
    return limit % 2 == 1


def test_disk():
    assert free() > 0


def test_page():
    print(1 + 1)


def start():
    test_disk()


class Probe:
    def test_link(self):
        assert self.up


class TestCase(Model):
    title = 1 + 1


class ManualTestCase(TestCase):
    steps = 1 + 2


«def test_area():
    assert area(2, 3) == 6»


«async def test_file(tmp_path: Path):
    np.testing.assert_equal(area(1, 1), 1)»


«@pytest.mark.parametrize("w", [1, 2])
def test_runs(w):
    area(w, 1)»


«@unittest.skipIf(False, "")
class Shared(unittest.TestCase):
    size = 2 + 1»


«class Derived(Shared):
    size = 3 + 1»


«class Renamed(Base):
    def test_area(self):
        self.assertEqual(area(2, 3), 6)»


«class TestArea:
    def test_zero(self):
        assert area(0, 1) == 0»


if __name__ == "__main__":
    test_area()
    «assert area(1, 2) == 2»
