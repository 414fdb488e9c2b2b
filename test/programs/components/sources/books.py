"""ledger.wit in Python. componentize-py looks for the resources of an interface in the module of its name."""

from componentize_py_types import Err
from wit_world import exports
from wit_world.exports import books
from wit_world.imports import journal


class Book(books.Book):
    def __init__(self, log: journal.Page) -> None:
        self.log = log
        self.entries: list[books.Entry] = []

    def post(self, entries: list[books.Entry]) -> int:
        total = sum(entry.cents for entry in entries)
        if total != 0:
            raise Err(f"off by {total}")
        for entry in entries:
            self.entries.append(books.Entry(entry.account, entry.cents, entry.tags or journal.usual_tags(entry.account)))
        self.log.write(f"posted {len(entries)}")
        return len(self.entries)

    def balances(self, tag: str | None) -> list[books.Balance]:
        sums: dict[str, int] = {}
        for entry in self.entries:
            if tag is None or tag in entry.tags:
                sums[entry.account] = sums.get(entry.account, 0) + entry.cents
        return [books.Balance(account, cents) for account, cents in sorted(sums.items())]

    def report(self, to: journal.Page) -> None:
        for balance in self.balances(None):
            to.write(f"{balance.account} {balance.cents}")

    def summary(self) -> journal.Page:
        page = journal.Page("summary")
        self.report(page)
        return page

    def restart(self, log: journal.Page) -> journal.Page:
        former = self.log
        self.log, self.entries = log, []
        return former


class Books(exports.Books):
    def load(self, path: str) -> list[books.Entry] | None:
        try:
            with open(path, encoding="utf-8") as file:
                return [books.Entry(account, int(cents), tags) for account, cents, *tags in map(str.split, file)]
        except OSError:
            return None
