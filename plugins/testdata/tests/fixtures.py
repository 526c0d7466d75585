import pytest


def halve(n):
    return n // 2


«@pytest.fixture
def number():
    return 2 + 2»


«def test_refuses(number):
    with pytest.raises(TypeError):
        halve(str(number))»
