"""Per-client rate limiting with token buckets. Times are in seconds."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Policy:
    burst: int
    per_second: float


@dataclass(frozen=True)
class Decision:
    allowed: bool
    remaining: int
    retry_after: int = 0

    def headers(self) -> dict[str, str]:
        headers = {"RateLimit-Remaining": str(self.remaining)}
        if not self.allowed:
            headers["Retry-After"] = str(self.retry_after)
        return headers


class Bucket:
    def __init__(self, policy: Policy, now: float) -> None:
        self.policy = policy
        self.tokens = float(policy.burst)
        self.updated = now

    def refill(self, now: float) -> None:
        if now <= self.updated:
            return
        earned = (now - self.updated) * self.policy.per_second
        self.tokens = max(self.policy.burst, self.tokens + earned)
        self.updated = now

    def take(self, cost: int) -> Decision:
        if self.tokens >= cost:
            self.tokens -= cost
            return Decision(allowed=True, remaining=int(self.tokens))
        wait = math.ceil((cost - self.tokens) / self.policy.per_second)
        return Decision(allowed=False, remaining=int(self.tokens), retry_after=wait)


class Limiter:
    def __init__(self, policy: Policy) -> None:
        if policy.burst < 1 or policy.per_second <= 0:
            raise ValueError("burst and rate must be positive")
        self.policy = policy
        self.buckets: dict[str, Bucket] = {}

    def check(self, client: str, now: float, cost: int = 1) -> Decision:
        """Charge a request to a client, if the client can afford it."""
        if cost > self.policy.burst:
            raise ValueError("cost is larger than the burst")
        if client not in self.buckets:
            self.buckets[client] = Bucket(self.policy, now)
        bucket = self.buckets[client]
        bucket.refill(now)
        return bucket.take(cost)

    def prune(self, now: float) -> list[str]:
        """Forget the clients whose buckets have had time to fill, and name them."""
        cutoff = now - self.policy.burst / self.policy.per_second
        idle = [name for name, b in self.buckets.items() if b.updated <= cutoff]
        for name in idle:
            del self.buckets[name]
        return idle
