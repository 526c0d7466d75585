import asyncio
import collections
import decimal
import enum
import os
import threading
import unittest
import uuid

import subjects


class Node:
    def __init__(self):
        self.next = self


class Touchy:
    __slots__ = ("state", "unset")

    def __init__(self):
        self.state = "calm"

    def __repr__(self):
        os._exit(1)

    def __getattr__(self, name):
        os._exit(1)

    @property
    def __class__(self):
        os._exit(1)


class Colour(enum.Enum):
    RED = 1


Point = collections.namedtuple("Point", "x y")


class Subjects(unittest.TestCase):
    def test_find(self):
        self.assertEqual(subjects.find([4, 7, 9], 7), 1)

    def test_several(self):
        for n in (2, 3, 1):
            subjects.factorial(n)

    def test_bottomless(self):
        subjects.bottomless(0)

    def test_lookup(self):
        subjects.lookup({}, "a")

    def test_strict(self):
        subjects.strict({}, "a")

    def test_countdown(self):
        self.assertEqual(list(subjects.countdown(2)), [2, 1])

    def test_dropped(self):
        next(subjects.countdown(2))

    def test_interleaved(self):
        list(zip(subjects.countdown(3), subjects.countdown(1)))

    def test_leaves(self):
        list(subjects.leaves([7]))

    def test_patient(self):
        generator = subjects.patient()
        next(generator)
        generator.throw(KeyError())
        generator.throw(ValueError("enough"))

    def test_slowly(self):
        asyncio.run(subjects.slowly(1))

    def test_ticks(self):
        async def gather():
            return [tick async for tick in subjects.ticks(3)]

        asyncio.run(gather())

    def test_squares(self):
        subjects.squares(3)

    def test_halve(self):
        subjects.halve(9)

    def test_deposit(self):
        subjects.Account().deposit(2)
        subjects.Wallet().deposit(3)

    def test_thread(self):
        thread = threading.Thread(target=subjects.halve, args=(6,))
        thread.start()
        thread.join()

    def test_fork(self):
        subjects.halve(2)
        if os.fork() == 0:
            subjects.halve(8)
            os._exit(0)
        os.wait()

    def test_long(self):
        subjects.add_up(100_000)
        subjects.add_up(1)

    def test_values(self):
        loop = [1]
        loop.append(loop)
        subjects.keep(list(range(1_000_000)))
        subjects.keep("<" + "a" * 10_000_000 + ">")
        subjects.keep({n: -n for n in range(100_000)})
        subjects.keep([loop, Node(), Touchy(), object.__new__(uuid.UUID)])
        subjects.keep([(1,), set(), {2}, "a\nb", Point(1, 2), Colour.RED, collections.Counter("aa"), decimal.Decimal("1.5")])
        subjects.keep([object(), iter([1]), subjects.find, subjects.countdown(1), int, self.test_find])

    def test_wait(self):
        subjects.wait(2)

    def test_leave(self):
        subjects.leave(2)

    def test_untraced(self):
        subjects.untraced(1)

    def test_both(self):
        subjects.both(5)

    def test_spend(self):
        subjects.spend(2)

    def test_chain(self):
        list(subjects.chain())

    def test_tag(self):
        subjects.tag(subjects.Cart([1]), subjects.RefusedError("no"))
