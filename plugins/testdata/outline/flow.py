"""A module."""  # want docstring
import os  # want simple; block+1
LIMIT = 3  # want simple


@cache(lambda: 1)  # want function search+25; definition+1; lambda; simple; block
def search(items, goal):
    """Finds é.  ## not a comment"""  # want docstring
    low = 0  # want simple; block+2
    high = len(items)  # want simple
    assert high  # want exit
    while low < high:  # want loop; block
        mid = (low + high) // 2  # want simple; block+1
        if items[mid] == goal:  # want branch
            return mid  # want exit; block
        elif items[mid] < goal:  # want branch; block
            low = mid + 1  # want simple; block
        else:
            high = mid  # want simple; block
        log(low)  # want simple; block
    with lock:  # want simple; block+2
        save()  # want simple
    try:  # want branch
        risk()  # want simple; block
    except KeyError:  # want case; block+1
        pass  # want simple
    finally:
        done()  # want simple; block
    for item in items:  # want loop; block
        continue  # want exit; block
    return -1  # want exit; block
    # This comment is not part of the function.


class Stack:  # want definition
    'Holds things.'  # want docstring

    async def top(self):  # want method Stack.top+8; definition
        def inner():  # want function inner+1; definition; block+3
            return 1  # want exit; block
        key = lambda x: -x  # want simple; lambda key; simple; block
        match key:  # want branch
            case 1:  # want case; block+1
                "not a docstring"  # want simple
            case _:  # want case; block+1
                raise Empty  # want exit
