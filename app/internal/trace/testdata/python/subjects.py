import asyncio
import contextlib
import functools
import os
import sys
import threading


def find(items, goal):
    """Gives the place of goal."""
    place = 0
    for item in items:
        if item == goal:
            return place
        place += 1
    return -1


def factorial(n):
    if n < 2:
        return 1
    below = factorial(n - 1)
    return n * below


def bottomless(n):
    return bottomless(n + 1)


def lookup(table, key):
    try:
        found = table[key]
    except KeyError as error:
        found = error.args
    return found


def strict(table, key):
    try:
        return table[key]
    finally:
        with contextlib.suppress(ZeroDivisionError):
            key = 1 / 0


def countdown(n):
    while n > 0:
        yield n
        n -= 1


def leaves(tree):
    if isinstance(tree, list):
        yield from leaves(tree[0])
    else:
        yield tree


def patient():
    while True:
        try:
            yield
        except KeyError:
            pass


async def slowly(n):
    await asyncio.sleep(0)
    n += 1
    return n


async def ticks(n):
    await asyncio.sleep(0.001)
    yield n


def doubled(function):
    @functools.wraps(function)
    def wrapper(*args):
        return 2 * function(*args)

    return wrapper


@doubled
@functools.lru_cache(maxsize=None)
def squares(n):
    item = "kept"
    total = sum([
        item * item
        for item in range(n)
    ])
    largest = max(range(n), key=lambda x: -x)
    return total + largest


halve = lambda x: x // 2


class Account:
    def __init__(self):
        self.balance = 5

    def deposit(self, amount):
        self.balance += amount


class Wallet:
    def deposit(self, amount):
        return amount


def add_up(n):
    total = 0
    for i in range(n):
        total += i
    return total


def keep(value):
    return len([value])


def limit(base):
    return base * 10


LIMIT = limit(4)


def wait(seconds):
    seconds *= 1000
    threading.Event().wait(seconds)


def leave(status):
    status += 1
    os._exit(status)


def untraced(n):
    sys.settrace(None)
    return n


def both(n):
    return [step(n) for step in (lambda x: x + 1, lambda x: x - 1)]


FEE, spent, log = 1, 0, []


def spend(amount):
    global spent
    spent += amount + FEE
    log.append(amount)
    return spent


def chain():
    yield from (1, 2)


class Cart(list):
    pass


class RefusedError(Exception):
    pass


def tag(cart, error):
    cart.total = error.status = 3
