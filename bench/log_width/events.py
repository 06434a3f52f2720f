"""Seeded events, and how each format writes them. No parser was tuned to these."""

import functools
import json
import random
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

START = datetime(2025, 6, 11, 3)
SERVICES = ["gateway", "ledger", "mailer", "indexer", "scheduler", "storage", "identity"]
# Each message takes a user, a path and a number.
MESSAGES = {
    "English": [
        "Request from {} for {} completed, took {}ms",
        "Cache miss for user {} on key {} after {}ms of waiting",
        "Session of {} renewed at {}, took {}ms",
        "Connection refused while {} was writing {}, retrying in {}ms",
    ],
    "accents": [
        "Requête de {} pour {} terminée avec succès, durée {}ms",
        "Größenprüfung für {} bei {} übersprungen nach {}ms",
        "Sesión de {} renovada en {}, duración {}ms",
        "Échec: connexion refusée à {} sur {}, réessai dans {}ms",
    ],
    "Cyrillic": [
        "Запрос пользователя {} на {} выполнен, заняло {}ms",
        "Промах кэша для {} по ключу {} после {}ms ожидания",
        "Сессия {} продлена на {}, заняло {}ms",
        "Ошибка: соединение отклонено, {} пишет {}, повтор через {}ms",
    ],
    "CJK": [
        "用户 {} 的请求 {} 已完成。耗时 {}ms",
        "キャッシュミス。ユーザー {} キー {} 待機時間 {}ms",
        "사용자 {} 세션이 {} 에서 갱신되었습니다 {}ms",
        "连接被拒绝。用户 {} 正在写入 {} 稍后重试 {}ms",
    ],
}


class Event(NamedTuple):
    time: datetime
    service: str
    pid: int
    user: str
    path: str
    status: int
    ms: int
    kind: int

    @property
    def level(self) -> str:
        return "error" if self.kind == 3 else "warning" if self.kind == 1 else "info"

    def message(self, language: str = "English") -> str:
        return MESSAGES[language][self.kind].format(self.user, self.path, self.ms)

    def stamp(self, separator: str = "T") -> str:
        return self.time.isoformat(separator, "milliseconds")


@functools.cache
def events(count: int) -> list[Event]:
    """In order of time, but for a few seconds either way."""
    chance = random.Random(7)
    return [
        Event(
            START + timedelta(milliseconds=23 * number + chance.getrandbits(12)),
            chance.choice(SERVICES),
            1000 + chance.getrandbits(6),
            f"u{chance.getrandbits(12)}",
            f"/shop/items/{chance.getrandbits(19)}",
            [200, 404, 200, 503][kind],
            int(chance.expovariate(0.01)),
            kind,
        )
        for number, kind in enumerate(chance.choices(range(4), [60, 20, 18, 2], k=count))
    ]


def app(event: Event, language: str = "English") -> str:
    head = f"{event.stamp(' ')} {event.level.upper()} [worker-{event.pid}]"
    return f"{head} org.shop.{event.service} - {event.message(language)}"


def coloured(event: Event) -> str:
    level = event.level.upper()
    return app(event).replace(level, f"\x1b[1;3{event.kind}m{level}\x1b[0m", 1)


def plain(event: Event) -> str:
    return f"({event.service}/{event.pid}) {event.status} | {event.message()}"


def syslog(event: Event) -> str:
    return f"{event.time.ctime()[4:-5]} node17 {event.service}[{event.pid}]: {event.message()}"


def access(event: Event) -> str:
    return (
        f"198.51.100.{event.pid % 256} - {event.user} [{event.time:%d/%b/%Y:%H:%M:%S} +0000] "
        f'"GET {event.path} HTTP/2.0" {event.status} {event.ms * 37} "https://example.org/" '
        f'"Mozilla/5.0 (X11; Linux x86_64) {event.service}/12.1"'
    )


def json_line(event: Event) -> str:
    return json.dumps(
        {
            "ts": f"{event.stamp()}Z",
            "severity": event.level,
            "service": event.service,
            "pid": event.pid,
            "http": {"path": event.path, "status": event.status},
            "msg": f'{event.message()}: "no route"' if event.kind == 3 else event.message(),
        }
    )


def logfmt(event: Event) -> str:
    return (
        f"ts={event.stamp()}Z level={event.level} service={event.service} pid={event.pid} "
        f'path={event.path} status={event.status} msg="{event.message()}"'
    )


Style = Callable[[Event], str]
