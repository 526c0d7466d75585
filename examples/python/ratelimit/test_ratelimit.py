import pytest
from ratelimit import Limiter, Policy


@pytest.fixture
def limiter() -> Limiter:
    return Limiter(Policy(burst=3, per_second=0.5))


def test_allows_one_burst(limiter: Limiter) -> None:
    allowed = [limiter.check("web", now=0).allowed for _ in range(4)]
    assert allowed == [True, True, True, False]


def test_clients_are_independent(limiter: Limiter) -> None:
    limiter.check("web", now=0, cost=3)
    assert limiter.check("mobile", now=0).remaining == 2


def test_refusal_says_when_to_retry(limiter: Limiter) -> None:
    limiter.check("web", now=0, cost=3)
    headers = limiter.check("web", now=0, cost=2).headers()
    assert headers == {"RateLimit-Remaining": "0", "Retry-After": "4"}


def test_waiting_lets_a_client_back_in(limiter: Limiter) -> None:
    limiter.check("web", now=0, cost=3)
    assert limiter.check("web", now=2).allowed


def test_short_wait_is_not_enough(limiter: Limiter) -> None:
    limiter.check("web", now=0, cost=3)
    assert not limiter.check("web", now=1).allowed


def test_remaining_after_an_idle_hour(limiter: Limiter) -> None:
    limiter.check("web", now=0)
    assert limiter.check("web", now=3600).remaining == 2


def test_rejects_an_impossible_cost(limiter: Limiter) -> None:
    with pytest.raises(ValueError, match="cost"):
        limiter.check("web", now=0, cost=4)


def test_prune_forgets_idle_clients(limiter: Limiter) -> None:
    limiter.check("web", now=0)
    limiter.check("mobile", now=5)
    assert limiter.prune(now=7) == ["web"]
